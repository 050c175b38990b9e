#include "load/organisation.hpp"

#include <unistd.h>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::load {
namespace {

// What cannot be looked into seems empty, and the user's own would then stand in for it.
void require_open(const std::string& folder) {
  if (::access(folder.c_str(), X_OK) != 0 && errno == EACCES)
    throw file_error(folder, ErrorCode::file, "this folder cannot be read",
                     "ask the machine's administrator to let everyone read it");
}

bool is_module_name(const std::string& name) {
  const auto is_plain = [](std::string_view part) {
    return !part.empty() && part != "." && part != "..";
  };
  return is_policy_name(name) && !contains(name, '\0') &&
         std::ranges::all_of(split(name, '/'), is_plain);
}

}  // namespace

std::string user_policy_folder(const std::string& home) {
  return child_path(home, ".config/vault");
}

std::optional<Settings> own_settings(const std::string& folder, const std::string& home,
                                     Reader& reader) {
  const std::string path = child_path(folder, "vault.toml");
  if (reader.locate(path).kind == FileKind::missing) return std::nullopt;
  const Source source(path, reader.read(path, settings_size_limit));
  return parse_settings(source, folder, home);
}

bool is_machine_locked() {
  if (host::real_disk().status(machine_policy_folder).kind == FileKind::missing) return false;
  Reader reader;
  const std::optional<Settings> settings = own_settings(machine_policy_folder, "/", reader);
  return settings && settings->is_locked;
}

OrgModule find_org_module(const std::string& name, const std::optional<std::string>& home,
                          const Reader& reader) {
  if (!is_module_name(name)) {
    throw Error(ErrorCode::bad_load,
                format_text("`{}{}` is not a module's name", org_prefix, shorten(name)),
                "name a `.star` file at or below `lib/`, as in \"@org//team.star\"");
  }
  std::vector<std::string> libraries = {child_path(machine_policy_folder, "lib")};
  if (home) libraries.push_back(child_path(user_policy_folder(*home), "lib"));
  for (const std::string& library : libraries) {
    std::string path = child_path(library, name);
    if (reader.exists(path)) return {.library = library, .path = std::move(path)};
    require_open(std::string(parent_path(path)));
  }
  throw Error(ErrorCode::bad_load,
              format_text("there is no `{}` in {}", shorten(name), join(libraries, " or ")),
              "install your organisation's modules there");
}

}  // namespace vaultc::load
