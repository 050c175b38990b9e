#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/diff_output.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "engine/engine.hpp"
#include "host/terminal.hpp"

namespace vaultc::cli {
namespace {

// What the project's policy changes, beside the user's own alone.
std::string describe_project(const load::Discovered& granted, const compile::Site& site) {
  std::string text;
  for (const auto& [path, content] : granted.project_files)
    text += "file     " + printable(path) + "\n";
  const load::Discovered alone = load::discover(site.workspace, site.home, load::Trust::left_out);
  if (granted.workspace != alone.workspace)
    text += "setting  workspace = " + starlark_quote(granted.workspace.value_or("")) + "\n";
  if (granted.audit_log != alone.audit_log)
    text += "setting  audit_log = " + starlark_quote(granted.audit_log.value_or("")) + "\n";
  return text + to_text(lint::diff(alone.loader->policy(), granted.loader->policy(), site));
}

int manage_trust(const Arguments& arguments) {
  if (!arguments.operands.empty())
    throw_usage("`trust` takes no operand", "name another project with --workspace");
  const compile::Site site = engine::find_site(engine_options(arguments));
  const auto conclude = [&](bool is_trusted, std::string_view message, int status) {
    print(arguments.wants_json()
              ? dump_json({{"project", site.workspace}, {"trusted", is_trusted}}) + "\n"
              : printable(format_text("{}: {}", site.workspace, message)) + "\n");
    return status;
  };
  if (arguments.has("revoke"))
    return conclude(
        false,
        load::revoke_trust(site.workspace, site.home) ? "no longer trusted" : "was not trusted", 0);

  const load::Discovered granted = load::discover(site.workspace, site.home, load::Trust::granted);
  if (granted.project_files.empty())
    return conclude(false, "has no policy to trust; `vaultc init` writes one", 1);
  const std::string changes = describe_project(granted, site);
  if (!arguments.has("yes")) {
    const std::optional<host::Terminal> terminal = host::Terminal::open();
    if (!terminal) print_error(changes);
    if (!terminal)
      return conclude(false, "not trusted: there is no terminal to ask on; give --yes", 1);
    if (!terminal->confirm(changes + "Trust this project's policy?"))
      return conclude(false, "not trusted", 1);
  } else if (!arguments.wants_json()) {
    print(changes);
  }
  load::write_trust(site.workspace, site.home, granted.project_files);
  return conclude(true, "trusted, until one of these files changes", 0);
}

}  // namespace

Command trust_command() {
  return {.name = "trust",
          .summary = "accept the exact content of a project's policy",
          .usage = "[--yes | --revoke]",
          .details =
              "Until it is trusted, a project's policy can only tighten. Shows what it changes, "
              "then\nasks on the terminal. Exits with 0, 1 if it was not accepted, or 2.",
          .options = {{"yes", "", "accept without asking", 'y'},
                      {"revoke", "", "end the trust"},
                      format_option,
                      workspace_option,
                      home_option},
          .example = "vaultc trust",
          .run = manage_trust};
}

}  // namespace vaultc::cli
