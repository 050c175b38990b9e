#pragma once

// The way out of a confined agent's sandbox. Its hook and its commands need vaultc's records and
// must make sandboxes of their own, neither of which can be done in there. So vaultc, when it is
// started there, only hands its arguments and standard streams to the relay, which serves each
// request in a process outside, and passes signals and the exit code along.
//
// Anything in the agent's sandbox can send a request, so whoever serves one must trust none of it.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/descriptor.hpp"

namespace vaultc::supervisor {

struct RelayedRequest {
  std::vector<std::string> words;
  std::string folder;           // as the sender sees it
  Descriptor temporary_folder;  // the sender's
};

class Relay {
 public:
  // Runs with the sender's standard streams and no terminal, and gives an exit code.
  using Server = std::function<int(const RelayedRequest&)>;

  // Make it before any thread. Its socket is in a new folder among vaultc's hidden files.
  Relay(const std::string& home, const Server& server);
  Relay(const Relay&) = delete;

  const std::string& folder() const { return folder_; }
  std::string socket() const;

 private:
  std::string folder_;
  Descriptor lifeline_;  // when it closes, the relay's process tidies up and ends
};

// The name of a file that only a confined agent's sandbox has. It holds the socket's path.
inline constexpr const char* relay_pointer_name = "relay";

// Inside a confined agent's sandbox, has the relay serve this process, and gives the exit code.
// Elsewhere it gives nothing.
std::optional<int> hand_to_relay(std::span<char*> words);

}  // namespace vaultc::supervisor
