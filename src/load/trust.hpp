#pragma once

// The trust store: for each repository, a copy of the policy that the user accepted.
// Each record is one file, replaced atomically, so concurrent users need no lock.

#include <optional>
#include <string>

#include "load/storage.hpp"

namespace vaultc::load {

struct AcceptedCopy {
  std::string accepted_in;    // the work tree where `vaultc trust` ran
  Snapshot snapshot;          // with what lay in that work tree moved to the one that asked
  bool is_version_1 = false;  // which knew files, but no links or folders
};

// `path`, moved from one work tree to the same place in another if it lies inside.
std::string moved_path(const std::string& path, const std::string& from, const std::string& to);

// One project's record, which all the work trees of its repository share.
class TrustRecord {
 public:
  TrustRecord(std::string project, std::string home);

  bool exists() const;
  // As the store is inside a sandbox.
  bool is_closed() const;
  // Nothing if the project was never trusted. Throws for a record that cannot be read.
  std::optional<AcceptedCopy> read() const;
  void write(const Snapshot& snapshot) const;
  // Rewrites the record that `read` found, in today's version.
  void upgrade(const AcceptedCopy& copy) const;
  // False if there was no record.
  bool remove() const;

 private:
  std::string path_for(const std::string& owner) const;
  const std::string& recorded_owner() const;
  void save(const std::string& owner, const std::string& work_tree, const Snapshot& snapshot) const;

  std::string project_;
  std::string home_;
  std::string repository_;
};

}  // namespace vaultc::load
