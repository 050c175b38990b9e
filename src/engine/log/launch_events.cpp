#include "engine/log/launch_events.hpp"

#include "engine/advice/advice.hpp"
#include "host/process.hpp"
#include "plan/limit_events.hpp"
#include "plan/program_events.hpp"

namespace vaultc::engine {
namespace {

EventKind refusal_of(access::Access access) {
  switch (access) {
    case access::Access::read: return EventKind::refused_read;
    case access::Access::write: break;
    case access::Access::execute: return EventKind::refused_program;
    case access::Access::connect: return EventKind::refused_socket;
  }
  return EventKind::refused_write;
}

std::string_view what_became_of(const plan::FileNews& news) {
  using What = plan::FileNews::What;
  switch (news.what) {
    case What::set_aside: return "it is protected, and was set aside";
    case What::cannot_set_aside: return "it is protected, appeared, and cannot be set aside";
    case What::appeared: return "it appeared during the run";
    case What::link_put_back: return "this protected link was changed, and was put back";
    case What::nested_repository: return "this repository was made or configured";
    case What::guard_lost: return "it was replaced, so the command was ended";
    case What::runs_later: return "it was changed, and may later run outside the sandbox";
    default: return {};  // advice, on a refusal that is logged itself
  }
}

// One overload for each kind of `plan::Event` that is logged.
struct EventRecorder {
  void operator()(const plan::PathRefused& refused) const {
    note_refusal(refusal_of(refused.access), refused.path, refused.rule, adviser().on(refused));
  }

  void operator()(const plan::CallRefused& refused) const {
    note_refusal(EventKind::refused_call, refused.name, refused.rule, adviser().on(refused));
  }

  void operator()(const plan::ProgramRefused& refused) const {
    audit.record(Noted{.kind = EventKind::refused_program,
                       .subject = refused.command,
                       .reason = reason_of(refused),
                       .place = refused.rule ? refused.rule->place() : ""});
  }

  void operator()(const plan::HostRefused& refused) const {
    audit.record(Noted{.kind = EventKind::refused_connection,
                       .subject = subject_of(refused),
                       .reason = reason_of(refused),
                       .place = refused.rule.place,
                       .remedy = remedy_of(refused)});
  }

  void operator()(const plan::HostReached& reached) const {
    audit.record(Noted{.kind = EventKind::connection, .subject = reached.subject.text()});
  }

  void operator()(const plan::RequestRefused& refused) const {
    audit.record(Noted{.kind = EventKind::refused_request,
                       .subject = subject_of(refused),
                       .reason = reason_of(refused),
                       .place = refused.rule.place});
  }

  void operator()(const plan::CredentialUsed& used) const {
    audit.record(Noted{.kind = EventKind::credential,
                       .subject = used.host.text(),
                       .reason = used.variable + ", first in " + used.request,
                       .place = used.rule.place});
  }

  void operator()(const plan::LimitReached& reached) const {
    audit.record(Noted{.kind = EventKind::limit,
                       .subject = std::string(name_of(reached.bound.resource)),
                       .reason = text_of(reached),
                       .place = reached.bound.rule->place()});
  }

  void operator()(const plan::FileNews& news) const {
    std::string reason(what_became_of(news));
    if (reason.empty()) return;
    if (!news.detail.empty()) reason += " (" + news.detail + ")";
    audit.record(Noted{.kind = EventKind::file, .subject = news.path, .reason = reason});
  }

  void operator()(const plan::CommandEnded& ended) const {
    audit.record(Exited{.status = host::exit_code_of(ended.wait_status)});
  }

  // Such as a question, whose answer is logged.
  template <typename Other>
  void operator()(const Other& /*event*/) const {}

  Adviser adviser() const { return {plan, environment}; }

  void note_refusal(EventKind kind, const std::string& subject, const access::RuleRef& rule,
                    const Advice& advice) const {
    if (advice.weight == Advice::Weight::probe) return;
    audit.record(Noted{.kind = kind,
                       .subject = subject,
                       .reason = advice.reason,
                       .place = rule ? rule->place() : "",
                       .remedy = advice.remedy});
  }

  const Audit& audit;
  const plan::Plan& plan;
  const host::Environment& environment;
};

}  // namespace

Decided decided_by(const judge::Verdict& verdict) {
  return {.decision = verdict.decision,
          .rules = deciding_rules(verdict),
          .reason = verdict.decision == access::Decision::allow ? "" : explain(verdict)};
}

void record_event(const Audit& audit, const plan::Event& event, const plan::Plan& plan,
                  const host::Environment& environment) {
  if (audit.is_on())
    std::visit(EventRecorder{.audit = audit, .plan = plan, .environment = environment}, event);
}

}  // namespace vaultc::engine
