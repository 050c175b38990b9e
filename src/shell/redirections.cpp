#include <utility>

#include "base/text.hpp"
#include "shell/parser.hpp"

namespace vaultc::shell {
namespace {

// `written` is a whole word, as it stands in the script.
std::optional<InTmpdir> as_path_in_tmpdir(std::string_view written) {
  constexpr std::string_view with_fallback = "${TMPDIR:-/tmp}";
  if (written.starts_with('"')) written.remove_prefix(1);
  for (const std::string_view start : {with_fallback, {"${TMPDIR}"}, {"$TMPDIR"}}) {
    if (!written.starts_with(start)) continue;
    std::string rest(written.substr(start.size()));
    std::erase(rest, '"');
    const auto is_plain = [](char c) {
      return is_name_character(c) || contains(std::string_view("/.-+"), c);
    };
    if (!rest.starts_with('/') || !std::ranges::all_of(rest, is_plain)) break;
    return InTmpdir{.rest = std::move(rest), .falls_back_to_tmp = start == with_fallback};
  }
  return std::nullopt;
}

}  // namespace

bool Parser::redirection(Node& node) {
  // This is asked before every word.
  const char first = peek();
  if (first != '<' && first != '>' && first != '&' && first != '{' && !is_digit(first))
    return false;
  const std::size_t start = at_;
  std::string descriptor;
  while (is_digit(peek())) descriptor += text_[at_++];
  // In `{NAME}>FILE` Bash picks the descriptor, and keeps its number in the variable.
  std::string variable;
  if (descriptor.empty() && take("{")) {
    variable = take_name();
    if (variable.empty() || !take("}")) {
      at_ = start;
      return false;
    }
    descriptor = "{" + variable + "}";
  }
  const bool is_input = descriptor.empty() || descriptor == "0";
  constexpr std::string_view signs[] = {"<<<", "<<", "<>", "<&",  "<", ">>",
                                        ">|",  ">&", ">",  "&>>", "&>"};
  const auto* found =
      looking_at("<(") || looking_at(">(") || (peek() == '&' && !descriptor.empty())
          ? std::end(signs)
          : std::ranges::find_if(signs, [&](std::string_view sign) { return take(sign); });
  if (found == std::end(signs)) {
    at_ = start;
    return false;
  }
  const std::string_view sign = *found;
  if (descriptor.size() > 1) require_bash(descriptor + std::string(sign));
  if (!variable.empty()) {
    add_command(node).command = {
        .text = since(start),
        .assignments = {
            {.name = variable, .value = Word::unknown(Word::Kind::one), .is_number = true}}};
  }
  if (is_input && sign[0] == '<') node.command.input.reset();
  if (sign == "<<") {
    note_here_document(node, is_input);
    return true;
  }
  skip_blanks();
  if (sign == "<<<") {
    Word text = one_word(node);
    if (is_input) node.command.input = std::make_shared<const Word>(std::move(text));
    return true;
  }
  const bool is_pipe = looking_at("<(") || looking_at(">(");
  const std::size_t target_start = at_;
  for (Word& target : words(node)) {
    const bool is_descriptor =
        target.is_known() && target.text.find_first_not_of("0123456789-") == std::string::npos;
    if (is_pipe || (sign.ends_with('&') && is_descriptor)) continue;
    // Bash expands the word after `>&` a second time.
    if (sign == ">&" &&
        (!target.is_known() || target.text.find_first_of("$`") != std::string::npos))
      doubt(start, "is expanded twice");
    if (sign[0] != '<' && target.text.starts_with('!'))
      doubt(start, "has `>!`, which shells read in different ways");
    // A file opened as an output stream is written through `/dev/stdout`.
    const bool writes = contains(sign, '>') || descriptor == "1" || descriptor == "2";
    node.command.redirections.push_back({.target = std::move(target),
                                         .reads = sign[0] == '<',
                                         .writes = writes,
                                         .in_tmpdir = as_path_in_tmpdir(since(target_start))});
  }
  // In dash `a &>f b` runs `b`.
  skip_blanks();
  if (sign[0] == '&' && at_word() && !is_digit(peek()))
    throw Refusal{"has words after `&>`, which shells read in different ways"};
  return true;
}

void Parser::note_here_document(Node& node, bool is_input) {
  HereDocument document{.strips_tabs = take("-"), .owner = &node, .is_input = is_input};
  skip_blanks();
  const std::size_t start = at_;
  const Pieces delimiter = pieces(node);
  const std::string written = replace_all(since(start), "\\\n", "");
  if (written.find_first_of("$`~(\n") != std::string::npos)
    throw Refusal{"has an unusual here-document delimiter"};
  document.expands = written.find_first_of("'\"\\") == std::string::npos;
  document.delimiter = assemble(delimiter, false).text;
  here_documents_.push_back(std::move(document));
}

void Parser::read_here_documents() {
  for (const HereDocument& document : std::exchange(here_documents_, {})) {
    std::string& body = setting_.script.texts_.emplace_back();
    for (bool continued = false; at_ < text_.size();) {
      std::string_view line = text_.substr(at_, text_.find('\n', at_) - at_);
      at_ = std::min(at_ + line.size() + 1, text_.size());
      if (document.strips_tabs)
        line.remove_prefix(std::min(line.find_first_not_of('\t'), line.size()));
      if (!continued && line == document.delimiter) break;
      // Shells disagree on whether these end the document, and so on what runs next.
      const bool closes_substitution =
          open_substitutions_ > 0 && line.starts_with(document.delimiter) && contains(line, ')');
      const std::size_t backslashes = line.size() - (line.find_last_not_of('\\') + 1);
      const bool continues = document.expands && backslashes % 2 == 1;
      if (closes_substitution || (continued && line == document.delimiter) ||
          (continues && document.delimiter.starts_with(line.substr(0, line.size() - 1)))) {
        throw Refusal{"has a here-document whose end is unclear"};
      }
      continued = continues;
      body.append(line) += '\n';
    }
    Pieces content;
    if (document.expands) {
      Parser(setting_, body, depth_).double_quoted(*document.owner, content, '\0');
    } else {
      content.push_back({Piece::Kind::quoted, body});
    }
    if (document.is_input)
      document.owner->command.input = std::make_shared<const Word>(assemble(content, false));
  }
}

}  // namespace vaultc::shell
