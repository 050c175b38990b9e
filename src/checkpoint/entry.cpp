#include "checkpoint/entry.hpp"

namespace vaultc::checkpoint {
namespace {

std::uint64_t nanoseconds_in(const timespec& time) {
  constexpr std::uint64_t in_a_second = 1'000'000'000;
  return static_cast<std::uint64_t>(time.tv_sec) * in_a_second +
         static_cast<std::uint64_t>(time.tv_nsec);
}

bool is_one_name(std::string_view name) {
  return !name.empty() && name != "." && name != ".." && name.find('/') == name.npos &&
         name.find('\0') == name.npos;
}

}  // namespace

Stamp stamp_of(const struct stat& status) {
#ifdef __APPLE__
  const timespec& modified = status.st_mtimespec;
  const timespec& changed = status.st_ctimespec;
#else
  const timespec& modified = status.st_mtim;
  const timespec& changed = status.st_ctim;
#endif
  return {.inode = status.st_ino,
          .modified = nanoseconds_in(modified),
          .changed = nanoseconds_in(changed)};
}

void append_entry(std::string& out, const Entry& entry) {
  append_text(out, entry.name);
  append_number(out, static_cast<std::uint8_t>(entry.kind));
  if (!is_held(entry.kind)) return;
  append_number(out, entry.mode);
  append_number(out, entry.user);
  append_number(out, entry.group);
  if (entry.kind == Kind::link) append_text(out, entry.target);
  if (entry.kind == Kind::file || entry.kind == Kind::folder) append_digest(out, entry.content);
  if (entry.kind != Kind::file) return;
  append_number(out, static_cast<std::uint8_t>(entry.form));
  for (const std::uint64_t number :
       {entry.size, entry.stamp.inode, entry.stamp.modified, entry.stamp.changed})
    append_number(out, number);
}

Entry read_entry(FieldReader& fields) {
  Entry entry{.name = std::string(fields.text()),
              .kind = static_cast<Kind>(fields.number<std::uint8_t>())};
  if (!is_one_name(entry.name) || entry.kind > Kind::too_large)
    throw Damage("a folder's listing makes no sense");
  if (!is_held(entry.kind)) return entry;
  entry.mode = fields.number<std::uint16_t>();
  entry.user = fields.number<std::uint32_t>();
  entry.group = fields.number<std::uint32_t>();
  if (entry.kind == Kind::link) entry.target = fields.text();
  if (entry.kind == Kind::file || entry.kind == Kind::folder) entry.content = fields.digest();
  if (entry.kind != Kind::file) return entry;
  entry.form = static_cast<Form>(fields.number<std::uint8_t>());
  for (std::uint64_t* number :
       {&entry.size, &entry.stamp.inode, &entry.stamp.modified, &entry.stamp.changed})
    *number = fields.number<std::uint64_t>();
  return entry;
}

Listing::Listing(std::string bytes) : bytes_(std::move(bytes)), fields_(bytes_) { advance(); }

void Listing::advance() {
  if (fields_.is_at_end()) return current_.reset();
  current_ = read_entry(fields_);
}

const Entry* Listing::seek(std::string_view name) {
  while (current_ && current_->name < name) advance();
  return current_ && current_->name == name ? &*current_ : nullptr;
}

}  // namespace vaultc::checkpoint
