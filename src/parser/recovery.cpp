// The parser stops at its first error, and is fast because it need not do more. So recovery is not
// in the parser. After an error, a copy of the text is mended, and the same parser goes on from the
// start of that top-level statement. Each message is therefore the one that `check` would give.
//
// A mend is as small as is safe: a comma is added, a line is moved, one item of a list is left out.
// It may itself cause an error. So an error that touches a mended place is not reported, and is
// answered with the mend that always works: the statement gives way to `pass`, or to a bare header.

#include "parser/recovery.hpp"

#include "ast/walk.hpp"
#include "base/text.hpp"
#include "parser/culprit.hpp"
#include "parser/mended_text.hpp"
#include "parser/parser.hpp"

namespace vaultc::parser {
namespace {

// Each mend costs a pass over the text.
constexpr std::size_t mend_limit = 4 * error_limit;
constexpr std::size_t mending_byte_limit = std::size_t{512} << 20;

class Recoverer {
 public:
  Recoverer(const Source& source, const std::function<void(ast::Block)>& visit)
      : source_(source), visit_(visit), mended_(source.text()) {}

  Recovery run() {
    const std::size_t most_mends =
        std::min(mend_limit, mending_byte_limit / (source_.text().size() + 1));
    for (std::size_t mends = 0; found_.reached_end; ++mends) {
      const Source attempt(source_.name(), mended_.text());
      const std::optional<Diagnostic> error = parse_on(attempt);
      if (!error) break;
      if (error->code == ErrorCode::encoding || error->code == ErrorCode::limit) {
        stop_at(*error);
      } else if (mends == most_mends || found_.errors.size() == error_limit) {
        stop_at({.code = ErrorCode::limit,
                 .message = "there are too many errors to look further",
                 .location = error->location});
      } else {
        mend(attempt.text(), *error);
      }
    }
    std::ranges::stable_sort(found_.errors, {},
                             [](const Diagnostic& error) { return error.location.begin; });
    return std::move(found_);
  }

 private:
  Span original(std::uint32_t begin, std::uint32_t end) const {
    return {&source_, mended_.original(begin), mended_.original(end)};
  }

  std::optional<Diagnostic> parse_on(const Source& attempt) {
    const auto size = static_cast<std::uint32_t>(attempt.text().size());
    std::optional<Parser> parser;
    while (true) {
      ast::Block block;
      try {
        if (!parser) parser.emplace(Span{&attempt, resume_, size});
        block = parser->next();
      } catch (const Error& error) {
        return error.diagnostic();
      }
      if (block.empty()) return std::nullopt;
      resume_ = lexer::line_begin(attempt.text(), parser->position());
      ast::walk(block, [&](auto& node) { node.span = original(node.span.begin, node.span.end); });
      visit_(std::move(block));
    }
  }

  void report(Diagnostic error) {
    if (error.code != ErrorCode::encoding)
      error.location = locate(original(error.location.begin, error.location.end));
    found_.errors.push_back(std::move(error));
  }

  void stop_at(Diagnostic error) {
    report(std::move(error));
    found_.reached_end = false;
  }

  void hush(std::uint32_t begin, std::uint32_t end) { hushed_.push_back(original(begin, end)); }

  bool is_hushed(const Location& place) const {
    const Span span = original(place.begin, place.end);
    const bool is_added_comma = span.begin == span.end && added_commas_.contains(span.begin);
    return is_added_comma || std::ranges::any_of(hushed_, [&](const Span& mend) {
             return span.begin <= mend.end && mend.begin <= span.end;
           });
  }

  void mend(std::string_view text, const Diagnostic& error) {
    const Location& place = error.location;
    if (text.substr(place.begin, place.end - place.begin) == "\r") return mend_line_ends(error);
    const Culprit culprit = find_culprit(text, resume_, place.begin);
    if (culprit.lacks_block(place.begin) || error.code == ErrorCode::indentation)
      return mend_indentation(text, culprit, error);
    if (!culprit.statement) return stop_at(error);
    const RoughStatement& statement = *culprit.statement;
    const bool ran_on = !is_closed(statement) && place.begin >= statement.next;
    if (!statement.is_balanced || ran_on) {
      report(ran_on ? blame_opener(statement, error) : error);
      return leave_out(text, statement);
    }
    if (is_hushed(place)) return leave_out(text, statement);
    report(error);
    if (!mend_characters(text, error) && !mend_list(statement, error)) leave_out(text, statement);
  }

  static Diagnostic blame_opener(const RoughStatement& statement, const Diagnostic& error) {
    if (const lexer::RoughToken* string = open_string_in(statement)) {
      return {.code = ErrorCode::unclosed_string,
              .message = "this string is never closed",
              .location = {.begin = string->begin, .end = string->end},
              .fix = "add the closing quote"};
    }
    const std::vector<std::size_t> open = statement.open_brackets(statement.tokens.size());
    if (open.empty()) return error;
    const lexer::RoughToken& opener = statement.tokens[open.back()];
    return {.code = ErrorCode::syntax,
            .message = "this bracket is never closed",
            .location = {.begin = opener.begin, .end = opener.end},
            .fix = "add the closing bracket"};
  }

  // How a file was saved is one mistake, however many lines it has.
  void mend_line_ends(const Diagnostic& error) {
    report(error);
    const std::string& text = mended_.text();
    for (std::uint32_t at = error.location.begin; at < text.size(); ++at) {
      if (text[at] == '\r' && text[at + 1] != '\n') mended_.replace(at, at + 1, "\n");
    }
  }

  // So is a line that was pasted from a word processor.
  bool mend_characters(std::string_view text, const Diagnostic& error) {
    constexpr std::string_view no_break_space = "\u00A0";
    const std::uint32_t begin = error.location.begin;
    const std::string_view rest = text.substr(begin, text.find('\n', begin) - begin);
    if (error.code != ErrorCode::curly_quote && !rest.starts_with(no_break_space)) return false;
    std::string plain = replace_all(rest, no_break_space, " ");
    for (const std::string_view quote : {"\u201C", "\u201D", "\u2018", "\u2019"})
      plain = replace_all(plain, quote, "\"");
    const auto end = static_cast<std::uint32_t>(begin + rest.size());
    hush(begin, end);
    found_.unsure.push_back(original(begin, end));
    mended_.replace(begin, end, plain);
    return true;
  }

  void mend_indentation(std::string_view text, const Culprit& culprit, const Diagnostic& error) {
    const auto was_moved = [&](const std::optional<RoughStatement>& statement) {
      return statement && moved_ends_.contains(mended_.original(statement->end()));
    };
    const bool follows_mend =
        was_moved(culprit.before) || was_moved(culprit.statement) ||
        (culprit.statement && moved_levels_.contains({resume_, culprit.statement->indentation}));
    if (!follows_mend && !is_hushed(error.location)) report(error);
    found_.kept_blocks = false;
    if (culprit.before && culprit.lacks_block(error.location.begin)) {
      note_bound(*culprit.before, true);
      hush(error.location.begin, error.location.begin);
      return mended_.insert(culprit.before->end(), " pass");
    }
    if (!culprit.statement) return stop_at(error);
    if (const std::optional<std::uint32_t> end = end_of_stray_items(text, culprit))
      return mended_.blank(culprit.statement->begin(), *end);
    const std::string_view wanted =
        culprit.before ? lexer::indentation_at(text, culprit.before->begin()) : "";
    move_lines(text, *culprit.statement, wanted);
  }

  // Gives a statement, and those below it that are indented alike, another indentation.
  void move_lines(std::string_view text, const RoughStatement& first, std::string_view wanted) {
    moved_levels_.emplace(resume_, first.indentation);
    std::vector<std::uint32_t> starts;
    for (std::optional<RoughStatement> next = first;
         next && next->indentation == first.indentation && starts.size() < error_limit;
         next = rough_statement(text, next->next)) {
      starts.push_back(next->begin());
      moved_ends_.insert(mended_.original(next->end()));
      found_.unsure.push_back(original(next->begin(), next->end()));
      if (is_listed("else elif", next->tokens[0].text)) hush(next->begin(), next->begin());
    }
    for (auto start = starts.rbegin(); start != starts.rend(); ++start)
      mended_.replace(lexer::line_begin(text, *start), *start, wanted);
  }

  // False unless the error is inside brackets.
  bool mend_list(const RoughStatement& statement, const Diagnostic& error) {
    const std::vector<lexer::RoughToken>& tokens = statement.tokens;
    const bool lacks_comma = error.code == ErrorCode::missing_comma;
    const std::uint32_t offset = lacks_comma ? error.location.end : error.location.begin;
    const auto index = static_cast<std::size_t>(
        std::ranges::upper_bound(tokens, offset, {}, &lexer::RoughToken::end) - tokens.begin());
    const std::vector<std::size_t> open = statement.open_brackets(index);
    if (open.empty()) return false;
    if (lacks_comma && is_comma_likely(statement, open.back(), index)) {
      const bool starts_another = tokens[index + 1].text == "=" ||
                                  (tokens[index].is_string() && tokens[index + 1].is_string());
      if (!starts_another) hush(tokens[index].begin, tokens[index].begin);
      added_commas_.insert(mended_.original(offset));
      mended_.insert(offset, ",");
      return true;
    }
    const auto [from, to] = item_around(statement, open.back(), index);
    if (from == to) return false;
    note_bound(statement, false);
    hush(tokens[from].begin, tokens[to - 1].end - 1);
    mended_.blank(tokens[from].begin, tokens[to - 1].end);
    return true;
  }

  void leave_out(std::string_view text, const RoughStatement& statement) {
    const bool has_block = statement.next < text.size() &&
                           lexer::indentation_width(text, statement.next) > statement.indentation;
    const bool may_have_else = is_listed("if elif", statement.tokens[0].text);
    note_bound(statement, has_block);
    found_.kept_blocks &= !has_block;
    mended_.blank(statement.begin(), statement.end());
    mended_.insert(statement.begin(), has_block       ? "if ...:"
                                      : may_have_else ? "if ...: pass"
                                                      : "pass");
  }

  void note_bound(const RoughStatement& statement, bool is_header) {
    const std::vector<lexer::RoughToken>& tokens = statement.tokens;
    const bool binds_any = is_listed("def for load from import", tokens[0].text) ||
                           (is_header && !is_listed("if elif while", tokens[0].text));
    const auto equals = std::ranges::find(tokens, "=", &lexer::RoughToken::text);
    const bool is_call = tokens.size() > 1 && tokens[1].text == "(";
    for (auto token = tokens.begin(); token != tokens.end(); ++token) {
      const bool is_target =
          !is_call && (token == tokens.begin() || (equals != tokens.end() && token < equals));
      const bool starts_assignment =
          token->starts_line && token + 1 != tokens.end() && token[1].text == "=";
      if (!binds_any && !is_target && !starts_assignment) continue;
      const std::string_view name = token->is_string() ? token->content() : token->text;
      // A string that is never closed runs on past its name.
      found_.maybe_bound.emplace(name.begin(), std::ranges::find_if_not(name, is_name_character));
    }
  }

  const Source& source_;
  const std::function<void(ast::Block)>& visit_;
  MendedText mended_;
  std::uint32_t resume_ = 0;  // in the mended text
  Recovery found_;
  std::vector<Span> hushed_;
  // Offsets in the original.
  std::set<std::uint32_t> added_commas_;
  std::set<std::uint32_t> moved_ends_;
  // For each top-level statement, by where it begins, the indentations that had to be changed.
  std::set<std::pair<std::uint32_t, std::size_t>> moved_levels_;
};

}  // namespace

Recovery parse_with_recovery(const Source& source, const std::function<void(ast::Block)>& visit) {
  return Recoverer(source, visit).run();
}

}  // namespace vaultc::parser
