// The last steps of a Connection whose requests must be read: it gives both sockets to the
// inspector, and stays to carry its questions and refusals. `inspection.hpp` has the whole story.

#include <sys/socket.h>
#include <array>
#include "base/diagnostic.hpp"
#include "gateway/connection.hpp"
#include "gateway/sockets.hpp"
#include "host/descriptor_passing.hpp"

namespace vaultc::gateway {
namespace {

constexpr std::chrono::milliseconds pause_at_full_door(10);

}  // namespace

void Connection::hand_over() {
  // Nothing that is inspected lets the server speak first.
  if (!received_.empty()) return abandon();
  if (inspector_) return give_server_away();

  std::pair<Descriptor, Descriptor> ends;
  try {
    ends = host::make_socket_pair();
  } catch (const Error&) {
    return fail_uninspected("there are too many connections");
  }
  if (host::send_with(owner_->inspector_door(), "!", std::array{ends.second.get()}, MSG_DONTWAIT) <
      0) {
    if (!would_block()) return fail_uninspected("vault-gateway has ended");
    deadline_ = exchange_.loop.after(pause_at_full_door,
                                     [self = shared_from_this()] { self->hand_over(); });
    return;
  }
  write_all(client_.get(), success_reply(request_.protocol));
  const std::optional<PlainRequest>& plain = request_.plain;
  const std::string head = plain ? plain->head.rewritten(plain->path, plain->authority) : "";
  inspector_ = std::make_unique<Wire>(exchange_.loop, std::move(ends.first));
  inspector_->send(message(Note::client, {pack(Terms::under(owner_->hosts(), request_.endpoint)),
                                          head + request_.early_data}),
                   client_.get());
  client_ = {};
  give_server_away();
  attend_to_inspector();
}

void Connection::give_server_away() {
  inspector_->send(message(Note::server), server_.get());
  server_ = {};
  is_dialling_again_ = false;
}

void Connection::fail_uninspected(const std::string& why) {
  const Terms terms = Terms::under(owner_->hosts(), request_.endpoint);
  const plan::RequestRefused refused{.cause = plan::RequestRefused::Cause::not_inspected,
                                     .host = terms.host,
                                     .rule = cite(*terms.first_rule()),
                                     .detail = why};
  owner_->report(refused);
  route_ = {.failure = Failure::not_allowed, .reason = reason_of(refused)};
  fail();
}

void Connection::attend_to_inspector() {
  try {
    while (const std::optional<Words> words = inspector_ ? inspector_->receive() : std::nullopt)
      obey_inspector(*words);
  } catch (const std::exception&) {
    return abandon();  // one inspector's nonsense must not close the network for other commands
  }
  if (!inspector_ || inspector_->is_closed()) return abandon();
  inspector_->when_readable([self = shared_from_this()] { self->attend_to_inspector(); });
}

void Connection::obey_inspector(const Words& words) {
  switch (note_of(words)) {
    case Note::question:
      return owner_->consent(
          std::get<plan::HostQuestion>(unpack_event(words.at(1))),
          [weak = weak_from_this()](bool approved) {
            const std::shared_ptr<Connection> self = weak.lock();
            if (self && self->inspector_)
              self->inspector_->send(message(approved ? Note::approved : Note::declined));
          });
    case Note::refusal:
      owner_->report(std::get<plan::RequestRefused>(unpack_event(words.at(1))));
      return inspector_->send(message(Note::recorded));
    case Note::use:
      return owner_->report(std::get<plan::CredentialUsed>(unpack_event(words.at(1))));
    case Note::dial_again:
      if (!std::exchange(is_dialling_again_, true)) admit();
      return;
    case Note::all_sent: return stop_sending();
    default: return abandon();
  }
}

}  // namespace vaultc::gateway
