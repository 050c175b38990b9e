#include "load/discovery.hpp"

#include "base/text.hpp"
#include "host/disk.hpp"
#include "host/environment.hpp"
#include "host/files.hpp"
#include "load/settings.hpp"

namespace vaultc::load {
namespace {

using policy::Standing;

constexpr std::size_t settings_size_limit = 1 << 20;

bool is_present(const std::string& path) {
  return host::real_disk().status(path).kind != FileKind::missing;
}

void apply_settings(const Source& file, const std::string& home, Standing standing,
                    Discovered& found) {
  const Settings settings = parse_settings(file, home);
  for (const std::string& policy : policy_files(settings.policies))
    found.loader->add_file(policy, standing);
  std::ranges::copy(settings.policies, std::back_inserter(found.protected_files));
  if (settings.workspace) found.workspace = settings.workspace;
  if (settings.audit_log) found.protected_files.push_back(*(found.audit_log = settings.audit_log));
}

void add_trusted_folder(const std::string& folder, const std::string& home, Discovered& found) {
  if (!is_present(folder)) return;
  for (const std::string& file : policy_files({&folder, 1})) found.loader->add_file(file);
  const std::string settings = child_path(folder, "vault.toml");
  if (auto text = host::read_file_if_present(settings, settings_size_limit)) {
    found.protected_files.push_back(settings);
    apply_settings(Source(settings, std::move(*text)), home, Standing::trusted, found);
  }
}

// An error would quote the file, so a cloned repository must not link to one of the user's.
std::string checked_project_file(const std::string& path, const std::string& project) {
  const host::Resolved found = host::locate(path);
  if (found.kind != FileKind::file || !is_within(found.path, project))
    throw file_error(path, "file", "a project's policy must be a regular file inside the project");
  return found.path;
}

std::string relative_name(const std::string& path) {
  const std::string here = host::current_folder();
  return here != "/" && is_within(path, here) ? path.substr(here.size() + 1) : path;
}

}  // namespace

std::string user_policy_folder(const std::string& home) {
  return child_path(home, ".config/vault");
}

std::vector<std::string> project_policy_files(const std::string& project) {
  std::vector<std::string> present = {child_path(project, "rules.star"),
                                      child_path(project, ".vault")};
  std::erase_if(present, std::not_fn(is_present));
  return policy_files(present);
}

void add_restrictions(Discovered& found, const std::string& project) {
  for (const std::string& file : project_policy_files(project)) {
    checked_project_file(file, project);
    found.loader->add_file(relative_name(file), Standing::raise_only);
  }
}

Discovered discover(const std::string& project, const std::string& home, Trust trust,
                    const LoadOptions& options) {
  Discovered found{.loader = std::make_unique<Loader>(options)};
  const policy::Policy& policy = found.loader->policy();
  add_trusted_folder("/etc/vault", home, found);
  add_trusted_folder(user_policy_folder(home), home, found);
  const auto trusted_files = policy.files;

  if (trust != Trust::left_out) add_restrictions(found, project);
  std::vector<Source> settings;
  for (const std::string& file :
       {child_path(project, "vault.toml"), child_path(project, ".vault/vault.toml")}) {
    if (trust == Trust::left_out || !is_present(file)) continue;
    settings.emplace_back(
        file, host::read_file_if_present(checked_project_file(file, project), settings_size_limit)
                  .value_or(""));
    found.project_files[file] = settings.back().text();
  }

  const bool has_project = !settings.empty() || policy.files.size() > trusted_files.size();
  const TrustedFiles record =
      has_project && trust == Trust::as_recorded ? read_trust(project, home) : TrustedFiles{};
  const bool uses_settings =
      trust == Trust::granted || std::ranges::includes(record, found.project_files);
  for (const Source& file : uses_settings ? std::span(settings) : std::span<Source>())
    apply_settings(file, home, Standing::raise_only, found);
  for (const auto& [path, source] : policy.files) {
    if (!trusted_files.contains(path)) found.project_files[path] = source->text();
  }

  found.is_trusted = trust == Trust::granted || found.project_files == record;
  if (!found.is_trusted && uses_settings && !settings.empty())
    return discover(project, home, Trust::withheld, options);
  if (found.is_trusted) found.loader->trust_everything();
  if (std::ranges::find(policy.defaults, Standing::trusted, &policy::Rule::standing) ==
      policy.defaults.end()) {
    found.loader->add_embedded("private/default.star");
  }
  return found;
}

}  // namespace vaultc::load
