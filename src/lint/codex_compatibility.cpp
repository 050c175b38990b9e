#include "base/format.hpp"
#include "base/text.hpp"
#include "lint/checks.hpp"
#include "programs/program.hpp"

namespace vaultc::lint {
namespace {

constexpr std::string_view unknown_to_codex =
    "exact_rule path_rule env_rule syscall_rule defaults glob regex any_arg any_args print struct "
    "set assert_command assert_child assert_script assert_host assert_path assert_request "
    "request_rule credential_rule";

void refused(Inspection& inspection, const Span& span, std::string_view what) {
  inspection.report(span, ErrorCode::codex_refuses,
                    format_text("Codex drops every rules file on meeting {}", what),
                    "give Codex the output of `vaultc compile --target codex`");
}

void check_text(Inspection& inspection, const load::LoadedModule& loaded) {
  const Source& source = *loaded.source;
  if (source.text().starts_with(byte_order_mark))
    refused(inspection, {&source, 0, 0}, "a byte-order mark");
  for (const std::string_view line : split(source.text(), '\n')) {
    const auto begin = static_cast<std::uint32_t>(line.data() - source.text().data());
    if (!line.starts_with('\t') || trim(line).empty() || trim(line).starts_with('#')) continue;
    refused(inspection, {&source, begin, begin + 1}, "a tab");
    break;
  }
  for (const eval::Global& global : loaded.module->globals) {
    if (global.loaded) refused(inspection, global.definition, "`load`");
    if (global.definition.source == nullptr && is_listed(unknown_to_codex, global.name))
      refused(inspection, global.first_use, "`" + global.name + "`");
  }
}

// A spelling that vaultc restricts and Codex does not; none if there is no obvious one.
Command slipping_spelling(Command command) {
  const programs::Program* program = programs::find_program(programs::program_key(command[0]));
  if (program == nullptr || command.size() < 2) return {};
  if (std::string& word = command[1]; word.size() > 2 && word[0] == '-' && word[1] != '-' &&
                                      !program->is(programs::Trait::long_options)) {
    std::reverse(word.begin() + 1, word.end());
    return command;
  }
  const std::vector<std::string_view> harmless = split_words(program->harmless);
  if (harmless.empty() || program->commands.empty()) return {};
  const bool takes_value = program->option(harmless[0]).value_or(programs::KnownOption{}).value ==
                           programs::KnownOption::Value::required;
  if (takes_value) command.insert(command.begin() + 1, ".");
  command.emplace(command.begin() + 1, harmless[0]);
  return command;
}

}  // namespace

void check_for_codex(Inspection& inspection, const load::Loader& loader) {
  for (const load::LoadedModule& loaded : loader.modules()) check_text(inspection, loaded);
  const policy::Policy& policy = inspection.policy;
  std::vector<Sieve::Entry> as_written;
  as_written.reserve(policy.commands.size());
  for (const policy::CommandRule& rule : policy.commands)
    as_written.push_back({.pattern = &rule.pattern});
  Sieve sieve(as_written, inspection.settings.context.home);
  for (const policy::CommandRule& rule : policy.commands) {
    const std::string_view text = rule.call.text();
    if (!rule.unless.empty()) refused(inspection, rule.call, "`unless`");
    if (rule.children) refused(inspection, rule.call, "`children`");
    if (rule.is_undoable) refused(inspection, rule.call, "`undoable`");
    if ((rule.decision == policy::Decision::forbidden && has_text(text, "\"deny\"")) ||
        has_text(text, "\"allowed\""))
      refused(inspection, rule.call, "this spelling of a decision");
    for (const Command& instance : rule.decision == policy::Decision::allow
                                       ? std::vector<Command>{}
                                       : instances_of(rule.pattern, 1)) {
      const Command command = slipping_spelling(instance);
      const auto is_caught = [&](std::size_t index) {
        const policy::CommandRule& other = policy.commands[index];
        return other.decision >= rule.decision && other.pattern.matches(command);
      };
      if (command.empty() || std::ranges::any_of(sieve.candidates(command), is_caught)) continue;
      inspection.report(rule.call, ErrorCode::codex_misses,
                        "Codex matches word for word, so another spelling slips past this",
                        "register `vaultc hook codex` as well", command);
    }
  }
  for (const policy::HostRule& rule : policy.hosts) {
    const std::string_view text = rule.call.text();
    const bool is_plain =
        rule.host.kind == access::HostPattern::Kind::name ||
        (rule.host.kind == access::HostPattern::Kind::block && rule.host.block.prefix == 128);
    if (!is_plain || rule.when || !rule.unless.empty() ||
        has_text(replace_all(text, " ", ""), "port=") ||
        !(has_text(text, "protocol") || has_text(text, "\"http") || has_text(text, "\"socks5"))) {
      refused(inspection, rule.call, "this form of network_rule");
    }
  }
}

}  // namespace vaultc::lint
