#pragma once

// The texts in which Git keeps refs and their history.

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace vaultc::checkpoint {

// The file `packed-refs`: each ref's lines by its name, and the heading under the empty name.
using PackedRefs = std::map<std::string, std::string>;

PackedRefs parse_packed_refs(std::string_view text);
std::string text_of(const PackedRefs& refs);

// Such as "refs/heads/main", for each checkout that the reflog of a HEAD has gained.
std::set<std::string> branches_left(std::string_view earlier_reflog, std::string_view reflog);

// The earlier reflog, and after it the entries of the later whose commits it lacks.
std::string with_new_entries(std::string_view earlier_reflog, std::string_view reflog);

}  // namespace vaultc::checkpoint
