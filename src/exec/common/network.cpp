#include "exec/common/network.hpp"

#include <poll.h>
#include <sys/resource.h>

#include <array>

#include "base/diagnostic.hpp"
#include "exec/common/preparation.hpp"
#include "host/environment.hpp"
#include "host/terminal.hpp"

namespace vaultc::exec {

Network::Network(const plan::Plan& plan, const LaunchOptions& options,
                 const std::optional<std::string>& getent)
    : plan_(plan),
      options_(options),
      config_{.outside = gateway::this_machine(host::environment(), getent)} {}

Network::~Network() {
  if (!gateway_) return;
  write_all(ending_.write_end.get(), "x");
  {
    const std::lock_guard lock(mutex_);
    has_ended_ = true;
  }
  changed_.notify_one();
  if (reporter_.joinable()) reporter_.join();
  if (asker_.joinable()) asker_.join();
  gateway_->dismiss(0);
  gateway_->finish();
  take_events();
}

void Network::take_events() {
  for (const gateway::Event& event : gateway_->take_events()) {
    if (const auto* refused = std::get_if<plan::HostRefused>(&event.what)) {
      options_.refused({.kind = Refusal::Kind::host,
                        .subject = subject_of(*refused),
                        .reason = reason_of(*refused),
                        .remedy = remedy_of(*refused)});
      continue;
    }
    const std::lock_guard lock(mutex_);
    questions_.push_back(std::get<plan::HostQuestion>(event.what));
    if (!asker_.joinable() && !has_ended_) asker_ = std::thread([this] { ask_questions(); });
    changed_.notify_one();
  }
}

void Network::ask_questions() {
  while (true) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return has_ended_ || !questions_.empty(); });
    if (has_ended_) return;
    const plan::HostQuestion question = std::move(questions_.front());
    questions_.pop_front();
    lock.unlock();
    const std::optional<host::Terminal> terminal = host::Terminal::open();
    const bool approved =
        terminal && terminal->confirm("\nvaultc: " + wording_of(question), ending_.read_end.get());
    if (terminal) options_.answered(question.subject, approved);
    gateway_->answer(question.id, approved);
  }
}

void Network::start() {
  // The command has been started by now, and keeps the limit that it had.
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 24'000));
  setrlimit(RLIMIT_NOFILE, &files);
  gateway_ = std::make_unique<gateway::Gateway>(std::move(config_));
  for (gateway::HostPort& held : published_) gateway_->publish(std::move(held));
  gateway_->admit(0, plan_.hosts);
  reporter_ = std::thread([this] {
    std::array<pollfd, 2> waiting = {
        {{gateway_->events_ready(), POLLIN, 0}, {ending_.read_end.get(), POLLIN, 0}}};
    while (waiting[1].revents == 0) {
      poll(waiting.data(), waiting.size(), -1);
      take_events();
    }
  });
}

std::string find_getent(const plan::Plan& plan) {
  const std::optional<std::string> getent = find_helper("getent", plan);
  if (!getent) throw Error("no-getent", "host rules need the system's `getent` to look names up");
  return *getent;
}

}  // namespace vaultc::exec
