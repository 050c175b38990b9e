#include "lint/descriptions.hpp"

#include <algorithm>

namespace vaultc::lint {
namespace {

constexpr Description lint_descriptions[] = {
    {ErrorCode::broad_allow, "An allow covers more than it seems to",
     "A shell, interpreter, wrapper or script runner runs any code, and some options of plain "
     "tools write files or reach hosts.",
     "Name what it may run, except the dangerous options with `unless`, or use \"prompt\"."},
    {ErrorCode::dangerous_grant, "A grant gives away what the sandbox is for",
     "It opens a credential store, a container socket, the whole home folder, a start-up file or "
     "every host, or lets a command out of the sandbox unasked.",
     "Grant only what is needed, to the commands that need it. `vaultc learn` finds that."},
    {ErrorCode::redundant, "A rule adds nothing", "Other rules already decide the same.",
     "Remove it; `vaultc lint --fix` can."},
    {ErrorCode::shadowed, "A rule never takes effect",
     "Stricter rules cover it, singly or together, and the strictest rule always wins.",
     "Remove it, or write the exception on the stricter rule with `unless`."},
    {ErrorCode::idle_unless, "An exception excepts nothing",
     "It meets nothing that its rule covers.", "Name something inside what the rule covers."},
    {ErrorCode::saved_script, "One script was saved as a rule",
     "The same script is unlikely to come again.", "Remove it, and allow the commands in it."},
    {ErrorCode::secret, "A rule holds a secret", "A word has the shape of a token or a password.",
     "Remove it from the policy and its history, and replace the secret."},
    {ErrorCode::literal_pattern, "A pattern holds shell syntax",
     "`*`, `~` and `$NAME` are literal text in a pattern.",
     "Write the value itself, or use glob() or any_arg()."},
    {ErrorCode::several_words, "One element holds several words",
     "Each element of a pattern is one word, so this does not match the command as people type it.",
     "Make each word an element of its own."},
    {ErrorCode::exact_restriction, "A restriction is easy to escape",
     "An exact_rule no longer matches once the command has one more argument.", "Use prefix_rule."},
    {ErrorCode::hides_tracked, "A hidden file is in Git's history",
     "Git tracks a file that the rule hides, so `git show` can still read it.",
     "Except it with `unless`, or untrack it and replace any secret that it held."},
    {ErrorCode::unused_load, "A loaded name is never used",
     "Loading a function makes no rule; calling it does.", "Call it, or remove it from the load."},
    {ErrorCode::unused_variable, "A variable is never used",
     "Nothing reads it, so it decides nothing.", "Remove it, or use it."},
    {ErrorCode::not_enforced, "The target cannot enforce a rule",
     "No layer of that platform's sandbox enforces it.", "Do not rely on it there."},
    {ErrorCode::codex_refuses, "Codex would refuse the file",
     "It uses something that Codex does not know, and Codex then drops every rules file.",
     "Export the policy with `vaultc compile --target codex`."},
    {ErrorCode::codex_misses, "Codex would miss a spelling",
     "Codex matches word for word, so another spelling of the command slips past the rule there.",
     "Register vaultc's hook with `vaultc init --agent codex`."}};

}  // namespace

Description description_of(ErrorCode code) {
  const auto* found = std::ranges::find(lint_descriptions, code, &Description::code);
  if (found != std::end(lint_descriptions)) return *found;
  return {
      .code = code,
      .summary = "The policy does not load",
      .detail = "A broken policy is an error, never an empty policy, so no command runs under it.",
      .help = "Correct the place that the message names."};
}

}  // namespace vaultc::lint
