#include "parser/full_parser.hpp"

namespace vaultc::parser {

FullParser::FullParser(const Source& source) : source_(source), parser_(source) {
  read_gap(parser_.position());
}

bool FullParser::next() {
  statements_ = parser_.next();
  if (statements_.empty()) return false;
  for (const Node& node : parser_.tree()) {
    if (node.token.kind == lexer::Kind::End) continue;
    read_gap(node.token.begin);
    read_ = node.token.end;
  }
  read_gap(parser_.position());
  return true;
}

void FullParser::read_gap(std::uint32_t end) {
  const std::string_view text = source_.text();
  for (; read_ < end; ++read_) {
    if (text[read_] != '#') continue;
    const std::string_view line = text.substr(read_, text.find('\n', read_) - read_);
    const auto size = static_cast<std::uint32_t>(line.find_last_not_of(" \t\f\r") + 1);
    comments_.push_back({&source_, read_, read_ + size});
    read_ += size - 1;
  }
}

}  // namespace vaultc::parser
