#pragma once

// The content of files and folders, in and out of the store. A large file is cut into pieces, so
// that memory stays small and a file that only grew costs only its new end.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "checkpoint/checkpoint.hpp"
#include "checkpoint/clones.hpp"
#include "checkpoint/packs.hpp"

namespace vaultc::checkpoint {

// Is told of each further number of bytes.
using ByteCounter = std::function<void(std::uint64_t)>;

class Contents {
 public:
  explicit Contents(const std::string& store);

  // Stores at most `entry.size` bytes, and sets the entry's form, content and size. False, with
  // `errno` set, if the file cannot be read.
  bool put_file(int file, Entry& entry, const ByteCounter& count);
  // Whether a new checkpoint may rely on what an earlier one stored.
  bool has_file(const Entry& entry);
  // Reads all of it. Throws Damage.
  void verify_file(const Entry& entry);
  // Into an empty file. False, with `errno` set, if that cannot be written.
  bool write_file(const Entry& entry, int file);
  // Throws Damage.
  std::string read_file(const Entry& entry);
  // Of a file that lies in packs. Throws Damage.
  std::vector<Digest> pieces_of(const Entry& entry);

  // What these roots hold at the absolute `path`. Throws Damage.
  std::optional<Entry> find(std::span<const Root> roots, std::string_view path);
  // Whether it could be restored from them, as far as their listings show.
  bool holds(std::span<const Root> roots, std::string_view path);

  // Puts all that was stored on disk.
  void commit();

  Packs& packs() { return packs_; }
  Clones& clones() { return clones_; }

 private:
  bool copy_clone(const Entry& entry, int file);

  Packs packs_;
  Clones clones_;
  std::string piece_;
};

}  // namespace vaultc::checkpoint
