// `vault-gateway`: opens TLS for the hosts that request and credential rules name. vaultc starts
// it; `gateway/inspection.hpp` says how.

#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "inspector/confinement.hpp"
#include "inspector/service.hpp"

int main() {
  using namespace vaultc;
  try {
    if (fcntl(gateway::inspector_secrets_descriptor, F_GETFD) < 0)
      throw Error(ErrorCode::usage,
                  "this is a part of vaultc, which starts it when a rule needs it");
    signal(SIGPIPE, SIG_IGN);
    const std::string set_up =
        read_all(STDIN_FILENO, gateway::Wire::message_size_limit).value_or("");
    inspector::Service service(gateway::unpack_set_up(set_up),
                               Descriptor(gateway::inspector_door_descriptor),
                               Descriptor(gateway::inspector_secrets_descriptor));
    inspector::confine_for_good();
    write_all(STDOUT_FILENO, service.certificate_text());
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) close(stream);
    service.run();
    _exit(0);
  } catch (const std::exception& error) {
    write_all(STDERR_FILENO, "vault-gateway: " + std::string(error.what()) + "\n");
    _exit(1);
  }
}
