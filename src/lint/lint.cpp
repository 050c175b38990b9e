#include "lint/lint.hpp"

#include <set>
#include <tuple>

#include "base/arena.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "lint/checks.hpp"
#include "lint/limit_checks.hpp"
#include "load/every_error.hpp"

namespace vaultc::lint {
namespace {

// `# vaultc: ignore[code, code]` on one of the span's lines, or alone on the line before.
bool is_suppressed(const Span& span, std::string_view code) {
  constexpr std::string_view marker = "vaultc: ignore[";
  const std::uint32_t first = span.line();
  for (std::uint32_t number = std::max(first, 2U) - 1; number <= span.source->line_number(span.end);
       ++number) {
    const std::string_view line = span.source->line(number);
    const std::size_t at = line.rfind(marker);
    if (at == std::string_view::npos || line.find('#') > at ||
        (number < first && !trim(line).starts_with('#')))
      continue;
    const std::string_view codes = line.substr(at + marker.size());
    if (is_listed(replace_all(codes.substr(0, codes.find(']')), ",", " "), code)) return true;
  }
  return false;
}

// A lint that is newer than the first release gives notes, so that hooks which passed still do.
Severity severity_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::secret:
    case ErrorCode::codex_refuses: return Severity::error;
    case ErrorCode::broad_allow:
    case ErrorCode::redundant:
    case ErrorCode::shadowed:
    case ErrorCode::idle_unless:
    case ErrorCode::saved_script:
    case ErrorCode::literal_pattern:
    case ErrorCode::several_words:
    case ErrorCode::exact_restriction:
    case ErrorCode::unused_load:
    case ErrorCode::unused_variable:
    case ErrorCode::not_enforced:
    case ErrorCode::codex_misses: return Severity::warning;
    default: return Severity::note;
  }
}

void check_unused_names(Inspection& inspection, const load::LoadedModule& loaded) {
  // A module's public names are there to be loaded; a file that makes rules itself is no module.
  const auto is_made_here = [&](const policy::Rule& rule) {
    return rule.statement.source == loaded.source;
  };
  const policy::Policy& policy = inspection.policy;
  const bool is_module = std::ranges::none_of(policy.commands, is_made_here) &&
                         std::ranges::none_of(policy.hosts, is_made_here) &&
                         std::ranges::none_of(policy.requests, is_made_here) &&
                         std::ranges::none_of(policy.paths, is_made_here);
  const bool was_loaded = policy.sources.front().get() != loaded.source;
  const auto report = [&](const Span& name) {
    inspection.report(name, ErrorCode::unused_variable,
                      format_text("`{}` is never used", name.text()), "remove it, or use it");
  };
  for (const eval::Global& global : loaded.module->globals) {
    if (global.first_use.source != nullptr || global.name == "_" ||
        global.name.starts_with("test_"))
      continue;
    if (global.loaded) {
      inspection.report(global.definition, ErrorCode::unused_load,
                        format_text("`{}` is loaded but never used", global.name),
                        "call it, or remove it from the load");
    } else if (global.name.starts_with('_') ? !global.name.ends_with('_')
                                            : !is_module && !was_loaded) {
      report(global.definition);
    }
  }
  std::ranges::for_each(loaded.module->unused_locals, report);
}

void check_repeated_ports(Inspection& inspection) {
  std::map<std::uint16_t, const policy::PortRule*> first_rules;
  for (const policy::PortRule& rule : inspection.policy.ports) {
    const auto [first, is_new] = first_rules.emplace(rule.port, &rule);
    if (!is_new) report_covered(inspection, rule, *first->second);
  }
}

void check_target(Inspection& inspection) {
  std::map<std::string, const Source*> sources;
  for (const auto& source : inspection.policy.sources) sources[source->name()] = source.get();
  for (const plan::RuleFidelity& line :
       unenforced(inspection.settings.fidelity(inspection.policy))) {
    const Source* source = sources.at(line.rule->file);
    const std::string_view text = trim(source->line(line.rule->line));
    const auto begin = static_cast<std::uint32_t>(text.data() - source->text().data());
    inspection.report(
        {source, begin, begin + static_cast<std::uint32_t>(text.size())}, ErrorCode::not_enforced,
        format_text("{} cannot enforce this: {}", inspection.settings.target, line.reason),
        "do not rely on it there");
  }
}

// Nothing that is shown may quote a line that holds a secret.
void hide_secrets(std::vector<Finding>& findings) {
  std::set<std::pair<std::string, std::uint32_t>> lines;
  for (Finding& finding : findings) {
    if (finding.diagnostic.code != ErrorCode::secret) continue;
    finding.diagnostic.location.excerpt.clear();
    lines.emplace(finding.diagnostic.location.file, finding.diagnostic.location.line);
  }
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.diagnostic.code != ErrorCode::secret &&
           lines.contains({finding.diagnostic.location.file, finding.diagnostic.location.line});
  });
}

}  // namespace

void Inspection::report(const Span& span, ErrorCode code, std::string message, std::string fix,
                        Command example, bool is_removable) {
  if (span.source->is_embedded() || is_suppressed(span, name_of(code))) return;
  findings.push_back({{severity_of(code), code, std::move(message), locate(span), std::move(fix)},
                      std::move(example),
                      is_removable ? span : Span{}});
}

void report_covered(Inspection& inspection, const policy::Rule& rule, const policy::Rule& cover,
                    Command example) {
  if (rule.is_implied) return;
  const std::string place = cover.call.file_and_line();
  if (cover.decision == rule.decision) {
    return inspection.report(rule.call, ErrorCode::redundant,
                             format_text("this adds nothing to {}", place), "remove it",
                             std::move(example), true);
  }
  const std::size_t earlier_count = inspection.findings.size();
  inspection.report(
      rule.call, ErrorCode::shadowed,
      format_text("this never takes effect: stricter rules cover it, such as {}", place),
      "remove it, or write the exception on the stricter rule with `unless`", std::move(example));
  if (inspection.findings.size() > earlier_count)
    inspection.findings.back().cover = cover.call.text();
}

void report_idle_exception(Inspection& inspection, const policy::Rule& rule,
                           const std::string& text) {
  inspection.report(
      rule.call, ErrorCode::idle_unless,
      format_text("{} excepts nothing that this rule covers", shorten(starlark_quote(text))),
      "name something inside what the rule covers");
}

std::vector<Finding> lint_loaded(const load::Loader& loader, const Settings& settings) {
  const ArenaScope arena;
  Inspection inspection{.policy = loader.policy(), .settings = settings};
  check_wording(inspection);
  check_hazards(inspection);
  check_dangerous_grants(inspection);
  check_idle_commands(inspection);
  check_idle_hosts(inspection);
  check_idle_requests(inspection);
  check_idle_paths(inspection);
  check_idle_limits(inspection);
  check_repeated_ports(inspection);
  check_unconfined_rules(inspection);
  check_tracked_files(inspection);
  for (const load::LoadedModule& loaded : loader.modules()) {
    if (!loaded.source->is_embedded()) check_unused_names(inspection, loaded);
  }
  if (settings.fidelity) check_target(inspection);
  if (settings.is_for_codex) check_for_codex(inspection, loader);
  hide_secrets(inspection.findings);
  std::ranges::stable_sort(inspection.findings, {}, [](const Finding& finding) {
    return std::tie(finding.diagnostic.location.file, finding.diagnostic.location.line);
  });
  return std::move(inspection.findings);
}

Diagnostic without_secrets(Diagnostic error) {
  if (looks_secret(error.location.excerpt)) error.location.excerpt.clear();
  for (std::string* text : {&error.message, &error.fix}) {
    if (looks_secret(*text)) *text = "(not shown, since it holds what looks like a secret)";
  }
  return error;
}

std::vector<Finding> lint_failed(const load::Loader& loader, const Diagnostic& failure) {
  std::vector<Finding> findings;
  for (Diagnostic& error : load::every_error(loader, failure))
    findings.push_back({without_secrets(std::move(error))});
  return findings;
}

std::vector<Finding> lint_file(const std::string& name, const Settings& settings) {
  load::Loader loader({.print = load::print_nothing, .user_home = settings.context.home});
  try {
    loader.add_file(name);
  } catch (const Error& error) {
    return lint_failed(loader, error.diagnostic());
  }
  std::vector<Finding> findings = lint_loaded(loader, settings);
  for (Finding& finding : findings) finding.removable = {};  // its source ends with the loader
  return findings;
}

}  // namespace vaultc::lint
