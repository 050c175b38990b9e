#include "load/project.hpp"

#include "host/environment.hpp"

namespace vaultc::load {
namespace {

constexpr std::string_view policy_places[] = {"rules.star", ".vault"};
constexpr std::string_view settings_places[] = {"vault.toml", ".vault/vault.toml"};

void require_inside(const Reader& reader, const std::string& path, const std::string& project) {
  const host::Resolved found = reader.locate(path);
  const bool is_plain = found.kind == FileKind::file || found.kind == FileKind::folder;
  if (!is_plain || !is_within(found.path, project))
    throw file_error(path, ErrorCode::file,
                     "a project's policy must be a regular file inside the project");
}

std::string relative_name(const std::string& path) {
  const std::string here = host::current_folder();
  return here != "/" && is_within(parent_path(path), here) ? path.substr(here.size() + 1) : path;
}

bool holds_same_file(const Storage& disk, const std::string& path, const std::string& content,
                     const std::string& project) {
  if (!host::resolve(disk, path, project).links.empty()) return false;
  try {
    return disk.read(path, content.size()) == content;
  } catch (const Error&) {
    return false;  // gone, longer or no longer a file
  }
}

}  // namespace

std::vector<std::string> project_policy_files(const std::string& project) {
  const Reader reader(disk_storage(), {.project = project});
  std::vector<std::string> present;
  for (const std::string_view place : policy_places) {
    if (reader.exists(child_path(project, place))) present.push_back(child_path(project, place));
  }
  return policy_files(present);
}

bool has_policy_files(const std::string& project) {
  const Reader reader(disk_storage(), {.project = project});
  const auto exists = [&](std::string_view place) {
    return reader.exists(child_path(project, place));
  };
  return !project_policy_files(project).empty() || std::ranges::any_of(settings_places, exists);
}

std::vector<std::string> usual_policy_files(Reader& reader, const std::string& project) {
  std::vector<std::string> files;
  for (const std::string_view place : policy_places) {
    const std::string path = child_path(project, place);
    if (!reader.exists(path)) continue;
    require_inside(reader, path, project);
    for (std::string& file : reader.policy_files(path)) {
      require_inside(reader, file, project);
      files.push_back(std::move(file));
    }
  }
  return files;
}

Settings read_project_settings(Reader& reader, const std::string& project,
                               const std::string& accepted_in, const std::string& home) {
  const auto here = [&](const std::string& path) { return moved_path(path, accepted_in, project); };
  Settings joined;
  for (const std::string_view place : settings_places) {
    const std::string path = child_path(project, place);
    if (!reader.exists(path)) continue;
    require_inside(reader, path, project);
    const Source source(path + reader.mark(), reader.read(path, settings_size_limit));
    const std::string folder(parent_path(child_path(accepted_in, place)));
    const Settings settings = parse_settings(source, folder, home);
    std::ranges::transform(settings.policies, std::back_inserter(joined.policies), here);
    if (settings.workspace) joined.workspace = here(*settings.workspace);
    if (settings.audit_log) joined.audit_log = here(*settings.audit_log);
  }
  // A workspace around one work tree is no place for the commands of another that lies elsewhere.
  if (project != accepted_in && joined.workspace && !is_within(*joined.workspace, project) &&
      !is_within(project, *joined.workspace))
    joined.workspace.reset();
  return joined;
}

void add_project_policy(Loader& loader, Reader& reader, const std::string& project,
                        const std::vector<std::string>& policies, policy::Standing standing) {
  for (const std::string& file : usual_policy_files(reader, project))
    loader.add_file(relative_name(file), standing, reader);
  for (const std::string& name : policies) {
    for (const std::string& file : reader.policy_files(name))
      loader.add_file(file, standing, reader);
  }
}

bool differs_from(const Snapshot& snapshot, const Storage& disk, const std::string& project) {
  const SnapshotStorage copy(snapshot);
  const Reader now(disk, {.project = project});
  const Reader then(copy, {.project = project});
  const auto is_new = [&](std::string_view place) {
    const std::string path = child_path(project, place);
    return !then.exists(path) && now.exists(path);
  };
  if (std::ranges::any_of(policy_places, is_new) || std::ranges::any_of(settings_places, is_new))
    return true;
  for (const auto& [link, target] : snapshot.links) {
    if (absolute_target(disk, link) != target) return true;
  }
  const std::vector<std::string> none;  // Git does not carry an empty folder to a new work tree
  for (const std::string& folder : snapshot.folders) {
    if (policy_names_in(disk, folder).value_or(none) != policy_names_in(copy, folder)) return true;
  }
  for (const auto& [path, content] : snapshot.files) {
    if (!holds_same_file(disk, path, content, project)) return true;
  }
  return false;
}

}  // namespace vaultc::load
