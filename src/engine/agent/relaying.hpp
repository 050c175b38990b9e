#pragma once

// What a confined agent can have done outside its sandbox: its hook, and the commands that the hook
// wrote. The relay runs nothing else, whatever words it is sent.

#include <optional>
#include <span>
#include <string>

namespace vaultc::engine {

// `words` begin with the subcommand. In a confined agent's sandbox, has one of those run outside,
// and gives its exit code. Nothing if this process should serve it.
std::optional<int> hand_out_if_relayed(std::span<char*> words);

// For the relay's end. Throws unless the subcommand is one of those.
void require_relayed(std::span<const std::string> words);

}  // namespace vaultc::engine
