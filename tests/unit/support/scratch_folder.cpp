#include "support/scratch_folder.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "base/diagnostic.hpp"
#include "base/path.hpp"
#include "host/files.hpp"

namespace vaultc::testing {

ScratchFolder::ScratchFolder()
    : path_(std::filesystem::canonical(std::filesystem::temp_directory_path()) / "vaultc-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw_system_error("make a scratch folder");
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string ScratchFolder::operator/(std::string_view name) const {
  return normal_path(name, path_);
}

std::string ScratchFolder::write(std::string_view name, std::string_view content) const {
  std::string file = *this / name;
  folder(parent_path(file));
  host::replace_file(file, content);
  return file;
}

std::string ScratchFolder::folder(std::string_view name) const {
  std::string made = *this / name;
  host::make_folders(made);
  return made;
}

std::string ScratchFolder::link(std::string_view name, const std::string& target) const {
  std::string made = *this / name;
  folder(parent_path(made));
  std::filesystem::create_symlink(target, made);
  return made;
}

}  // namespace vaultc::testing
