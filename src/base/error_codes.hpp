#pragma once

// Every diagnostic's code. Users see and match on its name, so a name never changes. A test fails
// for a code that no test produces.

#include <cstdint>
#include <string_view>

namespace vaultc {

enum class ErrorCode : std::uint8_t {
  // Text that is not Starlark.
  encoding,
  bad_character,
  curly_quote,
  bad_escape,
  unclosed_string,
  indentation,
  reserved_word,
  syntax,

  // Evaluating it.
  unknown_name,
  unassigned,
  unknown_attribute,
  unknown_argument,
  bad_arguments,
  bad_type,
  bad_value,
  bad_index,
  missing_comma,
  mutation,
  frozen,
  failed,

  // Rules, loading and trust.
  bad_pattern,
  string_for_list,
  bad_regex,
  bad_host,
  bad_port,
  bad_path,
  bad_example,
  example,
  bad_load,
  load_cycle,
  hidden_file,
  outside_project,
  bad_toml,
  bad_setting,
  unknown_setting,
  bad_trust,

  // A policy's own tests.
  assertion,
  assertion_outside_test,
  rule_in_test,

  // Findings of `lint`.
  broad_allow,
  dangerous_grant,
  redundant,
  shadowed,
  idle_unless,
  saved_script,
  secret,
  literal_pattern,
  several_words,
  exact_restriction,
  unused_load,
  unused_variable,
  hides_tracked,
  not_enforced,
  codex_refuses,
  codex_misses,

  // Other input.
  usage,
  bad_json,
  bad_request,
  bad_event,
  bad_ticket,
  bad_settings,
  file,
  limit,

  // The machine.
  no_home,
  no_sandbox,
  no_network,
  no_getent,
  sandbox,
  session,
  checkpoint,
  damaged_checkpoint,
  stream,
  system,
  internal,
};

// Such as "unknown-name".
std::string_view name_of(ErrorCode code);

}  // namespace vaultc
