#include "cli/allow_hint.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::cli {

std::string allow_hint(const engine::Engine& engine, engine::Asking asking,
                       std::span<const engine::Allowance> allowances) {
  const engine::Options& options = engine.options();
  if (!options.session || allowances.empty()) return {};
  const std::string command = "vaultc allow " + engine::text_of(allowances);
  if (asking == engine::Asking::never)
    return format_text("to ask the user for it, send `{}` as a whole command", command);

  // The session is found by its project and home, and judged by its policy.
  std::vector<std::string> words = {"--session", *options.session};
  if (options.workspace || options.project)
    words.insert(words.end(), {"--workspace", engine.project()});
  if (options.home) words.insert(words.end(), {"--home", engine.context().home});
  words.insert(words.end(), options.policies.begin(), options.policies.end());
  return format_text("for this session, run `{} {}`", command, shell_join(words));
}

}  // namespace vaultc::cli
