#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "../tests/unit/inspector/terms.hpp"
#include "base/text.hpp"
#include "inspector/conversation.hpp"

using namespace vaultc;

namespace {

// No line can hold it, so the input cannot put it into a head.
constexpr std::string_view secret = "se\x01ret";

void insist(bool holds) {
  if (!holds) std::abort();
}

// Reads what the server was sent, as a server would, and holds each request against the rules.
void check_requests(std::string_view sent, const inspector::Context& context) {
  while (!sent.empty()) {
    const std::size_t size = sent.find(gateway::end_of_head) + gateway::end_of_head.size();
    const std::string_view head = sent.substr(0, size);
    insist(!has_text(head.substr(0, head.find('\n')), secret));
    auto screened = inspector::screen(context, replace_all(head, secret, "STANDIN"));
    auto* request = std::get_if<inspector::Request>(&screened);
    insist(request != nullptr);
    if (request->opens_websocket) return;
    sent.remove_prefix(size);
    sent.remove_prefix(request->body.take(sent));
    insist(!request->body.is_malformed());
  }
}

}  // namespace

// Pieces that `|` separates: the server's if they start with `<`, and else the client's.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const inspector::Context context{.terms = testing::usual_terms(),
                                   .stand_ins = testing::stand_ins,
                                   .transport = inspector::Transport::tls};
  std::string to_server;
  std::string to_client;
  inspector::Conversation conversation(
      context, {.to_server = [&](std::string_view sent) { to_server += sent; },
                .to_client = [&](std::string_view sent) { to_client += sent; },
                .refused = [](const plan::RequestRefused&) {}});
  for (const std::string_view piece : split(bytes, '|')) {
    if (piece.starts_with('<')) {
      conversation.from_server(piece.substr(1));
    } else {
      conversation.from_client(piece);
    }
    while (conversation.stage() == inspector::Conversation::Stage::waiting)
      conversation.send(
          gateway::Words(conversation.request().credentials.size(), std::string(secret)));
  }
  check_requests(to_server, context);
  insist(!has_text(to_client, secret) || contains(bytes, secret[2]));
  return 0;
}
