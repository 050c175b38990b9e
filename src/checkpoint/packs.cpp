#include "checkpoint/packs.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "base/format.hpp"
#include "base/path.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "checkpoint/fields.hpp"
#include "checkpoint/file_access.hpp"

namespace vaultc::checkpoint {
namespace {

constexpr std::string_view pack_draft_name = "draft";
constexpr const char* damage_mark = ".damaged";
constexpr std::uint64_t small_pack_size = 4 * mebibyte;
constexpr std::ptrdiff_t most_small_packs = 64;

}  // namespace

Packs::Packs(std::string folder) : folder_(std::move(folder)) {
  unlink(child_path(folder_, pack_draft_name).c_str());  // of a writer that was killed
  const std::vector<std::string> names = names_in(folder_);
  for (const std::string& name : names) {
    const auto number = parse_number<std::uint64_t>(name.substr(0, name.find('.')));
    last_number_ = std::max(last_number_, number.value_or(0));
    if (number && !contains(name, '.'))
      load(child_path(folder_, name), std::ranges::binary_search(names, name + damage_mark));
  }
}

void Packs::load(std::string path, bool is_damaged) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) throw_failure(path, "read");
  const std::size_t index = packs_.size();
  Pack& pack = packs_.emplace_back(Pack{.path = std::move(path),
                                        .size = static_cast<std::uint64_t>(status.st_size),
                                        .is_damaged = is_damaged});
  try {
    read_index(pack.path, [&](const Digest& digest, Extent extent) {
      // Of two copies, the later was made because the earlier was in doubt.
      const Location location{.pack = index, .extent = extent};
      const auto [found, is_new] = locations_.try_emplace(digest, location);
      if (!is_new && (!is_damaged || packs_[found.pack].is_damaged)) found = location;
    });
  } catch (const Damage&) {
    pack.is_damaged = true;
  }
}

bool Packs::has(const Digest& digest) const {
  const Location* found = locations_.find(digest);
  return found != nullptr && !packs_[found->pack].is_damaged;
}

int Packs::opened(std::size_t pack) {
  if (writer_ && pack + 1 == packs_.size()) writer_->flush();
  if (!open_file_ || open_pack_ != pack)
    open_file_.reset(open(packs_[pack].path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!open_file_) throw_failure(packs_[pack].path, "read");
  open_pack_ = pack;
  return open_file_.get();
}

std::string Packs::get(const Digest& digest) {
  const Location* found = locations_.find(digest);
  if (found == nullptr) throw Damage("stored content is missing");
  const auto [index, extent] = *found;
  Pack& pack = packs_[index];
  try {
    return read_piece(opened(index), pack.path, digest, extent);
  } catch (const Damage&) {
    pack.is_damaged = true;
    const std::string mark = pack.path + damage_mark;
    const Descriptor made(open(mark.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
    throw;
  }
}

Digest Packs::put(std::string_view content) {
  const Digest digest = digest_of(content);
  if (!has(digest)) add(digest, content);
  return digest;
}

void Packs::add(const Digest& digest, std::string_view content) {
  if (!writer_) {
    const std::string draft = child_path(folder_, pack_draft_name);
    writer_.emplace(draft);
    packs_.push_back({.path = draft});
  }
  const Location location{.pack = packs_.size() - 1, .extent = writer_->add(digest, content)};
  locations_.try_emplace(digest, location).first = location;
}

void Packs::commit() {
  if (!writer_) return;
  const std::string path = format_text("{}/{:010}", folder_, ++last_number_);
  packs_.back() = {.path = path, .size = writer_->finish_as(path)};
  writer_.reset();
  sync_folder(folder_);
}

std::uint64_t Packs::size_on_disk() const {
  std::uint64_t total = 0;
  for (const Pack& pack : packs_) total += pack.size;
  return total;
}

std::uint64_t Packs::stored_size(const Digest& digest) const {
  constexpr std::uint64_t in_the_index = digest_size + 2 * sizeof(std::uint32_t);
  const Location* found = locations_.find(digest);
  return found == nullptr ? 0 : found->extent.stored_size + in_the_index;
}

bool Packs::has_many_small_packs() const {
  const auto is_small = [](const Pack& pack) { return pack.size < small_pack_size; };
  return std::ranges::count_if(packs_, is_small) > most_small_packs;
}

// A large pack is copied only to free a tenth of it.
std::vector<bool> Packs::packs_worth_rewriting(const Digests& wanted) const {
  std::vector<std::uint64_t> used(packs_.size());
  for (const auto& [digest, location] : locations_) {
    if (wanted.contains(digest)) used[location.pack] += stored_size(digest);
  }
  std::vector<bool> chosen(packs_.size());
  for (std::size_t at = 0; at < packs_.size(); ++at) {
    const Pack& pack = packs_[at];
    chosen[at] = pack.is_damaged || pack.size < small_pack_size || used[at] < pack.size / 10 * 9;
  }
  return chosen;
}

void Packs::keep_only(const Digests& wanted) {
  commit();
  const std::vector<bool> is_rewritten = packs_worth_rewriting(wanted);
  std::vector<bool> is_emptied = is_rewritten;
  std::vector<std::pair<Location, Digest>> moved;
  for (const auto& [digest, location] : locations_) {
    if (!is_rewritten[location.pack] || !wanted.contains(digest)) continue;
    moved.emplace_back(location, digest);
    is_emptied[location.pack] = false;
  }
  const auto remove_each = [&](const std::vector<bool>& chosen) {
    for (std::size_t at = 0; at < chosen.size(); ++at) {
      if (!chosen[at]) continue;
      unlink(packs_[at].path.c_str());
      unlink((packs_[at].path + damage_mark).c_str());
    }
  };
  remove_each(is_emptied);  // first, since the copy needs room

  std::ranges::sort(moved, {}, [](const auto& piece) {
    return std::pair(piece.first.pack, piece.first.extent.offset);
  });
  for (const auto& [location, digest] : moved) {
    try {
      add(digest, get(digest));
    } catch (const Damage&) {
      continue;  // it is lost already
    }
  }
  commit();
  remove_each(is_rewritten);
}

}  // namespace vaultc::checkpoint
