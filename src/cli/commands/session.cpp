#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "engine/session/sessions.hpp"
#include "supervisor/session/link.hpp"

namespace vaultc::cli {
namespace {

Json session_json(const supervisor::Description& description) {
  Json processes = Json::array();
  for (const exec::RunningProcess& process : description.processes)
    processes.push_back(
        {{"id", parse_number<int>(process.id).value_or(0)}, {"command", process.command}});
  return {{"name", description.session.name}, {"workspace", description.session.workspace},
          {"supervisor", description.keeper}, {"commands", description.commands},
          {"processes", processes},           {"ports", description.ports}};
}

std::string session_text(const supervisor::Description& description) {
  constexpr std::size_t longest_command = 100;
  std::string text =
      printable(description.session.name + " in " + description.session.workspace) + "\n";
  for (const std::uint16_t port : description.ports) text += format_text("  port     {}\n", port);
  for (const exec::RunningProcess& process : description.processes)
    text += format_text("  process  {} {}\n", process.id,
                        printable(shorten(process.command, longest_command)));
  // Where processes cannot be listed, the commands that left them stand in.
  if (description.processes.empty()) {
    for (const std::string& command : description.commands)
      text += format_text("  command  {}\n", printable(shorten(command, longest_command)));
  }
  return text;
}

int show_sessions(const compile::ProjectContext& context, const Arguments& arguments) {
  Json listed = Json::array();
  std::string text;
  for (const supervisor::Description& description : supervisor::list_sessions(context.home)) {
    listed.push_back(session_json(description));
    text += session_text(description);
  }
  print(arguments.wants_json() ? dump_json({{"sessions", listed}}) + "\n" : text);
  return 0;
}

int end_one_session(const compile::ProjectContext& context, const Arguments& arguments) {
  const std::string& name = arguments.operands[1];
  const bool was_there =
      supervisor::end_session(engine::session_name(name, context.workspace), context.home);
  if (arguments.wants_json()) print_json({{"name", name}, {"ended", was_there}});
  if (!was_there)
    notify(
        format_text("{} has no session `{}`; see `vaultc session list`", context.workspace, name));
  return was_there ? 0 : 1;
}

int manage_sessions(const Arguments& arguments) {
  const std::vector<std::string>& words = arguments.operands;
  const bool lists = words.size() == 1 && words[0] == "list";
  const bool ends = words.size() == 2 && words[0] == "end";
  if (!lists && !ends) throw_usage("say what to do", "give `list`, or `end NAME`");
  const compile::ProjectContext context = engine::find_context(engine_options(arguments));
  return lists ? show_sessions(context, arguments) : end_one_session(context, arguments);
}

}  // namespace

Command session_command() {
  return {.name = "session",
          .summary = "list the sandboxes that outlast a command, or end one",
          .usage = "list\nend NAME",
          .details =
              "`vaultc run --session NAME` starts one. `end` ends this project's session of that "
              "name, with\nall its processes. Exits with 0, 1 if there is no such session, or 2.",
          .options = {format_option, workspace_option, home_option},
          .example = "vaultc session list",
          .run = manage_sessions};
}

}  // namespace vaultc::cli
