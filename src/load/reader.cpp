#include "load/reader.hpp"

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "host/environment.hpp"
#include "host/files.hpp"
#include "load/hidden_files.hpp"

namespace vaultc::load {
namespace {

std::string from_root(const std::string& name) {
  return is_absolute(name) ? name : child_path(host::current_folder(), name);
}

bool is_usual_file(const std::string& path, const std::string& project) {
  const std::string_view folder = parent_path(path);
  const std::string_view name = base_name(path);
  if (folder == project) return name == "rules.star" || name == "vault.toml";
  return folder == child_path(project, ".vault") && (is_policy_name(name) || name == "vault.toml");
}

}  // namespace

bool is_policy_name(std::string_view name) {
  const bool is_editors_lock = name.starts_with(".#");
  return (name.ends_with(".rules") || name.ends_with(".star")) && !is_editors_lock;
}

std::optional<std::vector<std::string>> policy_names_in(const host::Disk& disk,
                                                        const std::string& folder) {
  std::vector<std::string> names;
  const bool is_listable = disk.list(folder, [&](const host::FolderEntry& entry) {
    if (entry.kind != FileKind::folder && is_policy_name(entry.name))
      names.emplace_back(entry.name);
  });
  if (!is_listable) return std::nullopt;
  std::ranges::sort(names);
  return names;
}

Reader::Reader(const Storage& storage, ReadLimits limits, std::string mark)
    : storage_(storage), limits_(std::move(limits)), mark_(std::move(mark)) {}

bool Reader::exists(const std::string& name) const {
  const std::string path = from_root(name);
  const std::string folder = locate(std::string(parent_path(path))).path;
  return storage_.status(child_path(folder, base_name(path))).kind != FileKind::missing;
}

host::Resolved Reader::locate(const std::string& name) const {
  return host::resolve(storage_, from_root(name), limits_.project.empty() ? "/" : limits_.project);
}

bool Reader::reaches(const std::string& real_path) const {
  const auto holds_it = [&](const std::string& place) { return is_within(real_path, place); };
  return !limits_.reach || std::ranges::any_of(*limits_.reach, holds_it);
}

host::Resolved Reader::admit(const std::string& name) {
  host::Resolved found = locate(name);
  if (limits_.hidden != nullptr) {
    const bool is_usual = found.links.empty() && (is_usual_file(found.path, limits_.project) ||
                                                  found.path == limits_.project + "/.vault");
    const access::RuleRef rule = limits_.hidden->rule_hiding(
        {.written = normal_path(from_root(name), "/"), .found = found, .is_usual = is_usual});
    // `/proc` would show the variables that are hidden.
    if (rule || is_within(found.path, "/proc")) {
      const std::string by = rule && rule->is_written() ? rule->place() : "the base profile";
      throw Error(ErrorCode::hidden_file, format_text("`{}` is hidden by {}", shorten(name), by),
                  "a project's policy and settings may not name what is hidden");
    }
  }
  if (!reaches(found.path)) {
    throw Error(ErrorCode::outside_project,
                format_text("`{}` is outside the project, and has not been trusted", shorten(name)),
                "move it into the project, or accept it with `vaultc trust`");
  }
  for (const std::string& link : found.links) seen_.links[link] = absolute_target(storage_, link);
  return found;
}

std::vector<std::string> Reader::policy_files(const std::string& name) {
  if (locate(name).kind != FileKind::folder) return {name};
  const std::string folder = admit(name).path;
  std::optional<std::vector<std::string>> files = policy_names_in(storage_, folder);
  if (!files) throw file_error(name, ErrorCode::file, "this folder cannot be listed");
  seen_.folders.insert(folder);
  for (std::string& file : *files) file = child_path(name, file);
  return std::move(*files);
}

const std::string& Reader::read(const std::string& name, std::size_t limit) {
  const std::string path = admit(name).path;
  if (const auto known = seen_.files.find(path); known != seen_.files.end()) return known->second;
  return seen_.files.emplace(path, storage_.read(path, limit)).first->second;
}

std::string Reader::read_named(const std::string& name) {
  return host::read_file(name, source_size_limit);
}

bool is_refusal_to_read(ErrorCode code) {
  return code == ErrorCode::hidden_file || code == ErrorCode::outside_project;
}

}  // namespace vaultc::load
