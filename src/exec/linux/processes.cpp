#include "exec/linux/processes.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "host/disk.hpp"

namespace vaultc::exec {

std::vector<pid_t> all_processes() {
  std::vector<pid_t> processes;
  host::real_disk().list("/proc", [&](const host::FolderEntry& entry) {
    if (const auto id = parse_number<pid_t>(entry.name)) processes.push_back(*id);
  });
  return processes;
}

std::string process_field(pid_t process, std::string_view name) {
  const std::string status = host::real_disk().read_start(format_text("/proc/{}/status", process));
  for (const std::string_view line : split(status, '\n')) {
    if (line.starts_with(name) && line.substr(name.size()).starts_with(':'))
      return std::string(trim(line.substr(name.size() + 1)));
  }
  return {};
}

std::string innermost_id(pid_t process) {
  const std::string ids = process_field(process, "NSpid");
  return ids.substr(ids.find_last_of(" \t") + 1);
}

std::vector<pid_t> children_of(pid_t parent) {
  std::vector<pid_t> children = all_processes();
  std::erase_if(children, [wanted = std::to_string(parent)](pid_t process) {
    return process_field(process, "PPid") != wanted;
  });
  return children;
}

}  // namespace vaultc::exec
