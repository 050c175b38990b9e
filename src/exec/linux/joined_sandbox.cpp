#include "exec/linux/joined_sandbox.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/json.hpp"
#include "base/text.hpp"
#include "exec/linux/overlays.hpp"
#include "exec/linux/processes.hpp"
#include "exec/linux/session_tree.hpp"
#include "exec/linux/spawn.hpp"
#include "exec/linux/survey.hpp"
#include "exec/linux/user_namespace.hpp"

namespace vaultc::exec {

JoinedSandbox::JoinedSandbox(const recipe::Abilities& abilities, const Entrance& entrance)
    : abilities_{.fresh_proc = entrance.fresh_proc,
                 .nftables = entrance.nftables,
                 .overlays = abilities.overlays,
                 .seccomp = abilities.seccomp,
                 .listener = abilities.listener,
                 .landlock_abi = abilities.landlock_abi},
      entrance_(entrance) {}

JoinedSandbox::~JoinedSandbox() { JoinedSandbox::close(); }

recipe::Machine JoinedSandbox::survey(const plan::Plan&) {
  recipe::Machine machine = survey_machine(abilities_);
  machine.sharing = recipe::Sharing::namespaces;
  return machine;
}

NetworkAccess JoinedSandbox::create(const recipe::Recipe& recipe) {
  recipe_ = &recipe;
  ChannelPair channel = make_channel();
  // Without Landlock, a user namespace of its own is what keeps other commands from looking in.
  const bool needs_user_namespace = !recipe.confinement.ruleset;
  const Ids ids = Ids::own();
  Pipe birth = make_pipe();
  const Descriptor ready_layers = open_ready_layers(recipe);

  // We stay outside, and only a child is born into a process namespace. So a go-between enters the
  // session, and starts the command's process as ours.
  const pid_t go_between = start_until_exec([&] {
    finish_inner_child(channel.inner, [&] {
      if (setns(entrance_.first_process.get(), CLONE_NEWNS | session_namespaces) != 0)
        throw_system_error("enter the session");
      Descriptor layers_lock = mount_layers_in_store(recipe);
      const pid_t child =
          fork_with(CLONE_PARENT | CLONE_NEWNS | (needs_user_namespace ? CLONE_NEWUSER : 0));
      if (child != 0) {
        write_all(birth.write_end.get(), std::to_string(child));
        return;
      }
      channel.outer.close();
      birth.write_end.reset();
      layers_lock.reset();
      limits().join();
      if (needs_user_namespace) map_ids(ids);
      prepare_and_become_command(ready_layers, channel.inner);
    });
  });
  wait_for(go_between);
  birth.write_end.reset();
  constexpr std::size_t longest_id = 16;
  command_.adopt(
      parse_number<pid_t>(read_all(birth.read_end.get(), longest_id).value_or("")).value_or(0));
  channel_ = std::move(channel.outer);
  channel.inner.close();
  mount_namespace_ = await(Inner::ready).take_descriptor(0);
  return {};
}

void JoinedSandbox::prepare_and_become_command(const Descriptor& ready_layers,
                                               const Channel& channel) const {
  const Descriptor own(open("/proc/self/ns/mnt", O_RDONLY | O_CLOEXEC));
  const int identity = own.get();
  channel.send(Inner::ready, {}, {&identity, 1});
  build_root_from_store(*recipe_);
  // By then the keeper knows of us, and would end us if `run` were killed.
  const std::optional<Message> start = channel.receive();
  if (!start) return;
  command_.enter_group();
  const std::vector<int> blocked_signals = start->fields().at("blocked_signals");
  become_command(recipe_->confinement, blocked_signals, ready_layers, channel);
}

void JoinedSandbox::start(const HeldSignals& signals) {
  channel_.send(Inner::start, encode_fields({{"blocked_signals", signals.originally_blocked()}}));
  take_handles(await(Inner::started), *recipe_);
  channel_.close();
}

Message JoinedSandbox::await(Inner wanted) const {
  // The session's other commands can already signal the process, and may have stopped it.
  constexpr int milliseconds_between_looks = 100;
  pollfd waiting{.fd = channel_.descriptor(), .events = POLLIN};
  while (poll(&waiting, 1, milliseconds_between_looks) <= 0 && !is_asked_to_end())
    command_.continue_if_stopped();
  std::optional<Message> message = waiting.revents != 0 ? channel_.receive() : std::nullopt;
  if (!message) throw Error(ErrorCode::session, "the command was ended before it could start");
  if (message->kind<Inner>() != wanted) throw CannotStart(message->fields().at("complaint"));
  return std::move(*message);
}

std::optional<Ending> JoinedSandbox::take_ending() {
  const std::optional<int> status = command_.take_ending();
  if (!status) return std::nullopt;
  if (command_.was_cut_short()) close();
  return Ending{.wait_status = *status};
}

void JoinedSandbox::set_limits(const access::Limits& wanted) {
  limits().hold(wanted, 0, abilities_);
}

Usage JoinedSandbox::usage(std::uint64_t memory_of_interest) const {
  return limits().usage([this](pid_t process) { return is_in(mount_namespace_, "mnt", process); },
                        memory_of_interest);
}

bool JoinedSandbox::has_processes() const {
  if (is_closed_ || !mount_namespace_) return false;
  if (listener_descriptor() < 0) return !processes_in(mount_namespace_, "mnt").empty();
  pollfd users{.fd = listener_descriptor()};
  return poll(&users, 1, 0) == 0;  // it hangs up with the last process that has the filter
}

void JoinedSandbox::close() {
  command_.end();
  if (JoinedSandbox::has_processes()) end_processes_in(mount_namespace_);
  is_closed_ = true;
}

void JoinedSandbox::abandon() {
  command_.abandon();
  is_closed_ = true;
}

}  // namespace vaultc::exec
