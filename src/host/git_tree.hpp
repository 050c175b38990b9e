#pragma once

// The files of one commit, as Git gives them. Only plumbing is run, which starts no hook or filter.

#include <map>
#include <optional>
#include <string>

#include "base/path.hpp"

namespace vaultc::host {

class GitTree {
 public:
  struct Entry {
    FileKind kind = FileKind::missing;
    std::string object;
    std::string repository;  // whose object it is; a submodule has its own
  };

  using Entries = std::map<std::string, Entry, std::less<>>;

  // `work_tree` is a real path. Throws if Git is missing, or does not know `revision`.
  GitTree(std::string work_tree, const std::string& revision);

  const std::string& work_tree() const { return work_tree_; }
  // Each `path` is absolute, and at or beneath the work tree. No link is followed.
  Entry entry_at(const std::string& path) const;
  const Entries& entries_in(const std::string& folder) const;
  // A file's content, or a link's target. Throws if it is larger than `limit`.
  std::string content_of(const std::string& path, std::size_t limit) const;

 private:
  std::optional<std::string> ask_git(const std::string& repository,
                                     std::initializer_list<std::string> words,
                                     std::size_t limit) const;

  std::string git_;
  std::string work_tree_;
  std::string top_;
  mutable std::map<std::string, Entries> folders_;
};

}  // namespace vaultc::host
