#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "engine/session/sessions.hpp"
#include "engine/session/widening.hpp"

namespace vaultc::cli {
namespace {

int widen(const Arguments& arguments) {
  engine::Options options = engine_options(arguments);
  engine::require_access_to_sessions(engine::find_context(options).home);
  const std::optional<std::string> session = arguments.value("session");
  if (!session)
    throw_usage("say which session to widen",
                "give --session NAME; `vaultc session list` shows the names");
  const engine::Engine& engine = open_engine(std::move(options));

  std::vector<engine::Allowance> allowances;
  for (const auto& [option, value] : arguments.options) {
    if (const auto kind = supervisor::allowance_kind_named(option))
      allowances.push_back(engine::parse_allowance(*kind, value, engine.context()));
  }
  if (allowances.empty())
    throw_usage("say what to allow", "give --host, --read, --write or --publish");
  const engine::Widening done = engine::widen_if_permitted(engine, *session, allowances);
  if (done.refused) {
    notify(format_text("refused {}: {}; nothing was allowed", done.refused->text(), done.obstacle));
    if (arguments.wants_json())
      print_json({{"session", *session}, {"allowed", false}, {"reason", done.obstacle}});
    return 1;
  }

  if (done.has_started_session)
    notify(format_text("started the session `{}` in {}", *session, engine.project()));
  for (const engine::Allowance& allowance : allowances) {
    if (allowance.kind == engine::Allowance::Kind::write &&
        host::locate(allowance.subject).kind == FileKind::missing)
      notify(format_text("{} is missing; if it is to be a file, make it before the next command",
                         allowance.subject));
  }
  if (arguments.wants_json()) {
    print_json({{"session", *session}, {"allowed", true}});
  } else {
    print(printable(format_text("allowed for `{}`: {}", *session, engine::text_of(allowances))) +
          "\n");
  }
  return 0;
}

}  // namespace

Command allow_command() {
  return {.name = "allow",
          .summary = "let one session reach a host or a path, or publish a port",
          .usage =
              "[POLICY] --session NAME --host HOST:PORT\n"
              "[POLICY] --session NAME --read PATH\n"
              "[POLICY] --session NAME --write PATH\n"
              "[POLICY] --session NAME --publish PORT",
          .details =
              "It lifts a prompt, a default or a read-only protection for the session's later "
              "commands;\nnever a written `forbidden`, a hidden credential or vaultc's own files. "
              "An agent sends it\nas a whole command, with no --session, and its hook asks you. "
              "Exits with 0, 1 if it\nis refused, or 2.",
          .options = {{"session", "NAME", "the session to widen, which is started if need be"},
                      {"host", "HOST:PORT", "let it connect there"},
                      {"read", "PATH", "let it read this file or folder"},
                      {"write", "PATH", "let it write this file or folder"},
                      {"publish", "PORT", "let the host's loopback reach this port in it"},
                      format_option,
                      workspace_option,
                      home_option},
          .example = "vaultc allow --session work --host pypi.org:443",
          .run = widen};
}

}  // namespace vaultc::cli
