#include "engine/doctor/made_up_project.hpp"

#include "engine/launch/execution.hpp"
#include "engine/workspace.hpp"
#include "host/files.hpp"
#include "host/process.hpp"
#include "load/loader.hpp"

namespace vaultc::engine {
namespace {

supervisor::SessionName doctors_session(const compile::ProjectContext& context) {
  return {.name = "doctor", .workspace = context.workspace};
}

}  // namespace

MadeUpProject::MadeUpProject() {
  for (const char* name : {".ssh/key", "project/.git/hooks/sample", "project/deep/.env"}) {
    const std::string path = child_path(home_.path(), name);
    host::make_folders(std::string(parent_path(path)));
    host::replace_file(path, "made up\n");
  }
  context_ = find_context({.workspace = child_path(home_.path(), "project"), .home = home_.path()});
}

MadeUpProject::~MadeUpProject() {
  try {
    supervisor::end_session(doctors_session(context_), context_.home);
  } catch (const std::exception&) {
    return;  // it holds no process, and ends when it has been idle
  }
}

MadeUpProject::Outcome MadeUpProject::run(const Script& script) const {
  const auto loader = load::load_text("doctor", std::string(script.policy));
  judge::StartJudge judge(loader->policy(), context_.home);
  Execution execution(
      {.policy = loader->policy(),
       .context = context_,
       .launch = {.command = {"/bin/bash", "-c", "exec 2>/dev/null\n" + script.text, home_.path(),
                              script.argument}},
       .session = script.is_in_session ? std::optional(doctors_session(context_)) : std::nullopt,
       .starts = {.judge = script.has_its_starts_judged ? &judge : nullptr}});
  Outcome outcome;
  do {
    Prepared prepared = execution.prepare(plan::Graded::written_rules);
    outcome.not_shared += prepared.not_shared;
    outcome.fidelity = std::move(prepared.fidelity);
  } while (!execution.start({.notices = script.notices}));
  while (true) {
    const plan::Event event = execution.supervisor().next().value();
    outcome.met_a_limit |= std::holds_alternative<plan::LimitReached>(event);
    if (const auto* ended = std::get_if<plan::CommandEnded>(&event)) {
      outcome.exit_code = host::exit_code_of(ended->wait_status);
      return outcome;
    }
  }
}

}  // namespace vaultc::engine
