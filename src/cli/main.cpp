#include <unistd.h>

#include "cli/command.hpp"
#include "exec/common/executor.hpp"
#include "supervisor/session/keeper.hpp"

int main(int count, char** words) {
  const std::span<char*> all(words, static_cast<std::size_t>(count));
  vaultc::exec::serve_if_helper(all);
  vaultc::supervisor::serve_if_keeper(all);
  _exit(vaultc::cli::dispatch(all));  // nothing that is left needs tearing down
}
