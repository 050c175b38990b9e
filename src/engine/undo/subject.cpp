#include "engine/undo/subject.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "host/files.hpp"
#include "host/state_folder.hpp"

namespace vaultc::engine {
namespace {

std::string real_state_folder(const compile::ProjectContext& context) {
  return host::locate(host::state_folder(context.home)).path;
}

}  // namespace

checkpoint::Subject checkpoint_subject(const compile::ProjectContext& context,
                                       const host::Environment& environment,
                                       checkpoint::ProgressReport report) {
  checkpoint::Subject subject{.workspace = context.workspace,
                              .state_folder = real_state_folder(context),
                              .report = std::move(report)};
  if (const std::optional<std::string> text = environment.value("VAULTC_CHECKPOINT_SIZE")) {
    const std::optional<std::uint64_t> size = parse_size(*text);
    if (!size)
      throw Error(ErrorCode::bad_setting,
                  format_text("VAULTC_CHECKPOINT_SIZE is `{}`, which is no size", shorten(*text)),
                  "write it as 20G");
    subject.quota.bytes = *size;
  }
  return subject;
}

void make_state_folder(const compile::ProjectContext& context) {
  try {
    host::make_folders(real_state_folder(context), S_IRWXU);
  } catch (const Error&) {
    return;  // then no checkpoint can be put there either
  }
}

}  // namespace vaultc::engine
