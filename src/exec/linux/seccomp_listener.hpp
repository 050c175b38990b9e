#pragma once

#include <memory>
#include <string_view>

#include "base/descriptor.hpp"
#include "exec/common/listener.hpp"

namespace vaultc::exec {

// `root` is the command's root folder, and must stay open. `plain_filter` is the one that the
// command would have had without a listener: it says what a refused call gets.
std::unique_ptr<Listener> make_listener(Descriptor notices, int root,
                                        std::string_view plain_filter);

}  // namespace vaultc::exec
