#include "inspector/conversation.hpp"

#include "base/text.hpp"

namespace vaultc::inspector {
namespace {

using gateway::MessageKind;

constexpr int go_ahead_status = 100;
constexpr int switching_status = 101;
constexpr int first_final_status = 200;
constexpr int no_content_status = 204;
constexpr int not_modified_status = 304;

std::string_view status_for(plan::RequestRefused::Cause cause) {
  using Cause = plan::RequestRefused::Cause;
  if (cause == Cause::forbidden || cause == Cause::not_approved) return "403 Forbidden";
  return cause == Cause::malformed ? "400 Bad Request" : "502 Bad Gateway";
}

}  // namespace

void Conversation::from_client(std::string_view bytes) {
  while (!bytes.empty()) {
    switch (stage_) {
      case Stage::idle:
      case Stage::head: bytes.remove_prefix(take_request_head(bytes)); break;
      case Stage::body: bytes.remove_prefix(take_request_body(bytes)); break;
      case Stage::waiting:
      case Stage::sent: unread_ += bytes; return;
      case Stage::websocket: return outlets_.to_server(bytes);
      case Stage::over: return;
    }
  }
}

std::size_t Conversation::take_request_head(std::string_view bytes) {
  stage_ = Stage::head;
  has_answered_ = false;
  const std::size_t taken =
      gather_head(MessageKind::request, request_head_, bytes, request_head_limit);
  if (request_head_.size() > request_head_limit) {
    refuse(malformed(context_, "its head is larger than 64 KiB"));
  } else if (request_head_ == gateway::end_of_line) {
    request_head_.clear();  // some clients end a body with one
    stage_ = Stage::idle;
  } else if (is_head_over(MessageKind::request, request_head_)) {
    std::variant<Request, plan::RequestRefused> screened = screen(context_, request_head_);
    request_head_.clear();
    if (Request* request = std::get_if<Request>(&screened)) {
      request_ = std::move(*request);
      stage_ = Stage::waiting;
    } else {
      refuse(std::get<plan::RequestRefused>(screened));
    }
  }
  return taken;
}

void Conversation::send(std::span<const std::string> secrets) {
  Request& request = request_.value();
  outlets_.to_server(head_to_send(context_, request, secrets));
  ++count_;
  stage_ = request.body.is_over() ? Stage::sent : Stage::body;
  awaits_go_ahead_ = stage_ == Stage::body && !request.head.values_of("expect").empty();
  answer_ = Answer::head;
  read_on();
}

std::size_t Conversation::take_request_body(std::string_view bytes) {
  gateway::Body& body = request_.value().body;
  const std::size_t taken = body.take(bytes, outlets_.to_server);
  if (body.is_malformed()) {
    refuse(malformed(context_, "its chunks are malformed"));
  } else if (body.is_over()) {
    stage_ = answer_ == Answer::none_due ? Stage::idle : Stage::sent;
  }
  return taken;
}

void Conversation::from_server(std::string_view bytes) {
  while (!bytes.empty() && stage_ != Stage::over) {
    switch (answer_) {
      case Answer::none_due: stage_ = Stage::over; return;  // its last word before it hangs up
      case Answer::head: bytes.remove_prefix(take_response_head(bytes)); break;
      case Answer::body: bytes.remove_prefix(take_response_body(bytes)); break;
      case Answer::until_closed: return outlets_.to_client(bytes);
    }
  }
}

std::size_t Conversation::take_response_head(std::string_view bytes) {
  const std::size_t taken =
      gather_head(MessageKind::response, response_head_, bytes, response_head_limit);
  const bool is_too_large = response_head_.size() > response_head_limit;
  if (!is_too_large && !is_head_over(MessageKind::response, response_head_)) return taken;
  const std::optional<gateway::ParsedHead> head =
      is_too_large ? std::nullopt : gateway::parse_response_head(response_head_);
  if (!head || (head->status == switching_status && !request().opens_websocket)) {
    refuse_response();
    return taken;
  }
  outlets_.to_client(response_head_);
  response_head_.clear();
  begin_response(*head);
  return taken;
}

void Conversation::begin_response(const gateway::ParsedHead& head) {
  if (head.status == go_ahead_status) awaits_go_ahead_ = false;
  if (head.status < first_final_status && head.status != switching_status) return;
  has_answered_ = true;
  if (head.status == switching_status) {
    stage_ = Stage::websocket;
    answer_ = Answer::until_closed;
    return read_on();
  }
  if (request().head.method == "HEAD" || head.status == no_content_status ||
      head.status == not_modified_status)
    return end_response();
  if (!head.is_chunked && !head.length) {
    answer_ = Answer::until_closed;
    return;
  }
  response_body_ = head.is_chunked ? gateway::Body::in_chunks()
                                   : gateway::Body::of_size(head.length.value_or(0));
  answer_ = Answer::body;
  if (response_body_.is_over()) end_response();
}

std::size_t Conversation::take_response_body(std::string_view bytes) {
  const std::size_t taken = response_body_.take(bytes);
  outlets_.to_client(bytes.substr(0, taken));
  if (response_body_.is_malformed()) refuse_response();
  if (response_body_.is_over()) end_response();
  return taken;
}

void Conversation::refuse_response() {
  refuse({.cause = plan::RequestRefused::Cause::bad_response,
          .host = context_.terms.host,
          .request = shorten(request().text)});
}

void Conversation::end_response() {
  answer_ = Answer::none_due;
  // The body may or may not come now, and the server could take it for a request.
  if (stage_ == Stage::body && awaits_go_ahead_) stage_ = Stage::over;
  if (stage_ != Stage::sent) return;
  stage_ = Stage::idle;
  read_on();
}

void Conversation::read_on() {
  if (!unread_.empty()) from_client(std::exchange(unread_, {}));
}

void Conversation::end() {
  stage_ = Stage::over;
  unread_.clear();
}

void Conversation::refuse(const plan::RequestRefused& refused) {
  if (stage_ == Stage::over) return;
  const bool may_answer = stage_ == Stage::idle || !has_answered_;
  end();
  outlets_.refused(refused);
  if (may_answer)
    outlets_.to_client(gateway::refusing_response(
        status_for(refused.cause),
        printable("refused " + subject_of(refused) + ": " + reason_of(refused))));
}

}  // namespace vaultc::inspector
