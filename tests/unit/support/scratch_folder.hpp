#pragma once

#include <string>
#include <string_view>

namespace vaultc::testing {

// A new, empty folder that is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return path_; }
  std::string operator/(std::string_view name) const;

  // Each makes any missing parents and gives the absolute path.
  std::string write(std::string_view name, std::string_view content = {}) const;
  std::string folder(std::string_view name) const;
  std::string link(std::string_view name, const std::string& target) const;

 private:
  std::string path_;
};

}  // namespace vaultc::testing
