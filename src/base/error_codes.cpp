#include "base/error_codes.hpp"

namespace vaultc {

std::string_view name_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::encoding: return "encoding";
    case ErrorCode::bad_character: return "bad-character";
    case ErrorCode::curly_quote: return "curly-quote";
    case ErrorCode::bad_escape: return "bad-escape";
    case ErrorCode::unclosed_string: return "unclosed-string";
    case ErrorCode::indentation: return "indentation";
    case ErrorCode::reserved_word: return "reserved-word";
    case ErrorCode::syntax: return "syntax";
    case ErrorCode::unknown_name: return "unknown-name";
    case ErrorCode::unassigned: return "unassigned";
    case ErrorCode::unknown_attribute: return "unknown-attribute";
    case ErrorCode::unknown_argument: return "unknown-argument";
    case ErrorCode::bad_arguments: return "bad-arguments";
    case ErrorCode::bad_type: return "bad-type";
    case ErrorCode::bad_value: return "bad-value";
    case ErrorCode::bad_index: return "bad-index";
    case ErrorCode::missing_comma: return "missing-comma";
    case ErrorCode::mutation: return "mutation";
    case ErrorCode::frozen: return "frozen";
    case ErrorCode::failed: return "failed";
    case ErrorCode::bad_pattern: return "bad-pattern";
    case ErrorCode::string_for_list: return "string-for-list";
    case ErrorCode::bad_regex: return "bad-regex";
    case ErrorCode::bad_host: return "bad-host";
    case ErrorCode::bad_port: return "bad-port";
    case ErrorCode::bad_path: return "bad-path";
    case ErrorCode::bad_example: return "bad-example";
    case ErrorCode::example: return "example";
    case ErrorCode::bad_load: return "bad-load";
    case ErrorCode::load_cycle: return "load-cycle";
    case ErrorCode::hidden_file: return "hidden-file";
    case ErrorCode::outside_project: return "outside-project";
    case ErrorCode::bad_toml: return "bad-toml";
    case ErrorCode::bad_setting: return "bad-setting";
    case ErrorCode::unknown_setting: return "unknown-setting";
    case ErrorCode::bad_trust: return "bad-trust";
    case ErrorCode::assertion: return "assertion";
    case ErrorCode::assertion_outside_test: return "assertion-outside-test";
    case ErrorCode::rule_in_test: return "rule-in-test";
    case ErrorCode::broad_allow: return "broad-allow";
    case ErrorCode::dangerous_grant: return "dangerous-grant";
    case ErrorCode::redundant: return "redundant";
    case ErrorCode::shadowed: return "shadowed";
    case ErrorCode::idle_unless: return "idle-unless";
    case ErrorCode::saved_script: return "saved-script";
    case ErrorCode::secret: return "secret";
    case ErrorCode::literal_pattern: return "literal-pattern";
    case ErrorCode::several_words: return "several-words";
    case ErrorCode::exact_restriction: return "exact-restriction";
    case ErrorCode::unused_load: return "unused-load";
    case ErrorCode::unused_variable: return "unused-variable";
    case ErrorCode::hides_tracked: return "hides-tracked";
    case ErrorCode::not_enforced: return "not-enforced";
    case ErrorCode::codex_refuses: return "codex-refuses";
    case ErrorCode::codex_misses: return "codex-misses";
    case ErrorCode::usage: return "usage";
    case ErrorCode::bad_json: return "bad-json";
    case ErrorCode::bad_request: return "bad-request";
    case ErrorCode::bad_event: return "bad-event";
    case ErrorCode::bad_ticket: return "bad-ticket";
    case ErrorCode::bad_settings: return "bad-settings";
    case ErrorCode::file: return "file";
    case ErrorCode::limit: return "limit";
    case ErrorCode::no_home: return "no-home";
    case ErrorCode::no_sandbox: return "no-sandbox";
    case ErrorCode::no_network: return "no-network";
    case ErrorCode::no_getent: return "no-getent";
    case ErrorCode::sandbox: return "sandbox";
    case ErrorCode::session: return "session";
    case ErrorCode::checkpoint: return "checkpoint";
    case ErrorCode::damaged_checkpoint: return "damaged-checkpoint";
    case ErrorCode::stream: return "stream";
    case ErrorCode::system: return "system";
    case ErrorCode::internal: return "internal";
  }
  return {};
}

}  // namespace vaultc
