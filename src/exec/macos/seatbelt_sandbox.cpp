#include "exec/macos/seatbelt_sandbox.hpp"

#include <unistd.h>

#include "exec/common/child.hpp"
#include "gateway/sockets.hpp"
#include "host/environment.hpp"
#include "host/files.hpp"

namespace vaultc::exec {

SeatbeltSandbox::SeatbeltSandbox(std::optional<std::string> sessions_folder)
    : sessions_folder_(std::move(sessions_folder)),
      command_(sessions_folder_ ? Group::its_own : Group::ours) {
  if (!sessions_folder_) own_folder_.emplace();
}

SeatbeltSandbox::~SeatbeltSandbox() { SeatbeltSandbox::close(); }

std::string SeatbeltSandbox::temporary_folder() const {
  return own_folder_ ? own_folder_->path() : sessions_folder_.value();
}

recipe::Machine SeatbeltSandbox::survey(const plan::Plan& plan) {
  recipe::Machine machine{.environment = host::environment()};
  if (plan.hosts.is_closed()) return machine;
  proxy_ = gateway::listen_on(gateway::loopback_v4, 0);
  if (!proxy_) throw_system_error("start the gateway");
  machine.gateway_port = gateway::SocketAddress::local_to(proxy_.get()).port();
  return machine;
}

NetworkAccess SeatbeltSandbox::create(const recipe::Recipe& recipe) {
  recipe_ = &recipe;
  return {.doors = {.proxy = std::move(proxy_)}};
}

void SeatbeltSandbox::start(const HeldSignals& signals) {
  const std::string profile = child_path(profile_folder_.emplace().path(), "profile.sb");
  host::replace_file(profile, recipe_->profile, 0600);
  const recipe::Confinement& confinement = recipe_->confinement;
  std::vector<std::string> words = {SANDBOX_EXEC, "-f", profile, "--"};
  words.insert(words.end(), confinement.command.begin(), confinement.command.end());

  std::signal(SIGCHLD, [](int) {});  // or macOS discards it while it is blocked
  const pid_t child = start_child("start the sandbox", [&] {
    command_.enter_group();
    enter_folder(recipe_->working_folder);
    seal_descriptors();
    block_only(signals.originally_blocked());
    execute(words, confinement.environment);
  });
  command_.adopt(child);
  has_group_ = sessions_folder_.has_value();
  if (has_group_) setpgid(child, child);  // whichever of us comes first
}

std::optional<Ending> SeatbeltSandbox::take_ending() {
  const std::optional<int> status = command_.take_ending();
  if (!status) return std::nullopt;
  profile_folder_.reset();
  if (command_.was_cut_short()) close();
  return Ending{.wait_status = *status};
}

bool SeatbeltSandbox::has_processes() const {
  return has_group_ && kill(-command_.group_id(), 0) == 0;
}

void SeatbeltSandbox::close() {
  if (std::exchange(has_group_, false)) kill(-command_.group_id(), SIGKILL);
  command_.end();
}

void SeatbeltSandbox::abandon() {
  has_group_ = false;
  command_.abandon();
}

}  // namespace vaultc::exec
