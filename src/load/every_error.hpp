#pragma once

// All that is wrong with a policy that did not load, for `lint` and the editor. Loading itself ends
// at the first error; nothing here runs a file that has one, or reads a file that was not read.

#include <vector>

#include "base/diagnostic.hpp"
#include "load/loader.hpp"

namespace vaultc::load {

// `failure` is what `loader` threw. To it are added the syntax errors and unknown names of each
// file that was being run. In order of file, as loaded, and then of place.
std::vector<Diagnostic> every_error(const Loader& loader, const Diagnostic& failure);

}  // namespace vaultc::load
