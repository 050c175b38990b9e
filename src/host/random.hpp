#pragma once

#include <cstddef>
#include <string>

namespace vaultc::host {

// That many hexadecimal digits, which nobody can guess. `count` is at most 256.
std::string random_digits(std::size_t count);

}  // namespace vaultc::host
