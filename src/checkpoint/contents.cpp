#include "checkpoint/contents.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/path.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "checkpoint/file_access.hpp"
#include "host/files.hpp"

namespace vaultc::checkpoint {
namespace {

constexpr std::uint64_t piece_size = mebibyte;
// Below this, a file of its own in the store costs more than the bytes do.
constexpr std::uint64_t smallest_clone = 128 * kibibyte;

std::string made_folder(const std::string& store, std::string_view name) {
  std::string folder = child_path(store, name);
  host::make_folders(folder, S_IRWXU);
  return folder;
}

// A whole piece of zeros becomes a hole, so that a sparse file takes no more room than it did.
bool write_piece(int file, std::string_view piece) {
  if (piece.size() < piece_size || piece.find_first_not_of('\0') != piece.npos)
    return write_all(file, piece);
  const off_t end = lseek(file, static_cast<off_t>(piece.size()), SEEK_CUR);
  return end >= 0 && ftruncate(file, end) == 0;
}

}  // namespace

Contents::Contents(const std::string& store)
    : packs_(made_folder(store, "packs")), clones_(made_folder(store, "clones")) {}

bool Contents::put_file(int file, Entry& entry, const ByteCounter& count) {
  if (const auto clone = entry.size >= smallest_clone ? clones_.put(file) : std::nullopt) {
    entry.form = Form::clone;
    entry.content = clone->digest;
    entry.size = clone->size;
    count(entry.size);
    return true;
  }
  entry.form = entry.size > piece_size ? Form::pieces : Form::whole;
  std::string digests;
  std::uint64_t offset = 0;
  do {
    if (!read_at(file, offset, std::min(piece_size, entry.size - offset), piece_)) return false;
    entry.content = packs_.put(piece_);
    if (entry.form == Form::pieces) append_digest(digests, entry.content);
    offset += piece_.size();
    count(piece_.size());
  } while (offset < entry.size && piece_.size() == piece_size);
  entry.size = offset;
  if (entry.form == Form::pieces) entry.content = packs_.put(digests);
  return true;
}

std::vector<Digest> Contents::pieces_of(const Entry& entry) {
  if (entry.form == Form::whole) return {entry.content};
  const std::string digests = packs_.get(entry.content);
  std::vector<Digest> pieces;
  for (FieldReader fields(digests); !fields.is_at_end();) pieces.push_back(fields.digest());
  return pieces;
}

bool Contents::has_file(const Entry& entry) {
  if (entry.form == Form::clone) return clones_.has(entry.content);
  const auto is_there = [&](const Digest& digest) { return packs_.has(digest); };
  try {
    return is_there(entry.content) &&
           (entry.form == Form::whole || std::ranges::all_of(pieces_of(entry), is_there));
  } catch (const Damage&) {
    return false;
  }
}

void Contents::verify_file(const Entry& entry) {
  if (entry.form == Form::clone) return clones_.verify(entry.content);
  for (const Digest& piece : pieces_of(entry)) packs_.get(piece);
}

bool Contents::write_file(const Entry& entry, int file) {
  if (entry.form == Form::clone) return copy_clone(entry, file);
  return std::ranges::all_of(
      pieces_of(entry), [&](const Digest& piece) { return write_piece(file, packs_.get(piece)); });
}

bool Contents::copy_clone(const Entry& entry, int file) {
  const Descriptor clone = clones_.open(entry.content);
  if (clone_file(clone.get(), file)) return true;
  for (std::uint64_t offset = 0; offset < entry.size; offset += piece_size) {
    if (!read_at(clone.get(), offset, piece_size, piece_) || !write_piece(file, piece_))
      return false;
  }
  return true;
}

std::string Contents::read_file(const Entry& entry) {
  std::string text;
  if (entry.form == Form::clone) {
    if (!read_at(clones_.open(entry.content).get(), 0, entry.size, text))
      throw Damage("stored content cannot be read");
    return text;
  }
  for (const Digest& piece : pieces_of(entry)) text += packs_.get(piece);
  return text;
}

std::optional<Entry> Contents::find(std::span<const Root> roots, std::string_view path) {
  const auto root =
      std::ranges::find_if(roots, [&](const Root& each) { return is_within(path, each.path); });
  if (root == roots.end()) return std::nullopt;
  std::optional<Entry> found = root->entry;
  for (const std::string_view name : split(path.substr(root->path.size()), '/')) {
    if (name.empty()) continue;
    if (!found || found->kind != Kind::folder) return std::nullopt;
    Listing listing(packs_.get(found->content));
    const Entry* inner = listing.seek(name);
    if (inner == nullptr) return std::nullopt;
    found = *inner;
  }
  return found;
}

bool Contents::holds(std::span<const Root> roots, std::string_view path) {
  try {
    const std::optional<Entry> found = find(roots, path);
    return found && is_held(found->kind);
  } catch (const Damage&) {
    return false;
  }
}

void Contents::commit() {
  clones_.commit();
  packs_.commit();
}

}  // namespace vaultc::checkpoint
