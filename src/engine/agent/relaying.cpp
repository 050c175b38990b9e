#include "engine/agent/relaying.hpp"

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "supervisor/session/relay.hpp"

namespace vaultc::engine {
namespace {

bool is_relayed(std::string_view subcommand) { return is_listed("hook judged asked", subcommand); }

}  // namespace

std::optional<int> hand_out_if_relayed(std::span<char*> words) {
  return is_relayed(words.front()) ? supervisor::hand_to_relay(words) : std::nullopt;
}

void require_relayed(std::span<const std::string> words) {
  const std::string subcommand = words.empty() ? "" : words.front();
  if (!is_relayed(subcommand))
    throw Error(
        ErrorCode::usage,
        format_text("a confined agent cannot run `{}` outside its sandbox", shorten(subcommand)));
}

}  // namespace vaultc::engine
