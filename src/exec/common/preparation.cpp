#include "exec/common/preparation.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "host/disk.hpp"
#include "host/environment.hpp"
#include "host/files.hpp"
#include "host/process.hpp"

namespace vaultc::exec {

PrivateFolder::PrivateFolder() : path_(child_path(host::locate("/tmp").path, "vaultc-XXXXXX")) {
  if (mkdtemp(path_.data()) == nullptr) throw_system_error("make a temporary folder");
}

PrivateFolder::~PrivateFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

plan::FidelityReport platform_fidelity(const plan::Plan& plan,
                                       std::vector<plan::FidelityReport> layers) {
  layers.push_back(grade_rules(plan, [](const plan::PlannedRule& rule) {
    return rule.kind == plan::RuleKind::variable
               ? plan::Grade{}
               : plan::Grade{plan::Fidelity::not_enforced, "no layer is there to do it"};
  }));
  return combine(layers);
}

void prepare(const plan::Plan& plan, const plan::FidelityReport& fidelity,
             const LaunchOptions& options) {
  if (const plan::FidelityReport missed = unenforced(fidelity); !missed.empty()) {
    Error error("not-enforced", "this machine cannot enforce every rule, so nothing was run",
                "`vaultc doctor` shows what is missing");
    for (const plan::RuleFidelity& line : missed)
      error.diagnostic().notes.push_back(
          {.message = line.rule->place() + ": " + line.rule->summary + ": " + line.reason});
    throw error;
  }
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    struct stat status {};
    if (fstat(stream, &status) == 0 && S_ISDIR(status.st_mode))
      throw Error("stream",
                  "a standard stream is a folder, which would be a way out of the sandbox");
  }
  options.prepared(plan, fidelity);
  for (const plan::Place& place : plan.places) {
    if (place.backing == plan::Backing::created) host::make_folders(place.path);
  }
}

std::optional<std::string> find_helper(std::string_view name, const plan::Plan& plan) {
  return host::find_program(name, host::system_path, [&](const std::string& path) {
    // Permissions count too, or a grant of `/` would leave no helper at all.
    return plan.files.allowed(path).has(access::Access::write) &&
           (::access(path.c_str(), W_OK) == 0 ||
            ::access(std::string(parent_path(path)).c_str(), W_OK) == 0);
  });
}

std::vector<std::string> command_environment(const plan::Plan& plan,
                                             std::optional<std::uint16_t> proxy_port) {
  std::vector<std::string> entries = plan.variables.filter(host::environment());
  // The user's proxy is out of reach; the gateway uses it instead.
  std::erase_if(entries, [](std::string_view entry) {
    return is_listed("http_proxy https_proxy all_proxy no_proxy",
                     ascii_lower(entry.substr(0, entry.find('='))));
  });
  const std::string temporary = host::variable("TMPDIR").value_or("/tmp");
  const bool keeps_temporary =
      temporary == plan.temporary_folder ||
      (is_absolute(temporary) && is_within(normal_path(temporary, "/"), plan.workspace) &&
       !plan.read_only_rule);
  if (!keeps_temporary) {
    std::erase_if(entries, [](std::string_view entry) { return entry.starts_with("TMPDIR="); });
    entries.push_back("TMPDIR=" + plan.temporary_folder);
  }
  if (!proxy_port) return entries;
  for (const std::string_view name :
       split_words("http_proxy https_proxy all_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY")) {
    entries.push_back(format_text("{}=http://127.0.0.1:{}", name, *proxy_port));
  }
  if (!plan.hosts.may_permit("localhost"))
    entries.insert(entries.end(),
                   {"no_proxy=localhost,127.0.0.1,::1", "NO_PROXY=localhost,127.0.0.1,::1"});
  return entries;
}

void seal_descriptors() {
#ifdef __linux__
  if (close_range(3, ~0U, CLOSE_RANGE_CLOEXEC) == 0) return;
#endif
  const bool listed = host::real_disk().list("/dev/fd", [](const host::FolderEntry& entry) {
    if (const int number = parse_number<int>(entry.name).value_or(0); number > STDERR_FILENO)
      fcntl(number, F_SETFD, FD_CLOEXEC);
  });
  if (!listed) throw_system_error("find the inherited descriptors");
}

void execute(std::span<const std::string> command, std::span<const std::string> environment) {
  std::vector<char*> variables = host::c_strings(environment);
  host::replace_environment(variables.data());
  execvp(command[0].c_str(), host::c_strings(command).data());
  // A folder on PATH that is closed to us must not turn "not found" into "refused".
  const int cause = errno;
  const bool is_missing =
      cause == ENOENT || (!contains(command[0], '/') &&
                          !host::find_program(command[0], host::variable("PATH").value_or("")));
  write_all(STDERR_FILENO, format_text("vaultc: {}: {}\n", printable(command[0]),
                                       is_missing ? "command not found" : std::strerror(cause)));
  _exit(is_missing ? exit_not_found : exit_refused);
}

void finish_child(const std::function<void()>& work) {
  try {
    work();
    _exit(0);
  } catch (const std::exception& error) {
    write_all(STDERR_FILENO, "vaultc: " + printable(error.what()) + "\n");
  }
  _exit(exit_failed);
}

}  // namespace vaultc::exec
