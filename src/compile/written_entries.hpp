#pragma once

// The first half of the file table: every rule that takes part in a launch, as entries whose `~`,
// `$NAME` and `.git` are filled in. Their links have yet to be followed.

#include "compile/file_table.hpp"

namespace vaultc::compile {

struct WrittenEntries {
  FileTable table;  // whose `files` is still empty
  std::vector<access::PathEntry> entries;
};

WrittenEntries written_entries(const policy::Policy& policy, const policy::Policy& base,
                               const ProjectContext& context, const LaunchTerms& launch);

}  // namespace vaultc::compile
