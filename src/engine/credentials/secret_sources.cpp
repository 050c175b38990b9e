// A source's command runs with all of the user's rights, and a confined command chooses when. So
// nothing that a confined command can have written may have a say in it: not its folder, not its
// program, and no folder on its PATH.

#include "engine/credentials/secret_sources.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "base/format.hpp"
#include "base/text.hpp"
#include "compile/file_table.hpp"
#include "host/environment.hpp"
#include "host/files.hpp"
#include "host/process.hpp"
#include "load/loader.hpp"

namespace vaultc::engine {
namespace {

constexpr int seconds_for_a_source = 60;  // a password manager may ask for a fingerprint
constexpr int status_when_killed = 128 + SIGKILL;
constexpr std::size_t source_file_size_limit = 1 << 20;  // with the white space around the secret

[[noreturn]] void fail_to_read(const std::string& why) { throw Error(ErrorCode::file, why); }

// Whether any command under the policy could write a path, whatever `when` it matches and whatever
// a person approves.
class WritablePaths {
 public:
  WritablePaths(const plan::Plan& plan, policy::Policy policy,
                const compile::ProjectContext& context)
      : context_(context), widest_(plan) {
    std::erase_if(policy.paths, [](const policy::PathRule& rule) {
      return rule.when && rule.decision == access::Decision::forbidden;
    });
    const policy::Conditions all(policy.conditions.size(), policy::Fit::all);
    widest_.files =
        compile::file_table(policy, load::base_profile(), context, {.conditions = all}).files;
  }

  // By a link on the way, too.
  bool has(const std::string& path) const {
    const host::Resolved found = host::resolve(*context_.disk, path);
    return has_real(found.path) || std::ranges::any_of(found.links, [&](const std::string& link) {
             return has_real(link);
           });
  }

 private:
  bool has_real(const std::string& path) const {
    const access::Ruling ruling = widest_.files.decide(path, access::Access::write);
    if (ruling.decision != access::Decision::forbidden) return !plan::is_private(widest_, path);
    // If it is only not granted, another policy may let commands write the workspace.
    return ruling.rules.empty() && context_.workspace_is_writable &&
           is_within(path, context_.workspace);
  }

  const compile::ProjectContext& context_;
  plan::Plan widest_;
};

std::string from_variable(const std::string& name, const compile::ProjectContext& context) {
  const std::optional<std::string> value = context.variable ? context.variable(name) : std::nullopt;
  if (!value) fail_to_read(name + " is not set");
  return *value;
}

// Where it was when the Plan hid it.
std::string from_file(const access::SecretSource& source, const plan::Plan& plan) {
  const std::string& written = source.words.at(0);
  const access::PathEntry* real = nullptr;
  for (const access::PathEntry& entry : plan.files.entries()) {
    if (entry.rule->id != source.hidden_by) continue;
    if (entry.links == access::Links::replaceable)
      fail_to_read(written + " is reached through a link that a command could have made");
    if (entry.links == access::Links::none && real == nullptr) real = &entry;
  }
  if (real == nullptr || host::real_disk().status(real->pattern.root).kind != FileKind::file)
    fail_to_read("there is no file " + written);
  return host::read_file_without_links(real->pattern.root, source_file_size_limit);
}

std::string from_command(std::vector<std::string> command, const WritablePaths& writable,
                         const compile::ProjectContext& context) {
  const std::string name = command.at(0);
  if (writable.has("/")) fail_to_read("there is no folder that commands cannot write to run it in");
  for (std::string& word : command) {
    if (word.starts_with("~/")) word.replace(0, 1, context.home);
    if (is_absolute(word) && writable.has(word))
      fail_to_read(format_text("a command could have written {}", word));
  }
  std::vector<std::string> folders;
  const std::string users_path = host::variable("PATH").value_or(std::string(host::system_path));
  for (const std::string_view folder : split(users_path, ':')) {
    if (is_absolute(folder) && !writable.has(std::string(folder))) folders.emplace_back(folder);
  }
  const std::string search_path = join(folders, ":");
  if (!is_absolute(command[0])) {
    const std::optional<std::string> program = host::find_program(
        name, search_path, [&](const std::string& path) { return writable.has(path); });
    if (!program)
      fail_to_read(format_text("`{}` is in no folder on PATH that commands cannot write", name));
    command[0] = *program;
  }
  // An empty PATH would mean the working folder.
  if (chdir("/") != 0 || setenv("PWD", "/", 1) != 0 ||
      setenv("PATH", folders.empty() ? "/" : search_path.c_str(), 1) != 0)
    throw_system_error("prepare to run " + name);
  host::Captured result =
      host::capture(command, {.patience = std::chrono::seconds(seconds_for_a_source)});
  if (result.status == status_when_killed)
    fail_to_read(format_text("`{}` was killed, as a source is after {} seconds", name,
                             seconds_for_a_source));
  if (result.status != 0) fail_to_read(format_text("`{}` exited with {}", name, result.status));
  return std::move(result.output);
}

// It goes into a header, and so must be one line.
std::string as_secret(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  // As Windows PowerShell's `>` writes it.
  if (text.starts_with("\xFF\xFE")) fail_to_read("it is in UTF-16; save it as UTF-8");
  text = trim(text);
  if (text.empty()) fail_to_read("it is empty");
  if (text.size() > secret_size_limit) fail_to_read("it is longer than 16 KiB");
  if (std::ranges::any_of(text, [](unsigned char c) { return c < ' ' || c == '\x7F'; }))
    fail_to_read("it has several lines, or a control character");
  return std::string(text);
}

}  // namespace

std::string read_secret(const access::SecretSource& source, const plan::Plan& plan,
                        const policy::Policy& policy, const compile::ProjectContext& context) {
  using Kind = access::SecretSource::Kind;
  if (source.kind == Kind::variable) return as_secret(from_variable(source.words.at(0), context));
  if (source.kind == Kind::file) return as_secret(from_file(source, plan));
  return as_secret(from_command(source.words, WritablePaths(plan, policy, context), context));
}

}  // namespace vaultc::engine
