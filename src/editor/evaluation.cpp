#include "editor/evaluation.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/policies/policy_tests.hpp"
#include "engine/workspace.hpp"

namespace vaultc::editor {
namespace {

// The load or the call in `file` through which an error was reached.
const Location* way_in(const std::vector<Note>& notes, const std::string& file) {
  const auto note =
      std::ranges::find(notes, file, [](const Note& each) { return each.location.file; });
  return note == notes.end() ? nullptr : &note->location;
}

bool is_same_file(const std::string& one, const std::string& other) {
  return host::locate(one).path == host::locate(other).path;
}

bool is_projects_policy(const Scene& scene) {
  const std::string project = engine::find_context(scene.options).workspace;
  return std::ranges::any_of(load::project_policy_files(project), [&](const std::string& file) {
    return is_same_file(file, scene.document.path);
  });
}

TestOutcome failed(const std::string& name, const Diagnostic& error) {
  return {.message = format_text("{} failed\n{}", name, render(lint::without_secrets(error)))};
}

}  // namespace

std::string Problem::message() const {
  const Diagnostic& found = finding.diagnostic;
  std::string text = printable(found.message);
  if (is_elsewhere && found.location.line > 0)
    text.insert(0, format_text("{}:{}: ", printable(found.location.file), found.location.line));
  if (!found.fix.empty()) text += "; " + printable(found.fix);
  if (!finding.example.empty())
    text += "\nexample: " + printable(shorten(shell_join(finding.example)));
  return text;
}

Evaluation::Evaluation(const Scene& scene)
    : scene_(scene),
      settings_{.context = engine::find_context(scene.options)},
      loader_(scene.options.load) {
  const UnsavedFiles files(scene);
  load::Reader reader(files);
  try {
    loader_.add_file(scene.document.path, policy::Standing::trusted, reader);
  } catch (const Error& error) {
    failure_ = error.diagnostic();
  }
}

std::vector<Problem> Evaluation::problems() const {
  const std::string& file = scene_.document.path;
  std::vector<Problem> found;
  for (lint::Finding& finding :
       failure_ ? lint::lint_failed(loader_, *failure_) : lint::lint_loaded(loader_, settings_)) {
    const bool is_elsewhere = finding.diagnostic.location.file != file;
    // A module's findings are shown when it is opened, but its errors stop this file too.
    if (is_elsewhere && !failure_) continue;
    const Location* place =
        is_elsewhere && failure_ ? way_in(failure_->notes, file) : &finding.diagnostic.location;
    const std::uint32_t begin = place != nullptr ? place->begin : 0;
    const std::uint32_t end = place != nullptr ? place->end : 0;
    found.push_back({std::move(finding), begin, end, is_elsewhere});
  }
  return found;
}

TestOutcome run_test(const Scene& scene, const std::string& name) {
  engine::Options options = scene.options;
  // The project's own files are tested together, on top of the user's.
  const bool is_discovered = is_projects_policy(scene);
  if (!is_discovered) options.policies = {scene.document.path};
  const UnsavedFiles files(
      scene, is_discovered ? UnsavedFiles::Reach::anywhere : UnsavedFiles::Reach::project);
  options.files = &files;
  const auto is_wanted = [&](const engine::TestResult& test) {
    return test.name == name && is_same_file(test.file, scene.document.path);
  };
  try {
    const engine::TestReport report = engine::run_policy_tests(options, is_wanted);
    if (report.results.empty())
      return {.message = format_text("this file has no test `{}`", printable(shorten(name)))};
    const std::optional<Diagnostic>& failure = report.results[0].failure;
    return failure ? failed(name, *failure) : TestOutcome{true, name + " passed"};
  } catch (const Error& error) {
    return failed(printable(shorten(name)), error.diagnostic());
  }
}

}  // namespace vaultc::editor
