#include "support/golden.hpp"

#include <doctest/doctest.h>

#include "base/path.hpp"
#include "host/environment.hpp"
#include "host/files.hpp"

namespace vaultc::testing {

void check_golden(const std::string& name, const std::string& actual) {
  const std::string path = normal_path("tests/golden/" + name, host::current_folder());
  if (host::variable("UPDATE_GOLDEN")) {
    host::make_folders(std::string(parent_path(path)));
    host::replace_file(path, actual);
  }
  INFO("golden file ", path);
  CHECK(actual == host::read_file(path));
}

}  // namespace vaultc::testing
