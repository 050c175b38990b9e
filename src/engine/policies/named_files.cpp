// `pre-commit` names a project's files, and so does a user who wants to see them before trusting
// them. An error quotes the file that it is in, so each is first loaded on trial, with every read
// held to what discovery would allow.

#include "base/text.hpp"
#include "engine/policies/policy_search.hpp"
#include "engine/workspace.hpp"
#include "host/git.hpp"

namespace vaultc::engine {
namespace {

// The disk, as far as one project's policy may read it.
class ProjectStorage final : public load::Storage {
 public:
  explicit ProjectStorage(const Options& options) : options_(options) {}

  host::FileStatus status(const std::string& path) const override { return disk_.status(path); }
  std::string link_target(const std::string& path) const override {
    return disk_.link_target(path);
  }
  bool list(const std::string& folder,
            const std::function<void(const host::FolderEntry&)>& visit) const override {
    return disk_.list(folder, visit);
  }
  std::string read_start(const std::string& path) const override { return disk_.read_start(path); }
  std::string read(const std::string& path, std::size_t) const override {
    ++open_reads_;
    std::string text = read_project_file(options_, path);
    --open_reads_;
    return text;
  }

  bool has_failed_read() const { return open_reads_ > 0; }

 private:
  const Options& options_;
  const load::Storage& disk_ = load::disk_storage();
  mutable int open_reads_ = 0;
};

// Options for the project that holds `path`; none for a file of the user's own.
std::optional<Options> for_project_of(Options options, const std::string& path) {
  const compile::ProjectContext here = find_context(options);
  if (is_within(path, load::user_policy_folder(here.home))) return std::nullopt;
  if (here.workspace_is_writable && is_within(path, here.workspace)) return options;
  options.workspace.reset();
  options.project.reset();
  options.working_folder = std::string(parent_path(path));
  const compile::ProjectContext there = find_context(options);
  const bool is_project = host::find_work_tree(*there.disk, there.workspace) == there.workspace ||
                          load::has_policy_files(there.workspace);
  if (!is_project || !there.workspace_is_writable) return std::nullopt;
  return options;
}

bool has_another_name(const host::Resolved& found) {
  return !found.links.empty() || host::real_disk().status(found.path).names > 1;
}

// Most policies are plain files that load only `@std`, and those need no trial.
bool may_lead_elsewhere(const std::string& path) {
  const host::Resolved found = host::resolve(host::real_disk(), path);
  if (found.kind != FileKind::file) return false;
  if (has_another_name(found)) return true;
  try {
    return may_load_a_file(load::Reader::read_named(path));
  } catch (const Error&) {
    return false;  // the caller cannot read it either
  }
}

void vet(const Options& given, const std::string& name) {
  const std::string path = is_absolute(name) ? name : child_path(host::current_folder(), name);
  if (!may_lead_elsewhere(path)) return;
  const std::optional<Options> options = for_project_of(given, normal_path(path, "/"));
  if (!options) return;
  const ProjectStorage storage(*options);
  load::Reader reader(storage);
  try {
    load::Loader({.print = load::print_nothing}).add_file(name, policy::Standing::trusted, reader);
  } catch (const Error&) {
    if (storage.has_failed_read()) throw;  // the caller finds other faults for itself
  }
}

}  // namespace

bool may_load_a_file(std::string_view text) {
  constexpr std::string_view keyword = "load";
  for (std::size_t at = text.find(keyword); at != std::string_view::npos;
       at = text.find(keyword, at + keyword.size())) {
    const bool is_own_word = at == 0 || !is_letter(text[at - 1]);
    if (is_own_word && !text.substr(at).starts_with("load(\"@std//")) return true;
  }
  return false;
}

void vet_named_files(const Options& options, std::span<const std::string> names) {
  for (const std::string& file : load::policy_files(names)) vet(options, file);
}

std::vector<std::string> vetted_files(const Options& options, std::span<const std::string> names) {
  if (names.empty()) return vetted_project_files(options);
  std::vector<std::string> files = load::policy_files(names);
  for (const std::string& file : files) vet(options, file);
  return files;
}

std::string read_named_file(const Options& options, const std::string& name) {
  // With no `load` followed, only another name for a file can lead to what is hidden.
  if (has_another_name(host::locate(name))) vet_named_files(options, {&name, 1});
  return load::Reader::read_named(name);
}

}  // namespace vaultc::engine
