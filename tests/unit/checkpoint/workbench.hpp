#pragma once

// A workspace with its store, and a slow, obvious picture of a tree to compare with.

#include <doctest/doctest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <random>
#include <sstream>

#include "base/format.hpp"
#include "checkpoint/history.hpp"
#include "host/remove_tree.hpp"

namespace vaultc::testing {

namespace fs = std::filesystem;

// From each path to its kind, mode and content.
using Picture = std::map<std::string, std::string>;

inline std::string content_of(const fs::path& file) {
  std::ostringstream content;
  content << std::ifstream(file, std::ios::binary).rdbuf();
  return content.str();
}

inline void fill(const fs::path& file, std::string_view content) {
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
}

// It does not compress.
inline std::string noise(std::size_t size, unsigned seed) {
  std::mt19937_64 engine(seed);
  std::vector<std::uint64_t> words(size / sizeof(std::uint64_t) + 1);
  for (std::uint64_t& word : words) word = engine();
  return {reinterpret_cast<const char*>(words.data()), size};
}

inline void add_to_picture(Picture& picture, const fs::path& path, const std::string& name) {
  const fs::file_status status = fs::symlink_status(path);
  if (!fs::exists(status)) return;
  std::string& line = picture[name];
  if (fs::is_symlink(status)) {
    line = "link to " + fs::read_symlink(path).string();
    return;
  }
  line = format_text("kind {} mode {:o} ", static_cast<int>(status.type()),
                     static_cast<int>(status.permissions()));
  const fs::perms needed =
      fs::perms::owner_read | (fs::is_directory(status) ? fs::perms::owner_exec : fs::perms::none);
  const bool is_closed = (status.permissions() & needed) != needed;
  if (is_closed) fs::permissions(path, needed, fs::perm_options::add);
  if (fs::is_regular_file(status)) line += content_of(path);
  if (fs::is_directory(status)) {
    for (const fs::directory_entry& entry : fs::directory_iterator(path))
      add_to_picture(picture, entry.path(), name + "/" + entry.path().filename().string());
  }
  if (is_closed) fs::permissions(path, status.permissions());
}

inline Picture picture_of(const fs::path& folder) {
  Picture picture;
  add_to_picture(picture, folder, ".");
  return picture;
}

// A path at which they differ; empty if there is none.
inline std::string first_difference(const Picture& one, const Picture& other) {
  const auto [left, right] = std::ranges::mismatch(one, other);
  return left != one.end() ? left->first : right != other.end() ? right->first : "";
}

class Workbench {
 public:
  // In memory where that can be had: these tests flush to disk thousands of times.
  Workbench()
      : top_(fs::canonical(access("/dev/shm", W_OK) == 0 ? "/dev/shm" : fs::temp_directory_path()) /
             "vaultc-XXXXXX") {
    REQUIRE(mkdtemp(top_.data()) != nullptr);
    subject = {.workspace = top_ + "/work", .state_folder = top_ + "/state"};
    fs::create_directory(subject.workspace);
    fill(outside() / "file", "outside");
  }
  Workbench(const Workbench&) = delete;
  ~Workbench() { host::remove_tree(top_); }

  fs::path operator/(const std::string& name) const { return fs::path(subject.workspace) / name; }
  fs::path outside() const { return top_ + "/outside"; }
  Picture picture() const { return picture_of(subject.workspace); }

  checkpoint::Id take() const { return checkpoint::take(subject, "in a test").checkpoint.id; }
  checkpoint::Undone undo(std::optional<checkpoint::Id> id = {},
                          std::vector<std::string> paths = {}) const {
    checkpoint::Undone undone = checkpoint::undo(subject, {.id = id, .paths = std::move(paths)});
    for (const checkpoint::Failure& failure : undone.restored.failures)
      FAIL_CHECK((failure.path + ": " + failure.cause));
    return undone;
  }

  std::vector<fs::path> stored_files() const {
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(subject.state_folder)) {
      if (entry.is_regular_file()) files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
  }
  std::uint64_t stored_size() const {
    std::uint64_t size = 0;
    for (const fs::path& file : stored_files()) size += fs::file_size(file);
    return size;
  }

  checkpoint::Subject subject;

 private:
  std::string top_;
};

}  // namespace vaultc::testing
