#include "inspector/relay.hpp"

#include "base/text.hpp"

namespace vaultc::inspector {
namespace {

using gateway::Note;
using Cause = plan::RequestRefused::Cause;
using Input = Stream::Input;
using Stage = Conversation::Stage;

constexpr char tls_handshake_record = 0x16;
constexpr int rounds_in_a_turn = 16;

}  // namespace

Relay::Relay(Shared& shared, Descriptor wire, std::function<void(Relay*)> closed)
    : shared_(shared),
      closed_(std::move(closed)),
      wire_(shared.loop, std::move(wire)),
      context_{.stand_ins = shared.stand_ins},
      conversation_(context_,
                    {.to_server =
                         [this](std::string_view bytes) {
                           if (server_) server_->write(bytes);
                         },
                     .to_client = [this](std::string_view bytes) { client_->write(bytes); },
                     .refused = std::bind_front(&Relay::report, this)}) {}

void Relay::guarded(void (Relay::*step)()) {
  const std::shared_ptr<Relay> alive = shared_from_this();
  try {
    if (!is_closed_) (this->*step)();
  } catch (const std::exception&) {
    close();
  }
}

gateway::Task Relay::later(void (Relay::*step)()) {
  return [weak = weak_from_this(), step] {
    if (const std::shared_ptr<Relay> self = weak.lock()) self->guarded(step);
  };
}

void Relay::listen() {
  while (const std::optional<gateway::Words> words = wire_.receive()) obey(*words);
  if (wire_.is_closed()) return close();
  wire_.when_readable(later(&Relay::listen));
  if (client_) turn();
}

void Relay::obey(const gateway::Words& words) {
  switch (gateway::note_of(words)) {
    case Note::client:
      context_.terms = gateway::unpack_terms(words.at(1));
      client_ = std::make_unique<Stream>(shared_.loop, wire_.take_descriptor(), words.at(2));
      break;
    case Note::server:
      server_ = std::make_unique<Stream>(shared_.loop, wire_.take_descriptor());
      has_had_server_ = true;
      has_started_server_ = is_server_verified_ = false;
      break;
    case Note::approved: consent_ = Consent::given; break;
    case Note::declined:
      if (conversation_.stage() == Stage::waiting)
        refuse(
            {.cause = Cause::not_approved, .rule = gateway::cite(*conversation_.request().prompt)});
      break;
    case Note::recorded: awaits_record_ = false; break;
    default: break;
  }
}

void Relay::turn() {
  bool has_progressed = true;
  for (int round = 0; has_progressed && round < rounds_in_a_turn; ++round) {
    has_progressed = open_streams();
    for (const auto step : {&Relay::read_client, &Relay::read_server, &Relay::end_with_server,
                            &Relay::send_request, &Relay::end_with_client}) {
      has_progressed |= (this->*step)();
      if (is_closed_) return;
    }
    if (server_) has_progressed |= server_->flush();
    // Or the command could end, and be forgotten, before its refusal has been heard of.
    if (!awaits_record_) has_progressed |= client_->flush();
    has_moved_ |= has_progressed;
  }
  const gateway::Task again = later(&Relay::turn);
  if (has_progressed) shared_.loop.post(again);
  if (!awaits_record_) client_->await(wants_client_input(), again);
  if (server_) server_->await(has_started_server_ && !client_->has_backlog(), again);
  set_deadline();
}

// The client's first byte says whether this is TLS, and the server is then spoken to alike.
bool Relay::open_streams() {
  const std::string& host = context_.terms.host.host;
  if (!knows_transport_) {
    const std::optional<char> first = client_->first_byte();
    if (!first) return false;
    knows_transport_ = true;
    if (*first == tls_handshake_record) {
      context_.transport = Transport::tls;
      client_->start_tls(shared_.tls.towards_client(host));
    }
  }
  if (!server_ || is_server_verified_) return false;
  if (!std::exchange(has_started_server_, true) && context_.transport == Transport::tls)
    server_->start_tls(shared_.tls.towards_server(host));
  is_server_verified_ = server_->is_ready();
  return is_server_verified_;
}

bool Relay::wants_client_input() const {
  return !conversation_.has_unread_input() && !(server_ && server_->has_backlog());
}

bool Relay::read_client() {
  if (!knows_transport_ || !client_->is_ready() || !wants_client_input()) return false;
  const std::string_view bytes = client_->read(shared_.room);
  conversation_.from_client(bytes);
  return !bytes.empty();
}

bool Relay::read_server() {
  if (!server_ || !is_server_verified_ || client_->has_backlog()) return false;
  const std::string_view bytes = server_->read(shared_.room);
  // Some say 408 before they hang up on a connection that was idle.
  if (conversation_.stage() != Stage::waiting) conversation_.from_server(bytes);
  return !bytes.empty();
}

bool Relay::is_approved(const Request& request) {
  if (request.prompt && consent_ == Consent::not_asked) {
    consent_ = Consent::asked;
    const plan::HostQuestion question{.subject = context_.terms.host,
                                      .rule = gateway::cite(*request.prompt),
                                      .request = request.text};
    wire_.send(message(Note::question, {gateway::pack(question)}));
  }
  return !request.prompt || consent_ == Consent::given;
}

bool Relay::is_server_ready() {
  if (!has_had_server_) return false;
  if (!server_ && !std::exchange(has_dialled_again_, true)) wire_.send(message(Note::dial_again));
  if (!server_ || is_server_verified_) return server_ != nullptr;
  if (server_->input() != Input::open)
    refuse({.cause = Cause::unverified,
            .detail = server_->fault().empty() ? "it hung up" : server_->fault()});
  return false;
}

bool Relay::send_request() {
  if (conversation_.stage() != Stage::waiting) return false;
  const Request& request = conversation_.request();
  if (!is_approved(request) || awaits_secret_ || !is_server_ready())
    return conversation_.stage() == Stage::over;

  std::vector<std::string> secrets;
  for (const access::CredentialEntry* credential : request.credentials) {
    const Secret* secret =
        shared_.secrets.find(credential->rule->id.number, [weak = weak_from_this()] {
          const std::shared_ptr<Relay> self = weak.lock();
          if (!self) return;
          self->awaits_secret_ = false;
          self->guarded(&Relay::turn);
        });
    awaits_secret_ = secret == nullptr;
    if (awaits_secret_) {
      has_dialled_again_ = false;  // the server may tire of this wait too
      return false;
    }
    if (secret->text.empty()) {
      refuse({.cause = Cause::no_credential,
              .rule = gateway::cite(*credential->rule),
              .detail = secret->fault});
      return true;
    }
    secrets.push_back(secret->text);
  }
  for (const access::CredentialEntry* credential : request.credentials) {
    if (contains(used_, credential)) continue;
    used_.push_back(credential);
    const plan::CredentialUsed used{.host = context_.terms.host,
                                    .request = shorten(request.text),
                                    .variable = credential->variable,
                                    .rule = gateway::cite(*credential->rule)};
    wire_.send(message(Note::use, {gateway::pack(used)}));
  }
  consent_ = Consent::not_asked;
  has_dialled_again_ = false;
  conversation_.send(secrets);
  return true;
}

bool Relay::end_with_server() {
  if (is_closing_) return false;
  const Stage stage = conversation_.stage();
  if (stage == Stage::over) {
    begin_closing(true);
    return true;
  }
  // One that was never verified is reported when there is a request to refuse.
  if (!server_ || !is_server_verified_ || server_->input() == Input::open) return false;
  if ((stage == Stage::waiting || stage == Stage::head) && !has_dialled_again_) {
    server_.reset();  // a person, or a source, took longer than the server would wait
  } else if (server_->input() == Input::broken && conversation_.answer_has_no_length()) {
    if (client_->has_backlog()) return false;
    client_->reset();  // many clients take TLS that is merely cut short for a good end
    close();
  } else {
    begin_closing(server_->input() == Input::ended);
  }
  return true;
}

bool Relay::end_with_client() {
  const Input input = client_->input();
  if (input == Input::open && !client_->is_deaf()) return false;
  if (!is_closing_ && client_->found_no_common_protocol()) {
    report(malformed(context_,
                     "its client does not offer HTTP/1.1, which is all that the gateway speaks"));
    begin_closing(false);
    return true;
  }
  const Stage stage = conversation_.stage();
  const bool is_due_an_answer =
      stage == Stage::waiting || stage == Stage::sent || stage == Stage::websocket;
  if (is_closing_ || stage == Stage::over) {
    if (is_closing_ && !awaits_record_ && !client_->has_backlog()) close();
  } else if (input == Input::broken || client_->is_deaf() || stage == Stage::body) {
    close();
  } else if (!is_due_an_answer) {
    begin_closing(true);  // the last answer may not have gone yet
    return true;
  } else if (stage != Stage::waiting && !conversation_.has_unread_input() && server_) {
    server_->end_output(input == Input::ended);
    server_->flush();
    if (!server_->has_backlog()) say_all_is_sent();
  }
  return false;
}

void Relay::refuse(plan::RequestRefused refused) {
  refused.host = context_.terms.host;
  if (conversation_.stage() == Stage::waiting)
    refused.request = shorten(conversation_.request().text);
  conversation_.refuse(refused);
}

void Relay::report(const plan::RequestRefused& refused) {
  awaits_record_ = true;
  wire_.send(message(Note::refusal, {gateway::pack(refused)}));
}

void Relay::say_all_is_sent() {
  if (!std::exchange(has_sent_all_, true)) wire_.send(message(Note::all_sent));
}

// Closing with input unread would reset the connection, and might lose the last response. So the
// client is heard out.
void Relay::begin_closing(bool in_good_order) {
  is_closing_ = true;
  part_from_server();
  conversation_.end();
  client_->end_output(in_good_order);
  say_all_is_sent();
}

void Relay::part_from_server() {
  const std::unique_ptr<Stream> server = std::move(server_);
  if (!server) return;
  if (conversation_.stage() == Stage::body) return server->reset();
  server->end_output(conversation_.stage() == Stage::idle);
  server->flush();
}

void Relay::close() {
  if (std::exchange(is_closed_, true)) return;
  part_from_server();
  closed_(this);
}

Relay::Wait Relay::what_is_awaited() const {
  if (is_closing_) return client_->has_backlog() ? Wait::nothing : Wait::closing;
  switch (conversation_.stage()) {
    case Stage::idle: return conversation_.count() == 0 ? Wait::client_to_begin : Wait::nothing;
    case Stage::head: return Wait::head;
    case Stage::waiting:
      return server_ && !is_server_verified_ ? Wait::server_to_begin : Wait::nothing;
    case Stage::body: return Wait::body;
    default: return Wait::nothing;
  }
}

void Relay::set_deadline() {
  const std::pair awaited(what_is_awaited(), conversation_.count());
  if (std::exchange(awaited_, awaited) == awaited) return;
  const Patience& patience = shared_.patience;
  has_moved_ = false;
  deadline_ = awaited.first == Wait::nothing
                  ? nullptr
                  : shared_.loop.after(awaited.first == Wait::head      ? patience.head
                                       : awaited.first == Wait::body    ? patience.body
                                       : awaited.first == Wait::closing ? patience.closing
                                                                        : patience.opening,
                                       later(&Relay::time_out));
}

void Relay::time_out() {
  switch (std::exchange(awaited_, {}).first) {
    case Wait::server_to_begin:
      refuse({.cause = Cause::unverified, .detail = "it did not answer"});
      break;
    case Wait::body:
      if (has_moved_ || (server_ && server_->has_backlog())) break;
      [[fallthrough]];
    case Wait::head: refuse(malformed(context_, "it was never finished")); break;
    default: return close();
  }
  turn();
}

}  // namespace vaultc::inspector
