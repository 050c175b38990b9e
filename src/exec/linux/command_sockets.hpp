#pragma once

// The socket of a `connect` call that waits for its answer on the listener `notices`.

#include <memory>

#include "base/descriptor.hpp"
#include "exec/common/listener.hpp"

namespace vaultc::exec {

// Invalid if the caller has gone.
Descriptor copy_of_socket(int notices, const Call& call);

std::unique_ptr<StandIns> stand_ins_for(int notices);

}  // namespace vaultc::exec
