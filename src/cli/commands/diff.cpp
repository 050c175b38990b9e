#include "cli/diff_output.hpp"
#include "cli/engine_options.hpp"
#include "cli/log_options.hpp"
#include "cli/output.hpp"
#include "engine/policies/review.hpp"

namespace vaultc::cli {
namespace {

struct Versions {
  std::unique_ptr<engine::Engine> before;  // null where the log's own decisions stand in for it
  std::unique_ptr<engine::Engine> after;
};

Versions versions_in(const Arguments& arguments, bool reads_log) {
  const engine::Options options = engine_options(arguments);
  const std::vector<std::string>& names = arguments.operands;
  if (const std::optional<std::string> revision = arguments.value("rev")) {
    if (names.size() > 1) throw_usage("with --rev, give one policy or none");
    return {.before = engine::policy_at_commit(options, *revision),
            .after = engine::policy_on_disk(options)};
  }
  if (reads_log && names.size() < 2) return {.after = engine::policy_on_disk(options)};
  if (names.size() != 2)
    throw_usage("give the old policy and the new one", "or compare with a commit: --rev HEAD");
  const auto alone = [&](const std::string& name) {
    engine::Options one = options;
    one.policies = {name};
    return engine::policy_on_disk(std::move(one));
  };
  return {.before = alone(names[0]), .after = alone(names[1])};
}

template <typename Result>
void show_in_format(const Result& result, const Arguments& arguments) {
  if (arguments.wants_json()) return print(to_json_line(result));
  print(arguments.value("format") == "markdown" ? to_markdown(result) : to_text(result));
}

int compare_policies(const Arguments& arguments) {
  const bool reads_log = wants_log(arguments);
  const Versions versions = versions_in(arguments, reads_log);
  if (!reads_log) {
    const lint::Difference difference = compare(*versions.before, *versions.after);
    show_in_format(difference, arguments);
    return difference.is_same() ? 0 : 1;
  }
  engine::LogReader log(engine_options(arguments), log_choice(arguments));
  const engine::Replay replay = engine::replay(log, versions.before.get(), *versions.after);
  require_events(log);
  show_in_format(replay, arguments);
  return replay.changes.empty() ? 0 : 1;
}

}  // namespace

Command diff_command() {
  return {
      .name = "diff",
      .summary = "show what two policies decide differently",
      .usage = "OLD NEW [--log]\n--rev REV [POLICY] [--log]\n--log [POLICY]",
      .details =
          "Compares meaning, not text, and lists what became looser first. Exits with 0 if they "
          "are\nthe same, 1 if they differ or that cannot be ruled out, and 2 for an error.",
      .options = {{"rev", "REV", "compare with this commit, loaded files included"},
                  {"log", "", "compare only what is in this project's log"},
                  log_file_option,
                  log_session_option,
                  {"format", "text|json|markdown", "how to print the result"},
                  workspace_option,
                  home_option},
      .example = "vaultc diff --rev HEAD",
      .run = compare_policies};
}

}  // namespace vaultc::cli
