#include "exec/common/network.hpp"

#include <sys/resource.h>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "exec/common/preparation.hpp"
#include "host/environment.hpp"
#include "host/process.hpp"
#include "host/terminal.hpp"

namespace vaultc::exec {
namespace {

std::optional<std::string> proxy_variable(const std::string& upper) {
  const std::optional<std::string> value = host::variable(ascii_lower(upper));
  return value ? value : host::variable(upper);
}

gateway::Upstream users_upstream() {
  gateway::Upstream upstream{.exceptions = proxy_variable("NO_PROXY").value_or("")};
  if (const auto url = proxy_variable("HTTPS_PROXY")) upstream.secure = gateway::Proxy::parse(*url);
  if (const auto url = proxy_variable("HTTP_PROXY")) upstream.plain = gateway::Proxy::parse(*url);
  return upstream;
}

}  // namespace

struct Network::Questions {
  bool ask(const access::Endpoint& endpoint, const access::Ruling& ruling) {
    const std::lock_guard lock(mutex);
    const std::optional<host::Terminal> terminal = answered ? host::Terminal::open() : std::nullopt;
    if (!terminal) return false;
    const std::string place =
        ruling.rules.empty() ? "" : " (" + printable(ruling.rules[0]->place()) + ")";
    const bool approved = terminal->confirm(
        format_text("\nvaultc: let this command connect to {}{}?", endpoint.text(), place),
        withdrawal.read_end.get());
    answered(endpoint, approved);
    return approved;
  }

  std::function<void(const access::Endpoint&, bool)> answered;  // unset once the launch is over
  std::mutex mutex;
  Pipe withdrawal = make_pipe();
};

Network::Network(const plan::Plan& plan, const LaunchOptions& options, Resolver resolver)
    : config_{.hosts = plan.hosts, .upstream = users_upstream(), .resolve = std::move(resolver)},
      questions_(std::make_shared<Questions>()) {
  questions_->answered = options.answered;
  config_.ask = [questions = questions_](const access::Endpoint& endpoint,
                                         const access::Ruling& ruling) {
    return questions->ask(endpoint, ruling);
  };
  config_.refused = [&options](const gateway::Refusal& refusal) {
    options.refused({Refusal::Kind::host, refusal.subject, refusal.reason, refusal.remedy});
  };
}

Network::~Network() {
  write_all(questions_->withdrawal.write_end.get(), "x");
  gateway_.reset();
  const std::lock_guard lock(questions_->mutex);
  questions_->answered = nullptr;
}

void Network::start() {
  // The command has been started by now, and keeps the limit that it had.
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 24'000));
  setrlimit(RLIMIT_NOFILE, &files);
  gateway_.emplace(std::move(config_));
}

Network::Resolver getent_resolver(const plan::Plan& plan) {
  const std::optional<std::string> getent = find_helper("getent", plan);
  if (!getent) throw Error("no-getent", "host rules need the system's `getent` to look names up");
  return [program = *getent](const std::string& name) {
    std::vector<access::Address> addresses;
    std::string answer;
    try {
      answer = host::capture(std::vector<std::string>{program, "ahosts", "--", name}).output;
    } catch (const Error&) {
      return addresses;  // the connection fails
    }
    for (const std::string_view line : split(answer, '\n')) {
      const auto address = access::Address::parse(line.substr(0, line.find(' ')));
      if (address && !contains(addresses, *address)) addresses.push_back(*address);
    }
    return addresses;
  };
}

}  // namespace vaultc::exec
