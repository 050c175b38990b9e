#include "plan/program_events.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::plan {
namespace {

// Such as "it reads as `git push`, forbidden by rules.star:4: Open a pull request."
std::string citing(const access::RuleInfo& rule, const std::string& reading) {
  const bool forbids = rule.decision == access::Decision::forbidden;
  const std::string text =
      format_text("it {} {} {}{}{}", reading.empty() ? "is" : reading + ",",
                  forbids ? "forbidden by" : "held for approval by", rule.place(),
                  rule.justification.empty() ? "" : ": ", rule.justification);
  return printable(text.ends_with('.') ? text : text + ".");
}

}  // namespace

std::string subject_of(const ProgramRefused& refused) {
  if (refused.command.empty()) return "starting a program";
  return printable("starting `" + shorten(refused.command) + "`");
}

std::string reason_of(const ProgramRefused& refused) {
  using Cause = ProgramRefused::Cause;
  switch (refused.cause) {
    case Cause::forbidden: return citing(*refused.rule, refused.reading);
    case Cause::declined: return citing(*refused.rule, refused.reading) + " It was not approved.";
    case Cause::nobody_to_ask:
      return citing(*refused.rule, refused.reading) +
             " There is no terminal to ask on; run that command by itself, to have it approved.";
    case Cause::unreadable: break;
  }
  return "its file or its arguments cannot be read, so it cannot be held to the rules on commands";
}

std::string wording_of(const ProgramQuestion& question) {
  return format_text("`{}` is about to start, and {} Let it?", printable(question.command),
                     citing(*question.rule, question.reading));
}

}  // namespace vaultc::plan
