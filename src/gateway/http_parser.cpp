#include "gateway/http_parser.hpp"

#include <utility>  // Boost 1.74 forgets it

// Beast asserts on a last chunk that arrives in pieces, although it then reads it rightly.
#define BOOST_DISABLE_ASSERTS
#include <boost/beast/http/basic_parser.hpp>
#include <limits>

namespace vaultc::gateway {
namespace {

namespace beast = boost::beast;

// Keeps what Beast finds.
template <bool is_request>
struct Collector : beast::http::basic_parser<is_request> {
  using Error = beast::error_code;
  using Text = beast::string_view;

  // The callers have limits of their own.
  Collector() {
    this->header_limit(std::numeric_limits<std::uint32_t>::max());
    this->body_limit(std::numeric_limits<std::uint64_t>::max());
  }

  std::size_t offer(std::string_view bytes, Error& error) {
    return this->put(boost::asio::const_buffer(bytes.data(), bytes.size()), error);
  }

  void on_request_impl(beast::http::verb, Text method, Text target, int version, Error&) override {
    head.method.assign(method.data(), method.size());
    head.target.assign(target.data(), target.size());
    head.is_old_version = version == old_version;
  }
  void on_response_impl(int status, Text, int version, Error&) override {
    head.status = status;
    head.is_old_version = version == old_version;
  }
  void on_field_impl(beast::http::field, Text name, Text value, Error&) override {
    head.fields.push_back(
        {.name = {name.data(), name.size()}, .value = {value.data(), value.size()}});
  }
  // Newer versions of Beast call this for trailers, which are dropped; older ones lack it.
  void on_trailer_field_impl(beast::http::field, Text, Text, Error&) {}
  void on_header_impl(Error&) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>&, Error&) override {}
  std::size_t on_body_impl(Text body, Error&) override { return body.size(); }
  void on_chunk_header_impl(std::uint64_t size, Text, Error&) override { left_of_chunk = size; }
  std::size_t on_chunk_body_impl(std::uint64_t, Text body, Error&) override {
    data = {body.data(), body.size()};
    left_of_chunk -= body.size();
    return body.size();
  }
  void on_finish_impl(Error&) override {}

  static constexpr int old_version = 10;
  ParsedHead head;
  std::string_view data;
  std::uint64_t left_of_chunk = 0;
};

template <bool is_request>
std::optional<ParsedHead> collect_head(std::string_view text) {
  Collector<is_request> parser;
  beast::error_code error;
  if (parser.offer(text, error) != text.size() || error || !parser.is_header_done())
    return std::nullopt;
  parser.head.is_chunked = parser.chunked();
  if (const auto length = parser.content_length()) parser.head.length = *length;
  return std::move(parser.head);
}

}  // namespace

std::optional<ParsedHead> parse_head(MessageKind kind, std::string_view text) {
  return kind == MessageKind::request ? collect_head<true>(text) : collect_head<false>(text);
}

struct ChunkParser::State : Collector<true> {};

// Beast reads chunks only after a head that announces them.
ChunkParser::ChunkParser() : state_(std::make_unique<State>()) {
  beast::error_code error;
  state_->offer("PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n", error);
}

ChunkParser::ChunkParser(ChunkParser&&) noexcept = default;
ChunkParser& ChunkParser::operator=(ChunkParser&&) noexcept = default;
ChunkParser::~ChunkParser() = default;

ChunkParser::Step ChunkParser::take(std::string_view bytes) {
  beast::error_code error;
  const std::size_t consumed = state_->offer(bytes, error);
  return {.consumed = consumed,
          .data = std::exchange(state_->data, {}),
          .is_malformed = error && error != beast::http::error::need_more};
}

bool ChunkParser::is_inside_chunk() const { return state_->left_of_chunk > 0; }
bool ChunkParser::is_done() const { return state_->is_done(); }

}  // namespace vaultc::gateway
