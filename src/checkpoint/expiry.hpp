#pragma once

#include "checkpoint/store.hpp"

namespace vaultc::checkpoint {

// Drops the checkpoints that are past the quota's age or size, oldest first, and the content that
// only they needed. The latest always stays. Nothing may be asked of the store's contents
// afterwards.
void drop_old_checkpoints(Store& store, const Quota& quota, Time now);

}  // namespace vaultc::checkpoint
