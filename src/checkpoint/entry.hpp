#pragma once

// What a checkpoint knows of one name. A folder's content is its entries, sorted by name and
// stored like any other content, so a folder in which nothing changed is not stored again.

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "checkpoint/fields.hpp"

namespace vaultc::checkpoint {

// The numbers are stored.
enum class Kind : std::uint8_t {
  file = 0,
  folder = 1,
  link = 2,
  pipe = 3,
  // The rest is noted but not held, so restoring neither brings it back nor removes it.
  rebuilt = 4,     // a folder that a tool makes again
  special = 5,     // a socket, a device, or vaultc's own state
  unreadable = 6,  // another user's, or nested too deep
  too_large = 7,
};

constexpr bool is_held(Kind kind) { return kind <= Kind::pipe; }

// How a file's content lies in the store.
enum class Form : std::uint8_t {
  whole = 0,
  pieces = 1,  // the content is a list of their digests
  clone = 2,   // a reflink
};

// While this is the same, a file is not read again. No program can set `changed` back.
struct Stamp {
  std::uint64_t inode = 0;
  std::uint64_t modified = 0;
  std::uint64_t changed = 0;  // 0 if a further write might not have moved it

  bool operator==(const Stamp&) const = default;
};

Stamp stamp_of(const struct stat& status);

struct Entry {
  std::string name;
  Kind kind = Kind::file;
  Form form = Form::whole;
  std::uint16_t mode = 0;
  std::uint32_t user = 0;
  std::uint32_t group = 0;
  std::uint64_t size = 0;  // of a file
  Stamp stamp;             // of a file
  Digest content;          // of a file or a folder
  std::string target;      // of a link
};

void append_entry(std::string& out, const Entry& entry);
Entry read_entry(FieldReader& fields);

// A folder's entries, one at a time, since it may have very many.
class Listing {
 public:
  explicit Listing(std::string bytes = {});
  Listing(const Listing&) = delete;

  const std::string& bytes() const { return bytes_; }
  // Null at the end.
  const Entry* current() const { return current_ ? &*current_ : nullptr; }
  void advance();
  // Null if it has none. Names must be asked for in order.
  const Entry* seek(std::string_view name);

 private:
  std::string bytes_;
  FieldReader fields_;
  std::optional<Entry> current_;
};

}  // namespace vaultc::checkpoint
