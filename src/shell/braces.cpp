#include "shell/braces.hpp"

#include <optional>

#include "base/text.hpp"

namespace vaultc::shell {
namespace {

constexpr std::size_t expansion_limit = 64;
constexpr std::size_t expanded_length_limit = 512;

bool is_plain(const Piece& piece, std::string_view text) {
  return piece.kind == Piece::Kind::plain && piece.text == text;
}

// The positions of the first group's `{`, its commas and its `}`. Each plain piece is one
// character.
std::vector<std::size_t> first_group(const Pieces& pieces) {
  for (std::size_t open = 0; open < pieces.size(); ++open) {
    if (!is_plain(pieces[open], "{")) continue;
    std::vector<std::size_t> marks = {open};
    int depth = 0;
    for (std::size_t at = open; at < pieces.size(); ++at) {
      depth += int{is_plain(pieces[at], "{")} - int{is_plain(pieces[at], "}")};
      if (depth == 0 || (depth == 1 && is_plain(pieces[at], ","))) marks.push_back(at);
      if (depth == 0) break;
    }
    if (depth == 0 && marks.size() > 2) return marks;
  }
  return {};
}

// False if the result is not certain.
bool expand_into(std::vector<Word>& words, const Pieces& pieces, std::size_t& budget) {
  if (budget-- == 0) return false;
  const std::vector<std::size_t> marks = first_group(pieces);
  if (marks.empty()) {
    if (!pieces.empty()) words.push_back(assemble(pieces, true));
    return pieces.empty() || !is_plain(pieces[0], "~");
  }
  const auto at = [&](std::size_t index) {
    return pieces.begin() + static_cast<std::ptrdiff_t>(index);
  };
  for (std::size_t mark = 1; mark < marks.size(); ++mark) {
    Pieces choice(pieces.begin(), at(marks.front()));
    choice.insert(choice.end(), at(marks[mark - 1] + 1), at(marks[mark]));
    choice.insert(choice.end(), at(marks.back() + 1), pieces.end());
    if (!expand_into(words, choice, budget)) return false;
  }
  return true;
}

std::string plain_text(const Pieces& pieces) {
  std::string text;
  for (const Piece& piece : pieces) {
    if (piece.kind == Piece::Kind::plain) text += piece.text;
  }
  return text;
}

std::string variables_in(const Pieces& pieces) {
  std::string names;
  for (const Piece& piece : pieces) {
    const bool is_open =
        piece.kind >= Piece::Kind::unknown
            ? piece.variable.empty()
            : piece.text.find_first_of(piece.kind == Piece::Kind::plain ? "]*?" : "]") !=
                  std::string::npos;
    if (is_open || piece.text.starts_with("-v") || piece.text == "-") return {};
    if (!piece.variable.empty()) names += piece.variable + " ";
  }
  return names;
}

}  // namespace

void add_text(Pieces& pieces, Piece::Kind kind, std::string_view text) {
  if (pieces.empty() || pieces.back().kind != kind) pieces.push_back({kind});
  pieces.back().text += text;
}

Word assemble(const Pieces& pieces, bool splits) {
  Word word;
  bool in_class = false;
  for (const Piece& piece : pieces) {
    const auto any_words = [&] {
      const bool splits_elsewhere =
          std::ranges::count(pieces, Piece::Kind::split, &Piece::kind) > 0;
      const std::string start =
          word.text +
          (word.is_known() ? piece.text.substr(0, piece.text.find_first_of("*?[")) : "");
      return Word{.kind = Word::Kind::any,
                  .text = in_class ? start.substr(0, start.find('[')) : start,
                  .variables = variables_in(pieces),
                  .is_glob = !splits_elsewhere};
    };
    if (splits && piece.kind == Piece::Kind::split) return any_words();
    if (splits && piece.kind == Piece::Kind::plain) {
      for (const char c : piece.text) {
        if (c == '*' || c == '?' || (c == ']' && in_class)) return any_words();
        in_class = in_class || c == '[';
      }
    }
    if (piece.kind >= Piece::Kind::unknown) {
      word.kind = Word::Kind::one;
      word.suffix.clear();
    }
    (word.is_known() ? word.text : word.suffix) += piece.text;
  }
  if (!word.is_known()) word.variables = variables_in(pieces);
  return word;
}

std::vector<Word> expand_braces(const Pieces& pieces) {
  const auto opens = [](const Piece& piece) {
    return piece.kind == Piece::Kind::plain && contains(piece.text, '{');
  };
  if (std::ranges::none_of(pieces, opens)) return {assemble(pieces, true)};
  const std::string plain = plain_text(pieces);
  const bool has_range =
      plain.find("..", plain.find('{')) < plain.rfind('}') && contains(plain, '}');
  if (!has_range && !contains(plain, ',')) return {assemble(pieces, true)};

  Pieces characters;
  std::size_t length = 0;
  for (const Piece& piece : pieces) {
    if ((length += piece.text.size() + 1) > expanded_length_limit)
      return {Word::unknown(Word::Kind::any)};
    if (piece.kind != Piece::Kind::plain) {
      characters.push_back(piece);
      continue;
    }
    for (const char c : piece.text) characters.push_back({Piece::Kind::plain, {c}});
  }
  // Bash pairs a `}` that comes before any comma differently.
  const bool is_ambiguous = plain.find('}', plain.find('{')) < plain.find(',', plain.find('{'));
  std::vector<Word> words;
  std::size_t budget = expansion_limit;
  if (has_range || is_ambiguous || !expand_into(words, characters, budget))
    return {Word::unknown(Word::Kind::any)};
  return words;
}

bool is_counting_range(std::string_view written) {
  return written.find_first_not_of("{}.0123456789") == std::string_view::npos;
}

}  // namespace vaultc::shell
