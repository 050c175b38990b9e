#include "load/discovery.hpp"

#include "base/format.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

namespace vaultc::load {
namespace {

using policy::Standing;

// Follows a file's name where the rule may no longer be in that file.
constexpr const char* copy_mark = "@trusted";

LoadOptions without_printing(LoadOptions options) {
  options.print = print_nothing;
  return options;
}

void apply_settings(const Settings& settings, Discovered& found) {
  std::ranges::copy(settings.policies, std::back_inserter(found.protected_files));
  if (settings.workspace) found.workspace = settings.workspace;
  if (!settings.audit_log || found.is_audit_log_locked) return;
  found.audit_log = settings.audit_log;
  found.is_audit_log_locked = settings.is_locked;
  found.protected_files.push_back(*settings.audit_log);
}

void note_project_files(const Snapshot& snapshot, Discovered& found) {
  for (const auto& [path, content] : snapshot.files) found.project_files.push_back(path);
}

// Gives its settings, which are the caller's to apply.
Settings add_own_folder(const std::string& folder, const Search& search, Standing standing,
                        Discovered& found) {
  if (search.disk->status(folder).kind == FileKind::missing) return {};
  Reader reader(*search.disk);
  const auto add_files = [&](const std::string& name) {
    for (const std::string& file : reader.policy_files(name))
      found.loader->add_file(file, standing, reader);
  };
  found.loader->set_adding_machine_files(folder == machine_policy_folder);
  add_files(folder);
  const std::optional<Settings> settings = own_settings(folder, search.home, reader);
  if (settings) {
    std::ranges::for_each(settings->policies, add_files);
    found.protected_files.push_back(child_path(folder, "vault.toml"));
  }
  found.loader->set_adding_machine_files(false);
  return settings.value_or(Settings{});
}

Discovered own_layers(const Search& search, const LoadOptions& options) {
  Discovered found{.loader = std::make_unique<Loader>(options)};
  const Settings machines = add_own_folder(machine_policy_folder, search, Standing::trusted, found);
  apply_settings(machines, found);
  if (machines.is_locked) found.loader->lock();
  apply_settings(add_own_folder(user_policy_folder(search.home), search, Standing::trusted, found),
                 found);
  const std::string for_project = user_file_for_project(search.home, search.project);
  if (search.disk->status(for_project).kind != FileKind::missing) {
    Reader reader(*search.disk);
    found.loader->add_file(for_project, Standing::trusted, reader);
  }
  return found;
}

void add_default_posture(Loader& loader) {
  const auto is_trusted = [](const policy::Rule& call) {
    return call.standing == Standing::trusted;
  };
  if (std::ranges::none_of(loader.policy().defaults, is_trusted))
    loader.add_embedded("private/default.star");
}

HiddenFiles hidden_by(const Discovered& own, const Search& search) {
  HiddenFiles hidden(search.make_table, *search.disk);
  // A relative rule means something else in each of them.
  for (const auto& workspace : {std::optional(search.project), own.workspace, search.visited}) {
    if (workspace) hidden.add(own.loader->policy(), *workspace);
  }
  return hidden;
}

// Loads one project's policy, in any of its versions, on top of the user's own layers.
class ProjectLayer {
 public:
  ProjectLayer(const Search& search, std::string project, HiddenFiles hidden)
      : search_(search),
        project_(std::move(project)),
        record_(project_, search.home),
        hidden_(std::move(hidden)) {}

  void add_as_recorded(Discovered& found) {
    read_record();
    if (!copy_) return add_untrusted(found);
    const bool is_edited = is_copy_outdated();
    const Settings settings = add_copy(*found.loader, Standing::trusted, is_edited);
    apply_settings(settings, found);
    note_project_files(copy_->snapshot, found);
    found.trust = TrustState::trusted;
    if (is_edited) join_edited(settings, found);
    found.snapshot = std::move(copy_->snapshot);
  }

  void add_as_accepted(Discovered& found) {
    read_record();
    if (!copy_) return;
    apply_settings(add_copy(*found.loader, Standing::trusted, true), found);
    found.snapshot = std::move(copy_->snapshot);
  }

  void hide_what_the_copy_hides() {
    read_record();
    if (!is_copy_outdated()) return;
    const Discovered accepted = own_layers(search_, without_printing(search_.load));
    add_copy(*accepted.loader, Standing::trusted, true);
    hide_from_edits(accepted.loader->policy());
  }

  void add_as_written(Discovered& found) {
    hide_what_the_copy_hides();
    Reader reader = reader_within_reach();
    add_whole(reader, copy_ ? copy_->accepted_in : project_, found);
  }

  void add_under_review(Discovered& found) {
    Reader reader(*search_.disk, {.project = project_, .hidden = &hidden_});
    add_whole(reader, project_, found);
  }

  void add_restrictions(Loader& loader) {
    read_record();
    Settings settings;
    if (copy_) {
      const bool is_edited = is_copy_outdated();
      settings = add_copy(loader, Standing::raise_only, is_edited);
      if (!is_edited) return;
      hide_from_edits(loader.policy());
      loader.forget_files();
    }
    Reader reader = reader_within_reach();
    add_project_policy(loader, reader, project_, readable(settings.policies, reader),
                       Standing::raise_only);
  }

  Reader reader_within_reach() {
    std::vector<std::string> reach = {project_};
    if (copy_) {
      std::ranges::copy(copy_->snapshot.folders, std::back_inserter(reach));
      for (const auto& [path, content] : copy_->snapshot.files) {
        if (!is_within(path, project_)) reach.push_back(path);
      }
    }
    return Reader(*search_.disk,
                  {.project = project_, .reach = std::move(reach), .hidden = &hidden_});
  }

 private:
  void read_record() {
    is_store_closed_ = record_.is_closed();
    if (!is_store_closed_) copy_ = record_.read();
    if (copy_ && copy_->is_version_1) complete_version_1(*copy_);
  }

  bool is_copy_outdated() const {
    return copy_ && (copy_->is_version_1 || differs_from(copy_->snapshot, *search_.disk, project_));
  }

  // A version 1 record lacks the links and folders, so those are taken from the disk. If the files
  // match, it is rewritten whole. If not, it serves as the copy where it loads by itself.
  void complete_version_1(AcceptedCopy& copy) {
    const Discovered now = own_layers(search_, without_printing(search_.load));
    const auto own_files = now.loader->policy().files;  // which version 1 left out
    std::vector<std::string> reach = {project_};
    for (const auto& [path, content] : copy.snapshot.files) reach.emplace_back(parent_path(path));
    Reader reader(*search_.disk, {.project = project_, .reach = reach, .hidden = &hidden_});
    bool matches = false;
    try {
      const Settings settings = settings_from(reader, copy.accepted_in);
      add_project_policy(*now.loader, reader, project_, readable(settings.policies, reader),
                         Standing::trusted);
      auto files = reader.seen().files;
      std::erase_if(files, [&](const auto& file) { return own_files.contains(file.first); });
      matches = files == copy.snapshot.files;
    } catch (const Error&) {
      matches = false;
    }
    copy.snapshot.links = reader.seen().links;
    copy.snapshot.folders = reader.seen().folders;
    copy.is_version_1 = !matches;
    if (matches) copy.snapshot.files = reader.seen().files;
    try {
      if (matches) return record_.upgrade(copy);
      // The files as they are must not decide how far an edit reaches.
      std::erase_if(copy.snapshot.folders,
                    [&](const std::string& folder) { return !is_within(folder, project_); });
      add_copy(*own_layers(search_, without_printing(search_.load)).loader, Standing::trusted,
               true);
    } catch (const Error&) {
      if (!matches) copy_.reset();  // a store that cannot be written costs only time
    }
  }

  Settings settings_from(Reader& reader, const std::string& accepted_in) const {
    return read_project_settings(reader, project_, accepted_in, search_.home);
  }

  static std::vector<std::string> readable(std::vector<std::string> names, const Reader& reader) {
    std::erase_if(names, [&](const std::string& name) {
      const host::Resolved found = reader.locate(name);
      return found.kind == FileKind::missing || !reader.reaches(found.path);
    });
    return names;
  }

  void add_whole(Reader& reader, const std::string& accepted_in, Discovered& found) {
    const Settings settings = settings_from(reader, accepted_in);
    add_project_policy(*found.loader, reader, project_, settings.policies, Standing::trusted);
    apply_settings(settings, found);
    note_project_files(reader.seen(), found);
    found.snapshot = reader.seen();
  }

  void add_untrusted(Discovered& found) {
    if (!has_policy_files(project_)) return;
    Reader reader = reader_within_reach();
    // If there is a copy that cannot be seen, these are the best guess at its restrictions.
    const std::vector<std::string> policies =
        is_store_closed_ ? readable(settings_from(reader, project_).policies, reader)
                         : std::vector<std::string>{};
    add_project_policy(*found.loader, reader, project_, policies, Standing::raise_only);
    note_project_files(reader.seen(), found);
    found.trust = is_store_closed_ ? TrustState::unknown : TrustState::untrusted;
  }

  Settings add_copy(Loader& loader, Standing standing, bool is_marked) {
    const AcceptedCopy& copy = copy_.value();
    const SnapshotStorage storage(copy.snapshot);
    Reader reader(storage, {.project = project_, .hidden = &hidden_}, is_marked ? copy_mark : "");
    Settings settings = settings_from(reader, copy.accepted_in);
    add_project_policy(loader, reader, project_, readable(settings.policies, reader), standing);
    for (const auto& [path, content] : copy.snapshot.files) {
      if (!reader.seen().files.contains(path) && !loader.policy().files.contains(path))
        throw file_error(path, ErrorCode::bad_trust,
                         "the accepted policy no longer reaches this file",
                         "run `vaultc trust` again");
    }
    return settings;
  }

  // Printing a file that the accepted policy hides would not be tightening it.
  void hide_from_edits(const policy::Policy& accepted) {
    std::set<std::string> exempt = copy_.value().snapshot.folders;
    for (const auto& [path, content] : copy_.value().snapshot.files) exempt.insert(path);
    hidden_.add(accepted, project_, std::move(exempt));
  }

  void join_edited(const Settings& accepted_settings, Discovered& found) {
    add_default_posture(*found.loader);
    hide_from_edits(found.loader->policy());
    Reader reader = reader_within_reach();
    try {
      // The accepted `policies` hold, and further ones can only tighten.
      std::vector<std::string> policies = accepted_settings.policies;
      std::ranges::copy(settings_from(reader, copy_.value().accepted_in).policies,
                        std::back_inserter(policies));
      policies = readable(std::move(policies), reader);
      Discovered edited = own_layers(search_, without_printing(search_.load));
      add_project_policy(*edited.loader, reader, project_, policies, Standing::trusted);
      add_default_posture(*edited.loader);
      edited.loader->join_accepted(found.loader->policy());
      found.loader = std::move(edited.loader);
      found.trust = TrustState::edited;
    } catch (const Error& error) {
      found.trust = TrustState::copy_alone;
      found.edit_fault = error.diagnostic();
      for (const auto& [path, content] : reader.seen().files) found.protected_files.push_back(path);
    }
    note_project_files(reader.seen(), found);
  }

  const Search& search_;
  std::string project_;
  TrustRecord record_;
  HiddenFiles hidden_;
  std::optional<AcceptedCopy> copy_;
  bool is_store_closed_ = false;
};

// For reading the project's files as they are, without making a policy of them.
ProjectLayer unloaded_project(const Search& search) {
  const Discovered own = own_layers(search, without_printing(search.load));
  ProjectLayer project(search, search.project, hidden_by(own, search));
  project.hide_what_the_copy_hides();
  return project;
}

}  // namespace

std::string user_file_for_project(const std::string& home, const std::string& project) {
  constexpr std::size_t longest_name = 40;
  std::string name(base_name(project).substr(0, longest_name));
  std::ranges::replace_if(name, std::not_fn(is_name_character), '-');
  return format_text("{}/projects/{}-{:016x}.star", user_policy_folder(home), name,
                     stable_hash(project));
}

void add_locked_restrictions(const std::string& home, Discovered& found) {
  Settings settings =
      add_own_folder(machine_policy_folder, {.home = home}, Standing::raise_only, found);
  settings.workspace.reset();
  apply_settings(settings, found);
}

Discovered discover(const Search& search) {
  Discovered found = own_layers(search, search.load);
  const HiddenFiles hidden = hidden_by(found, search);
  ProjectLayer project(search, search.project, hidden);
  switch (search.trust) {
    case Trust::as_recorded: project.add_as_recorded(found); break;
    case Trust::as_written: project.add_as_written(found); break;
    case Trust::under_review: project.add_under_review(found); break;
    case Trust::as_accepted: project.add_as_accepted(found); break;
    case Trust::left_out: break;
  }
  // Each of two versions has had its own.
  if (found.trust != TrustState::edited) add_default_posture(*found.loader);
  if (search.visited) {
    HiddenFiles hidden_there = hidden;
    if (found.has_accepted_copy()) hidden_there.add(found.loader->policy(), search.project);
    ProjectLayer(search, *search.visited, std::move(hidden_there)).add_restrictions(*found.loader);
  }
  std::ranges::sort(found.project_files);
  found.project_files.erase(std::unique(found.project_files.begin(), found.project_files.end()),
                            found.project_files.end());
  return found;
}

std::string read_project_file(const Search& search, const std::string& path) {
  ProjectLayer project = unloaded_project(search);
  return project.reader_within_reach().read(path);
}

std::vector<std::string> vetted_policy_files(const Search& search) {
  ProjectLayer project = unloaded_project(search);
  Reader reader = project.reader_within_reach();
  std::vector<std::string> files = usual_policy_files(reader, search.project);
  for (const std::string& file : files) {
    try {
      Loader(without_printing(search.load)).add_file(file, Standing::trusted, reader);
    } catch (const Error& error) {
      if (is_refusal_to_read(error.diagnostic().code)) throw;  // the caller finds other faults
    }
  }
  return files;
}

}  // namespace vaultc::load
