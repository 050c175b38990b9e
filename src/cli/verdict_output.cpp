#include "cli/verdict_output.hpp"

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

namespace vaultc::cli {
namespace {

using access::Decision;

std::string rule_lines(const access::RuleInfo& rule) {
  std::string text = format_text("    {}\n", printable(shorten(rule.summary, 160)));
  if (!rule.justification.empty()) text += "    " + printable(rule.justification) + "\n";
  return text;
}

// `--batch` writes one of these for each decision, so they are joined as text, not built as trees.
void add_field(std::string& out, std::string_view start, std::string_view value) {
  append_json_string(out.append(start), value);
}

void add_rule_fields(std::string& out, const access::RuleInfo& rule) {
  if (rule.is_written()) {
    add_field(out, R"(,"file":)", rule.file);
    out.append(R"(,"line":)").append(std::to_string(rule.line));
  } else {
    out += R"(,"file":null,"line":null)";
  }
  add_field(out, R"(,"rule":)", rule.summary);
  if (!rule.justification.empty()) add_field(out, R"(,"justification":)", rule.justification);
}

void close_list(std::string& out, std::string_view closing) {
  if (out.ends_with(',')) out.pop_back();
  out += closing;
}

}  // namespace

int exit_code_of(Decision decision) {
  return decision == Decision::allow ? 0 : decision == Decision::forbidden ? 1 : 3;
}

std::string reasons_text(const judge::Verdict& verdict) {
  std::string text;
  for (const judge::CommandVerdict& command : verdict.commands) {
    for (const judge::Reason& reason : command.reasons) {
      text += "  " + explain(command, reason) + "\n";
      const access::RuleRef rule = rule_of(reason);
      if (rule && reason.decision == verdict.decision) text += rule_lines(*rule);
    }
  }
  return text;
}

std::string to_text(const judge::Verdict& verdict) {
  return format_text("{}\n{}", name_of(verdict.decision), reasons_text(verdict));
}

std::string to_text(const access::Ruling& ruling) {
  std::string text = format_text("{}\n", name_of(ruling.decision));
  for (const access::RuleRef& rule : ruling.rules)
    text += format_text("  {} by {}\n{}", name_of(rule->decision), printable(rule->place()),
                        rule_lines(*rule));
  return ruling.rules.empty() ? text + "  no rule decides this, so the default applies\n" : text;
}

std::string to_json_line(const judge::Verdict& verdict) {
  constexpr std::string_view kinds[] = {"rule", "possible", "default",   "not-understood",
                                        "path", "host",     "condition", "note"};
  std::string out;
  add_field(out, R"({"decision":)", name_of(verdict.decision));
  out += R"(,"commands":[)";
  for (const judge::CommandVerdict& command : verdict.commands) {
    add_field(out, R"({"text":)", command.text);
    add_field(out, R"(,"decision":)", name_of(command.decision));
    out += R"(,"reasons":[)";
    for (const judge::Reason& reason : command.reasons) {
      add_field(out, R"({"kind":)", kinds[static_cast<int>(reason.kind)]);
      add_field(out, R"(,"decision":)", name_of(reason.decision));
      add_field(out, R"(,"message":)", reason.message);
      if (const access::RuleRef rule = rule_of(reason)) add_rule_fields(out, *rule);
      out += "},";
    }
    close_list(out, "]},");
  }
  close_list(out, "]}\n");
  return out;
}

std::string to_json_line(const access::Ruling& ruling) {
  std::string out = format_text(R"({{"decision":"{}","rules":[)", name_of(ruling.decision));
  for (const access::RuleRef& rule : ruling.rules) {
    add_field(out, R"({"decision":)", name_of(rule->decision));
    add_rule_fields(out, *rule);
    out += "},";
  }
  close_list(out, "]}\n");
  return out;
}

}  // namespace vaultc::cli
