#pragma once

// Files that are kept as reflinks, each named by its digest. A reflink shares its blocks with the
// original until one of the two is written, as on Btrfs and XFS.

#include <cstdint>
#include <optional>
#include <string>

#include "base/descriptor.hpp"
#include "checkpoint/digest.hpp"

namespace vaultc::checkpoint {

// False where the two files' file systems cannot.
bool clone_file(int from, int to);

class Clones {
 public:
  struct Made {
    Digest digest;
    std::uint64_t size = 0;
  };

  explicit Clones(std::string folder);
  Clones(const Clones&) = delete;
  // Removes those that were made since `commit`.
  ~Clones();

  bool has(const Digest& digest) const { return present_.contains(digest); }
  // Nothing where there are no reflinks.
  std::optional<Made> put(int file);
  void commit();
  // Both throw Damage. `verify` also removes a damaged one, so that it is made again.
  Descriptor open(const Digest& digest) const;
  void verify(const Digest& digest);

  // As if they shared nothing, which they come to when the originals go.
  std::uint64_t size_on_disk() const;
  void keep_only(const Digests& wanted);

 private:
  std::string path_of(const Digest& digest) const;

  std::string folder_;
  Digests present_;
  Digests drafts_;  // which are also present
  bool can_clone_ = true;
};

}  // namespace vaultc::checkpoint
