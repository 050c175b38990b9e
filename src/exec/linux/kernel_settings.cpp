#include "exec/linux/kernel_settings.hpp"

#include <fcntl.h>
#include "base/descriptor.hpp"
#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "host/disk.hpp"

namespace vaultc::exec {

std::string read_setting(const std::string& path) {
  return std::string(trim(host::real_disk().read_start(path)));
}

bool try_write_setting(const std::string& path, std::string_view value) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  return file && write_all(file.get(), value);
}

void write_setting(const std::string& path, std::string_view value) {
  if (!try_write_setting(path, value)) throw_system_error("write " + path);
}

}  // namespace vaultc::exec
