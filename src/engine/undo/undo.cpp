#include "engine/undo/undo.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/session/sessions.hpp"
#include "engine/undo/checkpointer.hpp"
#include "engine/undo/subject.hpp"
#include "load/loader.hpp"
#include "supervisor/session/link.hpp"

namespace vaultc::engine {

Undo::Undo(const Options& options, checkpoint::ProgressReport report)
    : context_(find_context(options)), project_(context_.workspace) {
  require_access_to_sessions(context_.home);
  try {
    engine_ = std::make_unique<const Engine>(options);
    context_ = engine_->context();
    files_ = compile::file_table(engine_->policy(), load::base_profile(), context_, {}).files;
  } catch (const Error&) {
    // The base profile's protections as they are written, which takes nothing from the disk.
    compile::ProjectContext unseen = context_;
    unseen.disk = &host::empty_disk();
    files_ = compile::file_table({}, load::base_profile(), unseen, {}).files;
  }
  subject_ = checkpoint_subject(context_, options.environment, std::move(report));
}

std::string Undo::absolute(const std::string& path) const {
  std::string whole = normal_path(path, context_.working_folder);
  // The workspace itself may have been named through a link.
  for (std::size_t end = 1; !is_within(whole, workspace()) && end != std::string::npos;) {
    end = whole.find('/', end + 1);
    if (host::locate(whole.substr(0, end)).path == workspace())
      return workspace() + (end == std::string::npos ? "" : whole.substr(end));
  }
  return whole;
}

bool Undo::is_protected(const std::string& path) const {
  const access::Ruling ruling = files_.decide(path, access::Access::write);
  return ruling.decision != access::Decision::allow && !ruling.rules.empty();
}

void Undo::require_idle_sessions() const {
  for (const supervisor::Description& found : supervisor::list_sessions(context_.home)) {
    const std::string& place = found.session.workspace;
    const bool is_here = place == project_ || is_within(place, workspace());
    if (!is_here || found.commands.empty()) continue;
    throw Error(
        ErrorCode::session,
        format_text("session `{}` still runs `{}`, which could change what is restored",
                    found.session.name, shorten(found.commands[0])),
        format_text("wait for it, or run `vaultc session end {}`{}",
                    shell_quote(found.session.name), place == project_ ? "" : " in " + place));
  }
}

checkpoint::Undone Undo::restore(
    const checkpoint::UndoRequest& request, const checkpoint::Preview* agreed,
    const std::function<void(const checkpoint::Preview&)>& show) const {
  require_idle_sessions();
  const auto approve = [&](const checkpoint::Preview& found) {
    require_idle_sessions();
    if (agreed != nullptr && (found.checkpoint.id != agreed->checkpoint.id ||
                              !are_alike(found.differences.changes, agreed->differences.changes)))
      throw Error(ErrorCode::checkpoint,
                  "the workspace has changed since the question, so nothing was restored",
                  "run `vaultc undo` again");
    show(found);
  };
  const auto record = [&](const checkpoint::Checkpoint& before) {
    if (engine_) Audit(*engine_, "undo", "vaultc undo").record(noted(before));
  };
  return checkpoint::undo(subject_, request, {.approve = approve, .recorded = record});
}

}  // namespace vaultc::engine
