// Each input goes to every agent's reader. An event that is read must get a reply that is JSON.

#include <cstddef>
#include <cstdint>

#include "agents/hook_protocol.hpp"
#include "agents/patches.hpp"
#include "agents/rewriting.hpp"
#include "base/diagnostic.hpp"
#include "base/json.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace vaultc;
  using access::Decision;
  using agents::Agent;
  const std::string text(data, data + size);
  for (const Agent agent : agents::every_agent) {
    agents::Event event;
    try {
      event = agents::parse_event(agent, text, "/project");
    } catch (const Error& error) {
      render(error.diagnostic());
      continue;
    }
    if (event.kind == agents::Event::Kind::other) continue;
    agents::paths_in_patch_command(event.script);
    agents::ticket_named_in(event.script);
    agents::rewriting_of(agent, agents::Verb::asked, event.script, event.script);
    for (const Decision decision : {Decision::allow, Decision::prompt, Decision::forbidden}) {
      const agents::Reply reply{.decision = decision,
                                .reason = event.script,
                                .rewritten = event.can_rewrite ? event.script : ""};
      const std::string output = agents::render_reply(event, reply);
      if (!output.empty()) parse_json(output, "the reply");
    }
  }
  return 0;
}
