#include "checkpoint/pack_file.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

#include <cstdio>
#include <limits>
#include <memory>

#include "base/sizes.hpp"
#include "checkpoint/fields.hpp"
#include "checkpoint/file_access.hpp"

namespace vaultc::checkpoint {
namespace {

// A command is waiting, so speed counts for more than size.
constexpr int compression_level = -1;
constexpr std::size_t smallest_worth_compressing = 128;
constexpr std::size_t bytes_in_one_write = 512 * kibibyte;

// A context is costly to make, and holds nothing from one call to the next.
ZSTD_CCtx* compressor() {
  thread_local const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context(
      ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  return context.get();
}

ZSTD_DCtx* decompressor() {
  thread_local const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(
      ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  return context.get();
}

// `content` itself where compressing saves nothing, and otherwise a part of `room`.
std::string_view compress(std::string_view content, std::string& room) {
  if (content.size() < smallest_worth_compressing) return content;
  room.resize(std::max(room.size(), ZSTD_compressBound(content.size())));
  const std::size_t size = ZSTD_compressCCtx(compressor(), room.data(), room.size(), content.data(),
                                             content.size(), compression_level);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  return size < content.size() ? std::string_view(room).substr(0, size) : content;
}

std::string read_part(int pack, const std::string& path, std::uint64_t offset, std::size_t size) {
  std::string bytes;
  if (!read_at(pack, offset, size, bytes)) throw_failure(path, "read");
  return bytes;
}

}  // namespace

void read_index(const std::string& pack, const std::function<void(const Digest&, Extent)>& visit) {
  const Descriptor file(open(pack.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) throw_failure(pack, "read");
  auto end = static_cast<std::uint64_t>(status.st_size);
  end -= std::min<std::uint64_t>(end, sizeof(std::uint64_t));
  const auto size =
      FieldReader(read_part(file.get(), pack, end, sizeof(std::uint64_t))).number<std::uint64_t>();
  if (size > end) throw Damage("a pack is cut short");

  const std::string index = read_part(file.get(), pack, end - size, size);
  std::uint64_t offset = 0;
  for (FieldReader fields = FieldReader::of_sealed(index); !fields.is_at_end();) {
    const Digest digest = fields.digest();
    const Extent extent{.offset = offset,
                        .stored_size = fields.number<std::uint32_t>(),
                        .size = fields.number<std::uint32_t>()};
    offset += extent.stored_size;
    visit(digest, extent);
  }
}

std::string read_piece(int pack, const std::string& path, const Digest& digest, Extent extent) {
  std::string content = read_part(pack, path, extent.offset, extent.stored_size);
  if (extent.stored_size != extent.size) {
    std::string whole(extent.size, '\0');
    const std::size_t size = ZSTD_decompressDCtx(decompressor(), whole.data(), whole.size(),
                                                 content.data(), content.size());
    if (size != whole.size()) throw Damage("stored content cannot be unpacked");
    content = std::move(whole);
  }
  if (digest_of(content) != digest) throw Damage("stored content does not match its checksum");
  return content;
}

PackWriter::PackWriter(std::string draft)
    : draft_(std::move(draft)),
      file_(open(draft_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR)) {
  if (!file_) throw_failure(draft_, "write");
}

PackWriter::~PackWriter() { unlink(draft_.c_str()); }

Extent PackWriter::add(const Digest& digest, std::string_view content) {
  if (content.size() > std::numeric_limits<std::uint32_t>::max())
    throw Error(ErrorCode::limit, "a folder has too many names for a checkpoint");
  const std::string_view stored = compress(content, compressed_);
  const Extent extent{.offset = size_,
                      .stored_size = static_cast<std::uint32_t>(stored.size()),
                      .size = static_cast<std::uint32_t>(content.size())};
  append_digest(index_, digest);
  append_number(index_, extent.stored_size);
  append_number(index_, extent.size);
  size_ += stored.size();
  unwritten_ += stored;
  if (unwritten_.size() >= bytes_in_one_write) flush();
  return extent;
}

void PackWriter::flush() {
  if (unwritten_.empty()) return;
  if (!write_all(file_.get(), unwritten_)) throw_failure(draft_, "write");
  unwritten_.clear();
#ifdef __linux__
  // The disk works while we do, which leaves little for `fsync` to wait for.
  sync_file_range(file_.get(), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

std::uint64_t PackWriter::finish_as(const std::string& path) {
  seal(index_);
  append_number<std::uint64_t>(index_, index_.size());
  flush();
  if (!write_all(file_.get(), index_) || fsync(file_.get()) != 0 ||
      rename(draft_.c_str(), path.c_str()) != 0)
    throw_failure(draft_, "write");
  return size_ + index_.size();
}

}  // namespace vaultc::checkpoint
