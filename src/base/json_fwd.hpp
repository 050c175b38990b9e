#pragma once

#include <nlohmann/json_fwd.hpp>

namespace vaultc {

using Json = nlohmann::ordered_json;

}  // namespace vaultc
