#pragma once

#include <string>

namespace vaultc::exec {

// A new folder in `$TMPDIR`, else in `/tmp`, removed with this object.
class PrivateFolder {
 public:
  PrivateFolder();
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  ~PrivateFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace vaultc::exec
