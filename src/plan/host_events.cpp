#include "plan/host_events.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "plan/request_events.hpp"

namespace vaultc::plan {
namespace {

std::string where_it_leads(const HostRefused& refused) {
  const std::optional<access::Address> address = access::Address::parse(refused.address);
  if (!address) return "";
  return format_text("it leads to the {}address {}, and ", address->is_internal() ? "private " : "",
                     refused.address);
}

}  // namespace

std::string subject_of(const HostRefused& refused) {
  if (refused.cause == HostRefused::Cause::too_many_to_report) return "more hosts";
  if (refused.cause == HostRefused::Cause::gateway_failed) return "every host";
  return refused.subject.port == 0 ? refused.subject.host : refused.subject.text();
}

std::string reason_of(const HostRefused& refused) {
  using Cause = HostRefused::Cause;
  const std::string lead = where_it_leads(refused);
  const std::string why =
      refused.rule.justification.empty() ? "" : ": " + refused.rule.justification;
  switch (refused.cause) {
    case Cause::no_rule: return lead + "no rule allows it";
    case Cause::forbidden: return lead + "it is forbidden by " + refused.rule.place + why;
    case Cause::not_approved: return lead + "it needs approval, which was not given" + why;
    case Cause::unusable_proxy: return "it needs your proxy, and " + refused.detail;
    case Cause::too_many_to_report:
      return format_text("only the first {} are reported", host_report_limit);
    case Cause::gateway_failed: break;
  }
  return "the gateway failed: " + refused.detail;
}

std::string remedy_of(const HostRefused& refused) {
  const bool is_by_default =
      refused.cause == HostRefused::Cause::no_rule ||
      (refused.cause == HostRefused::Cause::not_approved && refused.rule.place.empty());
  if (!is_by_default) return "";
  access::Endpoint wanted = refused.subject;
  if (!refused.address.empty()) wanted.host = refused.address;
  return wanted.allowing_rule();
}

std::string wording_of(const HostQuestion& question) {
  const std::string name = question.name.empty() ? "" : question.name + " at ";
  const std::string place = question.rule.place.empty() ? "" : " (" + question.rule.place + ")";
  if (!question.request.empty())
    return printable(format_text("let this command send {}{}?",
                                 request_text(question.subject, question.request), place));
  return printable(
      format_text("let this command connect to {}{}{}?", name, question.subject.text(), place));
}

}  // namespace vaultc::plan
