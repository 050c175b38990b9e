#include "engine/learn/approvals.hpp"

#include "base/text.hpp"
#include "lint/secrets.hpp"
#include "supervisor/session/allowances.hpp"

namespace vaultc::engine {
namespace {

class ApprovalCollector {
 public:
  explicit ApprovalCollector(const Engine& engine) : engine_(engine) {}

  void take(const LogRecord& record) {
    if (record.kind == EventKind::grant) take_grant(record.subject);
    // A checkpoint's answer is nobody's approval.
    if (record.kind != EventKind::approval || record.answered() == Approval::checkpoint) return;
    const std::string script = lint::with_secrets_masked(record.command);
    const bool is_about_command = record.subject.empty() && record.rule.empty();
    if (record.is_declined()) {
      if (is_about_command && record.answered() == Approval::no)
        needs_.declined_scripts.insert(script);
    } else if (record.is_unconfined) {
      needs_.withheld["only a person can let a command out of the sandbox"].insert("running " +
                                                                                   script);
    } else if (is_about_command) {
      by_script_[script].may_need_a_rule = true;
    } else if (record.subject_field == "host") {
      add_host(record.subject, by_script_[script]);
    } else {
      needs_.withheld["a written rule asks about it, and no allow undoes that"].insert(
          record.subject.empty() ? record.rule : record.subject);
    }
  }

  Needs take_needs() {
    for (auto& [script, command] : by_script_) {
      command.script = script;
      needs_.commands.push_back(std::move(command));
    }
    return std::move(needs_);
  }

 private:
  static void add_host(std::string_view text, CommandNeeds& command) {
    if (const auto endpoint = access::Endpoint::parse(text))
      command.hosts[*endpoint].was_approved = true;
  }

  // As `vaultc allow` was given it, such as "--write /srv/data".
  void take_grant(const std::string& text) {
    const std::string_view flag = std::string_view(text).substr(0, text.find(' '));
    std::string value(trim(std::string_view(text).substr(flag.size())));
    if (value.size() > 1 && value.starts_with('\''))
      value = replace_all(value.substr(1, value.size() - 2), "'\\''", "'");
    using Kind = supervisor::Allowance::Kind;
    const std::optional<Kind> kind =
        flag.starts_with("--") ? supervisor::allowance_kind_named(flag.substr(2)) : std::nullopt;
    if (kind == Kind::host) return add_host(value, by_script_[""]);
    if (kind != Kind::read && kind != Kind::write) {
      needs_.withheld["it was granted to one session, and has no general form"].insert(text);
      return;
    }
    const compile::ProjectContext& context = engine_.context();
    if (is_within(value, "~")) value.replace(0, 1, context.home);
    const host::Resolved found =
        host::resolve(*context.disk, normal_path(value, context.workspace));
    by_script_[""].paths.push_back(
        {.access = kind == Kind::read ? access::Access::read : access::Access::write,
         .path = found.path,
         .kind = found.kind,
         .is_as_granted = true});
  }

  const Engine& engine_;
  std::map<std::string, CommandNeeds> by_script_;
  Needs needs_;
};

}  // namespace

Needs approved_in(LogReader& log, const Engine& engine) {
  ApprovalCollector collector(engine);
  log.read([&](const LogRecord& record) { collector.take(record); });
  return collector.take_needs();
}

}  // namespace vaultc::engine
