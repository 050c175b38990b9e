#include "cli/diff_output.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "engine/policy_search.hpp"
#include "engine/workspace.hpp"

namespace vaultc::cli {
namespace {

int compare_policies(const Arguments& arguments) {
  if (arguments.operands.size() != 2) throw_usage("give the old policy and the new one");
  const engine::Options options = engine_options(arguments);
  engine::vet_named_files(options, arguments.operands);
  const auto before = load::load_policy(std::span(arguments.operands).first(1));
  const auto after = load::load_policy(std::span(arguments.operands).last(1));
  const lint::Difference difference =
      lint::diff(before->policy(), after->policy(), engine::find_context(options));
  print(arguments.wants_json() ? to_json_line(difference) : to_text(difference));
  return difference.is_same() ? 0 : 1;
}

}  // namespace

Command diff_command() {
  return {
      .name = "diff",
      .summary = "show what two policies decide differently",
      .usage = "OLD NEW",
      .details =
          "Compares meaning, not text, and lists what became looser first. Exits with 0 if they "
          "are\nthe same, 1 if they differ or that cannot be ruled out, and 2 for an error.",
      .options = {format_option, workspace_option, home_option},
      .example = "vaultc diff <(git show HEAD:rules.star) rules.star",
      .run = compare_policies};
}

}  // namespace vaultc::cli
