#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/diff_output.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "engine/policies/trust_review.hpp"
#include "host/terminal.hpp"

namespace vaultc::cli {
namespace {

constexpr int exit_not_accepted = 1;

std::string_view label_of(engine::FileChange::Kind kind) {
  using Kind = engine::FileChange::Kind;
  if (kind == Kind::added) return "file";
  return kind == Kind::changed ? "changed" : "removed";
}

std::string review_text(const engine::TrustReview& review) {
  std::string text;
  for (const engine::FileChange& file : review.files)
    text += format_text("{:<9}{}\n", label_of(file.kind), printable(file.path));
  for (const engine::SettingChange& setting : review.settings) {
    text += setting.value
                ? format_text("setting  {} = {}\n", setting.name, starlark_quote(*setting.value))
                : format_text("setting  {} is no longer set\n", setting.name);
  }
  return text + to_text(review.decisions);
}

int manage_trust(const Arguments& arguments) {
  if (!arguments.operands.empty())
    throw_usage("`trust` takes no operand", "name another project with --workspace");
  const engine::Options options = engine_options(arguments);
  const compile::ProjectContext context = engine::find_context(options);
  const auto conclude = [&](bool is_trusted, std::string_view message, int status) {
    print(arguments.wants_json()
              ? dump_json({{"project", context.workspace}, {"trusted", is_trusted}}) + "\n"
              : printable(format_text("{}: {}", context.workspace, message)) + "\n");
    return status;
  };
  if (arguments.has("revoke"))
    return conclude(false, engine::revoke_trust(context) ? "no longer trusted" : "was not trusted",
                    0);

  const engine::TrustReview review = engine::review_trust(options);
  if (!review.has_policy() && !review.has_record)
    return conclude(false, "has no policy to trust; `vaultc init` writes one", exit_not_accepted);
  const std::string changes = review_text(review);
  if (!arguments.has("yes")) {
    const std::string refusal = review.has_record ? "not accepted" : "not trusted";
    const std::optional<host::Terminal> terminal = host::Terminal::open();
    if (!terminal) {
      print_error(changes);
      return conclude(false, refusal + ": there is no terminal to ask on; give --yes",
                      exit_not_accepted);
    }
    if (!terminal->confirm(changes + "Trust this project's policy?"))
      return conclude(false, refusal, exit_not_accepted);
  } else if (!arguments.wants_json()) {
    print(changes);
  }
  engine::grant_trust(review);
  if (!review.has_policy()) return conclude(false, "has no policy any more", 0);
  return conclude(true, "trusted; until it is trusted again, an edit can only tighten it", 0);
}

}  // namespace

Command trust_command() {
  return {.name = "trust",
          .summary = "accept the exact content of a project's policy",
          .usage = "[--yes | --revoke]",
          .details =
              "Until it is trusted, a project's policy can only tighten, and so can an edit to it. "
              "Shows\nwhat changes, then asks on the terminal. Exits with 0, 1 if it was not "
              "accepted, or 2.",
          .options = {{"yes", "", "accept without asking", 'y'},
                      {"revoke", "", "end the trust"},
                      format_option,
                      workspace_option,
                      home_option},
          .example = "vaultc trust",
          .run = manage_trust};
}

}  // namespace vaultc::cli
