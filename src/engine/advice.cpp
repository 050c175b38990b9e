#include "engine/advice.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::engine {
namespace {

// As a rule would name it.
std::string as_written(const std::string& path, const plan::Plan& plan) {
  if (is_within(parent_path(path), plan.workspace)) return path.substr(plan.workspace.size() + 1);
  constexpr std::string_view git = "/.git/";
  if (const std::size_t at = path.rfind(git); at != std::string::npos) {
    const std::string git_folder = path.substr(0, at + git.size() - 1);
    if (plan.files.allowed(git_folder).has(access::Access::write)) return path.substr(at + 1);
  }
  return is_within(path, plan.home) ? "~" + path.substr(plan.home.size()) : path;
}

}  // namespace

Advice advice_on(const plan::PathRefused& refused, const plan::Plan& plan) {
  const std::string folder(parent_path(refused.path));
  const bool needs_folder =
      refused.kind == FileKind::missing && !refused.rule && folder != plan.home;
  const std::string target = starlark_quote(as_written(needs_folder ? folder : refused.path, plan));
  const bool is_system_service =
      refused.access == access::Access::connect &&
      (has_text(refused.path, "/nscd/") || has_text(refused.path, "/systemd/"));
  if (is_system_service || has_text(refused.path, "/__pycache__"))
    return {.is_worth_saying = false};
  if (refused.rule && refused.rule->is_written())
    return {.remedy = format_text("unless = [{}], on that rule", target)};
  return {.remedy = format_text("path_rule({}, \"{}\")", target, name_of(refused.access))};
}

Advice advice_on(const plan::CallRefused& refused) {
  return {.remedy = refused.rule ? "" : format_text("syscall_rule(\"{}\")", refused.name)};
}

}  // namespace vaultc::engine
