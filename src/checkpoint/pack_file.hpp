#pragma once

// A pack holds many pieces of content in one file, since making a file costs more than filling it:
//
//   the pieces, each compressed with Zstandard unless that saves nothing
//   the index: for each piece its digest, its size here and its own size; sealed
//   the size of that index
//
// It is written under a draft's name and renamed when it is on disk, and then never changes.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"
#include "checkpoint/digest.hpp"

namespace vaultc::checkpoint {

struct Extent {
  std::uint64_t offset = 0;
  std::uint32_t stored_size = 0;
  std::uint32_t size = 0;  // the same, if it is not compressed
};

// Throws Damage before the first call, if at all.
void read_index(const std::string& pack, const std::function<void(const Digest&, Extent)>& visit);

// Throws Damage unless what lies there has this digest.
std::string read_piece(int pack, const std::string& path, const Digest& digest, Extent extent);

class PackWriter {
 public:
  explicit PackWriter(std::string draft);
  PackWriter(const PackWriter&) = delete;
  // Removes the draft.
  ~PackWriter();

  Extent add(const Digest& digest, std::string_view content);
  // Makes what was added readable in the draft.
  void flush();
  // Gives its size.
  std::uint64_t finish_as(const std::string& path);

 private:
  std::string draft_;
  Descriptor file_;
  std::string unwritten_;
  std::string compressed_;
  std::string index_;
  std::uint64_t size_ = 0;
};

}  // namespace vaultc::checkpoint
