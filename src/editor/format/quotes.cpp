#include "editor/format/quotes.hpp"

#include "base/text.hpp"

namespace vaultc::editor {

std::string with_double_quotes(std::string_view literal) {
  if (contains(literal, '"')) return std::string(literal);
  const std::string_view prefix = literal.substr(0, literal.find('\''));
  const std::string_view quoted = literal.substr(prefix.size());
  const std::string quote(quoted.starts_with("'''") ? 3 : 1, '"');
  const std::string_view body = quoted.substr(quote.size(), quoted.size() - 2 * quote.size());
  // What `\'` means in a raw string depends on its quotes, and a field may hold strings of its own.
  if ((contains(prefix, 'r') || contains(prefix, 'f')) && contains(body, '\''))
    return std::string(literal);
  std::string text = std::string(prefix) + quote;
  for (std::size_t at = 0; at < body.size(); ++at) {
    if (body[at] == '\\' && body[++at] != '\'') text += '\\';
    text += body[at];
  }
  return text + quote;
}

}  // namespace vaultc::editor
