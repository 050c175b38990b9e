#pragma once

#include <string>
#include <vector>

namespace vaultc {

// The words of a shell script, cut at white space, quotes and operators. It parses nothing, so it
// tells only what the script mentions, not what it runs.
std::vector<std::string> rough_words(std::string script);

}  // namespace vaultc
