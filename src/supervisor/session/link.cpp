#include "supervisor/session/link.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <chrono>

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "host/files.hpp"
#include "supervisor/host_scopes.hpp"
#include "supervisor/session/allowances.hpp"
#include "supervisor/session/keeper.hpp"
#include "supervisor/session/sockets.hpp"

namespace vaultc::supervisor {
namespace {

constexpr std::chrono::seconds idle_time = std::chrono::minutes(30);
constexpr int seconds_to_wait_for_keeper = 20;
// One that is just ending hangs up, and a fresh one can then be started.
constexpr int attempts_to_join = 3;

exec::Channel connect_or_start(const SetUp& set_up) {
  const std::string socket = socket_of(set_up.session, set_up.home);
  if (exec::Channel channel = connect_to(socket)) return channel;
  const std::string folder(parent_path(socket));
  host::make_folders(folder, 0700);
  const Descriptor lock = host::lock(folder);
  if (exec::Channel channel = connect_to(socket)) return channel;
  forget_allowances(socket);
  return start_keeper(set_up, listen_at(socket));
}

Error session_error(const SessionName& session, std::string_view trouble) {
  return {ErrorCode::session,
          format_text("cannot join the session `{}`: {}", session.name, trouble),
          format_text("end it with `vaultc session end {}`, or use another name",
                      shell_quote(session.name))};
}

SessionName session_in(const exec::Message& welcome) {
  const Json fields = welcome.fields();
  return {.name = fields.at("name"), .workspace = fields.at("workspace")};
}

// A connection that has had its welcome, for each session that answers.
std::vector<std::pair<SessionName, exec::Channel>> reach_sessions(const std::string& home) {
  std::vector<std::pair<SessionName, exec::Channel>> reached;
  for (const std::string& socket : all_session_sockets(home)) {
    exec::Channel channel;
    {
      const Descriptor lock = host::lock(sessions_folder(home));
      channel = connect_to(socket);
      if (!channel) {
        forget_allowances(socket);
        unlink(socket.c_str());
      }
    }
    if (!channel) continue;
    limit_patience(channel, seconds_to_wait_for_keeper);
    const std::optional<exec::Message> welcome = channel.receive();
    if (welcome && welcome->kind<Talk>() == Talk::welcome)
      reached.emplace_back(session_in(*welcome), std::move(channel));
  }
  return reached;
}

}  // namespace

SessionLink::SessionLink(const SessionName& session, const std::string& home,
                         const recipe::Abilities& abilities) {
  const SetUp set_up{
      .session = session, .home = home, .abilities = abilities, .idle_seconds = idle_time.count()};
  std::optional<exec::Message> greeting;
  for (int attempt = 0; !greeting; ++attempt) {
    if (attempt == attempts_to_join) throw session_error(session, "its keeper does not answer");
    channel_ = connect_or_start(set_up);
    limit_patience(channel_, seconds_to_wait_for_keeper);
    greeting = channel_.receive();
  }
  const Json fields = greeting->fields();
  if (greeting->kind<Talk>() != Talk::welcome)
    throw session_error(session, fields.at("complaint").get<std::string>());
  if (fields.at("version") != talk_version)
    throw session_error(session, "another version of vaultc started it");
  if (session_in(*greeting) != session)
    throw session_error(session, "another session has its socket");
  welcome_ = welcome_in(*greeting);
  entrance_ = entrance_in(*greeting);
}

void SessionLink::serve(pid_t agent) const {
  channel_.send(Talk::serve, exec::encode_fields({{"process", agent}}));
}

bool SessionLink::bring_no_command() {
  channel_.send(Talk::no_command);
  if (channel_.send(Talk::catch_up)) await(Talk::catch_up);
  return welcome_.client == 1;
}

void SessionLink::enter(const plan::Plan& plan, std::string command,
                        exec::NetworkAccess own_network, int identity,
                        gateway::InspectorDoor inspector) {
  plan_ = &plan;
  const bool shares_network = entrance().sharing == recipe::Sharing::namespaces;
  may_have_connected_ = !shares_network && needs_own_gateway(plan, own_network);
  const std::span<const std::uint16_t> ports = ports_to_relay(plan);
  Entry entry{.command = std::move(command),
              .hosts = plan.hosts,
              .host_scopes = plan.host_scopes,
              .ports = {ports.begin(), ports.end()},
              .own_network = std::move(own_network),
              .identity = Descriptor(fcntl(identity, F_DUPFD_CLOEXEC, 0)),
              .inspector = std::move(inspector)};
  if (shares_network || may_have_connected_) entry.getent = find_getent(plan);
  is_lost_ = !send_entry(channel_, entry);
  // Otherwise the answer matters only at the first connection.
  if (!ports.empty()) await(Talk::admitted);
  if (is_lost_) throw Error(ErrorCode::session, "the session ended before the command could start");
}

std::optional<Talk> SessionLink::take_message() {
  const std::optional<exec::Message> message = channel_.receive();
  is_lost_ = !message;
  if (!message) return std::nullopt;
  const Talk kind = message->kind<Talk>();
  if (kind == Talk::refused) throw Error(ErrorCode::session, message->fields().at("complaint"));
  if (kind == Talk::admitted)
    ports_ = message->fields().at("ports").get<std::vector<std::uint16_t>>();
  if (kind == Talk::host_refused || kind == Talk::gateway_event || kind == Talk::host_reached)
    events_.push_back(event_in(*message));
  return kind;
}

void SessionLink::await(Talk wanted) {
  while (!is_lost_ && take_message() != wanted) continue;
}

std::vector<plan::Event> SessionLink::take_events() {
  while (!is_lost_ && channel_.is_ready()) take_message();
  return std::exchange(events_, {});
}

void SessionLink::answer(plan::QuestionId question, bool approved) {
  channel_.send(Talk::answer,
                exec::encode_fields({{"question", question}, {"approved", approved}}));
}

// The gateway knows whose a connection is by its socket's mark.
std::optional<plan::Event> SessionLink::answer_connection(const exec::Call& call,
                                                          exec::Listener& listener) {
  if (entrance().sharing == recipe::Sharing::namespaces) {
    if (!ports_) await(Talk::admitted);
    may_have_connected_ = true;
    if (ports_) listener.mark_socket(call, mark_for(call, welcome_.client, *plan_, *ports_));
  } else if (!plan_->host_scopes.empty()) {
    listener.mark_socket(
        call, mark_for(call, lone_launch(plan_->host_scopes), *plan_, plan_->published_ports));
  }
  listener.let_through(call);
  return std::nullopt;
}

void SessionLink::catch_up() {
  if (may_have_connected_ && channel_.send(Talk::catch_up)) await(Talk::catch_up);
}

void SessionLink::finish() {
  catch_up();
  has_finished_ = is_lost_ = true;
}

// Whoever lets go of a command's mount namespace last waits for the kernel to take it apart. We say
// goodbye only now, after the sandbox has gone, so that this is the keeper.
SessionLink::~SessionLink() {
  if (has_finished_) channel_.send(Talk::leave);
}

std::vector<Description> list_sessions(const std::string& home) {
  std::vector<Description> sessions;
  for (const auto& [session, channel] : reach_sessions(home)) {
    channel.send(Talk::describe);
    if (const std::optional<exec::Message> reply = channel.receive())
      sessions.push_back(description_in(*reply));
  }
  std::ranges::sort(sessions, {}, [](const Description& description) {
    return std::tie(description.session.workspace, description.session.name);
  });
  return sessions;
}

bool end_session(const SessionName& session, const std::string& home) {
  bool was_there = false;
  for (const auto& [found, channel] : reach_sessions(home)) {
    if (found != session) continue;
    was_there = true;
    channel.send(Talk::end);
    while (channel.receive()) continue;
    if (!channel.is_ready())
      throw Error(ErrorCode::session,
                  "the session's keeper does not answer, so its processes may still run");
  }
  return was_there;
}

}  // namespace vaultc::supervisor
