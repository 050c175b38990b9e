#include "load/hidden_files.hpp"

#include "host/globs.hpp"
#include "load/reader.hpp"

namespace vaultc::load {
namespace {

access::RuleRef rule_against_reading(const access::Files& table, const std::string& path) {
  const access::Ruling ruling = table.decide(path, access::Access::read);
  const bool is_hidden = ruling.decision != access::Decision::allow && !ruling.rules.empty();
  return is_hidden ? ruling.rules[0] : nullptr;
}

bool may_hide(const policy::PathRule& rule) {
  return rule.decision != access::Decision::allow && rule.access.has(access::Access::read);
}

// Every file, folder and link that a restriction on reading names or matches.
std::vector<std::string> restricted_paths(const access::Files& table, const host::Disk& disk) {
  std::vector<std::string> paths;
  std::vector<host::Glob> globs;
  for (const access::PathEntry& entry : table.entries()) {
    if (!entry.restricts(access::Access::read)) continue;
    if (entry.pattern.is_glob()) {
      globs.push_back({.root = entry.pattern.root, .components = entry.pattern.globs});
    } else {
      paths.push_back(entry.pattern.root);
    }
  }
  host::expand_globs(
      disk, globs, [&](std::size_t, const std::string& path, FileKind) { paths.push_back(path); });
  return paths;
}

}  // namespace

HiddenFiles::HiddenFiles(TableMaker make_table, const host::Disk& disk)
    : make_table_(std::move(make_table)), disk_(disk) {}

void HiddenFiles::add(const policy::Policy& policy, const std::string& workspace,
                      std::set<std::string> exempt) {
  layers_.push_back({.policy = {.paths = policy.paths,
                                .conditions = policy.conditions,
                                .sources = policy.sources},
                     .workspace = workspace,
                     .exempt = std::move(exempt)});
}

access::RuleRef HiddenFiles::rule_hiding(const Request& request) {
  const std::string& real = request.found.path;
  const host::FileStatus status = disk_.status(real);
  const bool is_file = status.kind == FileKind::file;
  const bool has_hard_links = is_file && status.names > 1;
  std::vector<std::string> names = request.found.links;
  names.insert(names.end(), {request.written, real});

  for (Layer& layer : layers_) {
    if (layer.exempt.contains(real)) continue;
    // The base profile alone hides no project's policy.
    if (request.is_usual && !has_hard_links && std::ranges::none_of(layer.policy.paths, may_hide))
      continue;
    if (!layer.table) layer.table = make_table_(layer.policy, layer.workspace);
    for (const std::string& name : names) {
      if (access::RuleRef rule = rule_against_reading(*layer.table, name)) return rule;
    }
    // Looking for other names walks the disk, which ordinary policy files are spared.
    const bool is_ordinary = request.is_usual || is_policy_name(base_name(real));
    if (has_hard_links || (is_file && !is_ordinary)) {
      if (access::RuleRef rule = rule_hiding_another_name(*layer.table, real, status)) return rule;
    }
  }
  return nullptr;
}

// A hidden name may be a symbolic link to the file or to its folder, or a hard link to it.
access::RuleRef HiddenFiles::rule_hiding_another_name(const access::Files& table,
                                                      const std::string& path,
                                                      const host::FileStatus& file) const {
  access::RuleRef rule;
  const auto consider = [&](const std::string& name) {
    if (!rule) rule = rule_against_reading(table, name);
  };
  const auto is_the_file = [&](const std::string& other) {
    const host::FileStatus status = disk_.status(other);
    return status.inode == file.inode && status.device == file.device;
  };
  for (const std::string& name : restricted_paths(table, disk_)) {
    const host::Resolved target = host::resolve(disk_, name);
    if (is_within(path, target.path)) consider(name + path.substr(target.path.size()));
    if (file.names == 1) continue;
    if (is_the_file(target.path)) consider(name);
    if (target.kind != FileKind::folder) continue;
    host::walk(disk_, name, [&](const std::string& folder, const host::FolderEntry& entry) {
      const std::string other = child_path(folder, entry.name);
      if (entry.kind == FileKind::file && is_the_file(other)) consider(other);
      return !rule;
    });
  }
  return rule;
}

}  // namespace vaultc::load
