#pragma once

// Content by its digest, in a folder of packs.
//
// What is read is always checked. A pack in which damage was found gets a mark beside it: what it
// holds can still be read, but no new checkpoint relies on it.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checkpoint/digest_map.hpp"
#include "checkpoint/pack_file.hpp"

namespace vaultc::checkpoint {

class Packs {
 public:
  explicit Packs(std::string folder);

  // Whether a new checkpoint may rely on it.
  bool has(const Digest& digest) const;
  // Throws Damage.
  std::string get(const Digest& digest);
  // It can be read at once, but is dropped with this object unless `commit` follows.
  Digest put(std::string_view content);
  void commit();

  std::uint64_t size_on_disk() const;
  std::uint64_t stored_size(const Digest& digest) const;
  // Each checkpoint that changes something adds one, and each makes opening slower.
  bool has_many_small_packs() const;
  // Merges those too. Nothing may be asked of this object afterwards.
  void keep_only(const Digests& wanted);

 private:
  struct Pack {
    std::string path;
    std::uint64_t size = 0;
    bool is_damaged = false;
  };

  struct Location {
    std::size_t pack = 0;
    Extent extent;
  };

  void load(std::string path, bool is_damaged);
  void add(const Digest& digest, std::string_view content);
  int opened(std::size_t pack);
  std::vector<bool> packs_worth_rewriting(const Digests& wanted) const;

  std::string folder_;
  std::uint64_t last_number_ = 0;
  std::vector<Pack> packs_;  // the last is the draft, while there is a writer
  DigestMap<Location> locations_;
  std::optional<PackWriter> writer_;
  Descriptor open_file_;
  std::size_t open_pack_ = 0;
};

}  // namespace vaultc::checkpoint
