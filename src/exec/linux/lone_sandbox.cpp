#include "exec/linux/lone_sandbox.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "base/json.hpp"
#include "base/text.hpp"
#include "exec/common/child.hpp"
#include "exec/common/helpers.hpp"
#include "exec/linux/doors.hpp"
#include "exec/linux/init.hpp"
#include "exec/linux/overlays.hpp"
#include "exec/linux/processes.hpp"
#include "exec/linux/spawn.hpp"
#include "exec/linux/staged_root.hpp"
#include "exec/linux/survey.hpp"
#include "exec/linux/user_namespace.hpp"
#include "host/process.hpp"

namespace vaultc::exec {
namespace {

// This process still has our memory and our own view of the machine.
[[noreturn]] void become_bubblewrap(const recipe::Recipe& recipe, const Channel& channel,
                                    const Channel& socket_channel) {
  // Opened first: the mounts below may hide this program.
  const Descriptor own_program(open("/proc/self/exe", O_PATH | O_CLOEXEC));
  const Descriptor libraries(open(recipe.library_folder.c_str(), O_PATH | O_CLOEXEC));
  std::vector<int> inherited = {own_program.get(), channel.descriptor(),
                                socket_channel.descriptor(),
                                libraries ? libraries.get() : own_program.get()};
  for (const recipe::PrivateFile& file : recipe.private_files)
    inherited.push_back(file_in_memory(file.content).release());

  // bubblewrap drops the rights to set up a network before it starts anything of ours.
  const bool has_gateway = recipe.network != recipe::Network::closed;
  // With a new user namespace, the kernel lets no mount of ours spread back to the host.
  const bool has_own_mounts = recipe.stages_mounts || !recipe.layers.empty();
  if (has_gateway || has_own_mounts)
    enter_new_namespaces((has_gateway ? CLONE_NEWNET : 0) | (has_own_mounts ? CLONE_NEWNS : 0));
  if (has_gateway) open_doors(recipe.network, recipe.redirects, channel);
  if (has_gateway && recipe.marks_sockets) pass_marks_on(recipe.network);
  mount_layers_for_bubblewrap(recipe);
  if (recipe.stages_mounts) stage_root(recipe.mounts);

  seal_descriptors();
  renumber_descriptors(inherited, recipe::own_program_descriptor);
  // The command's variables go only to the command: they could steer bubblewrap's loader.
  execve(recipe.bubblewrap[0].c_str(), host::c_strings(recipe.bubblewrap).data(),
         host::c_strings({}).data());
  throw_system_error("start " + recipe.bubblewrap[0]);
}

// When bubblewrap is killed, the first process of its sandbox falls to us. Just after the fork,
// that process would wait for bubblewrap for ever.
void end_orphaned_sandbox() {
  for (const pid_t child : children_of(getpid())) {
    if (innermost_id(child) != "1") continue;
    kill(child, SIGKILL);
    wait_for(child);
  }
}

}  // namespace

LoneSandbox::LoneSandbox(const recipe::Abilities& abilities,
                         std::optional<std::string> sessions_folder)
    : abilities_(abilities), sessions_folder_(std::move(sessions_folder)) {
  if (!abilities.mounts && !abilities.uses_landlock()) {
    throw Error(ErrorCode::no_sandbox,
                "neither bubblewrap nor Landlock works here, so files cannot be confined",
                "`vaultc doctor` shows what is missing");
  }
  if (!abilities.mounts && !sessions_folder_) own_folder_.emplace();
}

// Waiting last lets the kernel take the sandbox apart while our own work goes on.
LoneSandbox::~LoneSandbox() {
  LoneSandbox::close();
  drop_handles();
  reap_child();
}

std::string LoneSandbox::temporary_folder() const {
  if (abilities_.mounts) return "/tmp";
  return own_folder_ ? own_folder_->path() : sessions_folder_.value();
}

recipe::Machine LoneSandbox::survey(const plan::Plan& plan) {
  recipe::Machine machine = survey_machine(abilities_);
  if (sessions_folder_) {
    machine.sharing = recipe::Sharing::temporary_folder;
    machine.shared_temporary_folder = *sessions_folder_;
  }
  if (!abilities_.mounts) return machine;
  const std::optional<std::string> program = find_helper("bwrap", plan);
  if (!program) throw CannotStart("bubblewrap is only where a command could have written it");
  machine.bubblewrap = *program;
  return machine;
}

NetworkAccess LoneSandbox::create(const recipe::Recipe& recipe) {
  recipe_ = &recipe;
  ChannelPair channel = make_channel();
  ChannelPair sockets = make_channel();
  Pipe complaints = make_pipe();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  if (abilities_.mounts) {
    child_ = start_until_exec([&] {
      dup2(complaints.write_end.get(), STDERR_FILENO);
      // It stays for as long as anything that the command left, and must not keep a reader of the
      // output waiting. It needs a terminal, to give that a name in `/dev`.
      if (isatty(STDOUT_FILENO) == 0) dup2(complaints.write_end.get(), STDOUT_FILENO);
      limits().join();
      become_bubblewrap(recipe, channel.inner, sockets.inner);
    });
  } else if ((child_ = fork_with(0)) == 0) {
    channel.outer.close();
    sockets.outer.close();
    finish_child([&] {
      limits().join();
      enter_folder(recipe.working_folder);
      run_init(channel.inner, sockets.inner);
    });
  }
  channel_ = std::move(channel.outer);
  complaints_ = std::move(complaints.read_end);
  channel.inner.close();
  complaints.write_end.reset();

  NetworkAccess access;
  if (recipe.network != recipe::Network::closed) access.doors = doors_in(await(Inner::doors));
  if (abilities_.mounts) access.sockets = std::move(sockets.outer);
  return access;
}

void LoneSandbox::start(const HeldSignals& signals) {
  // While bubblewrap is still at work.
  const std::string instructions =
      encode_instructions({.confinement = recipe_->confinement,
                           .blocked_signals = signals.originally_blocked(),
                           .keeps_leftovers = sessions_folder_.has_value()});
  await(Inner::ready);
  const Descriptor ready = open_ready_layers(*recipe_);
  const std::array descriptors = {STDOUT_FILENO, STDERR_FILENO, ready.get()};
  channel_.send(Inner::start, instructions, std::span(descriptors).first(ready ? 3 : 2));
  has_processes_ = true;
  take_handles(await(Inner::started), *recipe_);
}

Message LoneSandbox::await(Inner wanted) {
  constexpr int milliseconds_between_looks = 100;
  pollfd waiting{.fd = channel_.descriptor(), .events = POLLIN};
  while (poll(&waiting, 1, milliseconds_between_looks) <= 0) {
    siginfo_t ending{};
    waitid(P_PID, child_, &ending, WEXITED | WNOHANG | WNOWAIT);
    if (ending.si_pid != 0) reap_child();
  }
  std::optional<Message> message = channel_.receive();
  if (message && message->kind<Inner>() == wanted) return std::move(*message);
  close();
  reap_child();
  if (message && message->kind<Inner>() == Inner::failed)
    throw CannotStart(message->fields().at("complaint"));
  constexpr std::size_t longest_complaint = 1 << 16;
  const std::string complaint = read_all(complaints_.get(), longest_complaint).value_or("");
  throw CannotStart(complaint.empty() ? "its first process was ended"
                                      : std::string(trim(complaint)));
}

std::optional<Ending> LoneSandbox::take_ending() {
  while (channel_ && channel_.is_ready()) {
    const std::optional<Message> message = channel_.receive();
    if (!message) {
      close();
      break;
    }
    const Json fields = message->fields();
    if (message->kind<Inner>() == Inner::failed)
      throw Error(ErrorCode::sandbox, fields.at("complaint"));
    if (message->kind<Inner>() == Inner::stopped) {
      const bool is_suspended = is_suspension(fields.at("signal"), is_in_foreground(),
                                              std::exchange(was_told_to_stop_, false));
      if (is_suspended) stop_with(SIGTSTP, getpid());
      channel_.send(Inner::resume, encode_fields({{"continues", is_suspended}}));
      continue;
    }
    has_ended_ = true;
    has_processes_ = fields.at("has_processes");
    return Ending{.wait_status = fields.at("wait_status"),
                  .ended_with_it = fields.at("ended_with_it")};
  }
  if (channel_ || std::exchange(has_ended_, true)) return std::nullopt;
  // `init` has gone without a word, and took the command with it.
  reap_child();
  return Ending{.wait_status = WIFSIGNALED(child_status_) ? child_status_ : SIGKILL};
}

// The command is in our process group, so the terminal and the shell's `fg` reach it by themselves.
void LoneSandbox::pass_on(Signal signal) {
  was_told_to_stop_ |= signal.number == SIGTSTP;
  if (!signal.is_from_terminal && signal.number != SIGCONT)
    channel_.send(Inner::signal, encode_fields({{"signal", signal.number}}));
}

void LoneSandbox::set_limits(const access::Limits& wanted) {
  limits().hold(wanted, own_processes(), abilities_);
}

Usage LoneSandbox::usage(std::uint64_t memory_of_interest) const {
  if (child_ == 0) return {};
  return limits().usage(descendants_of(child_, own_processes()), memory_of_interest,
                        root_descriptor(), recipe_->mounts);
}

void LoneSandbox::close() {
  // Seeing this, `init` ends every process and then itself.
  if (channel_) shutdown(channel_.descriptor(), SHUT_WR);
  while (has_processes_ && channel_.receive()) continue;
  has_processes_ = false;
  channel_.close();
}

void LoneSandbox::reap_child() {
  if (child_ == 0) return;
  child_status_ = wait_for(std::exchange(child_, 0));
  if (abilities_.mounts && WIFSIGNALED(child_status_)) end_orphaned_sandbox();
}

void LoneSandbox::abandon() {
  channel_.close();
  has_processes_ = false;
  child_ = 0;
}

std::unique_ptr<Sandbox> lone_sandbox(const recipe::Abilities& abilities) {
  return std::make_unique<LoneSandbox>(abilities, std::nullopt);
}

}  // namespace vaultc::exec
