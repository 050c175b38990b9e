#pragma once

// The requests and responses of one connection, as bytes in and bytes out. It knows nothing of
// sockets or TLS.
//
// One request is under way at a time: the next is not read until this one has been sent and
// answered in full. So a refusal is always the next thing that the client reads, and a switch to
// WebSocket cannot carry a request along unread. Responses pass unchanged; they are followed only
// to find their ends.

#include "inspector/screening.hpp"

namespace vaultc::inspector {

inline constexpr std::size_t request_head_limit = 64 << 10;
inline constexpr std::size_t response_head_limit = 256 << 10;

class Conversation {
 public:
  struct Outlets {
    gateway::Outlet to_server;
    gateway::Outlet to_client;
    std::function<void(const plan::RequestRefused&)> refused;
  };

  // Of the client's side.
  enum class Stage : std::uint8_t {
    idle,
    head,
    waiting,  // for `send` or `refuse`
    body,
    sent,
    websocket,
    over,  // nothing more passes either way
  };

  // `context` must outlive it.
  Conversation(const Context& context, Outlets outlets)
      : context_(context), outlets_(std::move(outlets)) {}

  void from_client(std::string_view bytes);
  void from_server(std::string_view bytes);

  Stage stage() const { return stage_; }
  // How many requests have been sent.
  std::uint64_t count() const { return count_; }
  // If so, whatever else the client sends would only pile up.
  bool has_unread_input() const { return !unread_.empty(); }
  // If so, only the way that the connection ends tells the client whether it has got everything.
  bool answer_has_no_length() const { return answer_ == Answer::until_closed; }

  // While the stage is `waiting`. There is one secret for each of its credentials.
  const Request& request() const { return request_.value(); }
  void send(std::span<const std::string> secrets);

  // Tells the client why, unless a response has begun, and ends the conversation.
  void refuse(const plan::RequestRefused& refused);
  void end();

 private:
  enum class Answer : std::uint8_t { none_due, head, body, until_closed };

  // Each takes from the start of `bytes`, and gives how much.
  std::size_t take_request_head(std::string_view bytes);
  std::size_t take_request_body(std::string_view bytes);
  std::size_t take_response_head(std::string_view bytes);
  std::size_t take_response_body(std::string_view bytes);
  void begin_response(const gateway::ParsedHead& head);
  void refuse_response();
  void end_response();
  void read_on();

  const Context& context_;
  Outlets outlets_;
  Stage stage_ = Stage::idle;
  std::uint64_t count_ = 0;
  std::string request_head_;  // so far
  std::string unread_;        // what came while a request waited, or was being answered
  std::optional<Request> request_;
  bool awaits_go_ahead_ = false;  // `Expect: 100-continue`

  Answer answer_ = Answer::none_due;
  bool has_answered_ = false;  // in part, at least
  std::string response_head_;
  gateway::Body response_body_;
};

}  // namespace vaultc::inspector
