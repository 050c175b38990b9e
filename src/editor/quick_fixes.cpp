#include "editor/quick_fixes.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "editor/completion.hpp"
#include "lexer/rough_lexer.hpp"
#include "lint/diff.hpp"

namespace vaultc::editor {
namespace {

class Fixer {
 public:
  Fixer(const Evaluation& evaluation, const Problem& problem)
      : evaluation_(evaluation),
        problem_(problem),
        found_(problem.finding.diagnostic),
        text_(evaluation.scene().document.text) {}

  std::vector<QuickFix> run() {
    switch (found_.code) {
      case ErrorCode::missing_comma: add_comma(); break;
      case ErrorCode::curly_quote: straighten_quotes(); break;
      case ErrorCode::several_words: respell_word(2); break;
      case ErrorCode::literal_pattern: respell_word(std::nullopt); break;
      case ErrorCode::exact_restriction: widen_rule(); break;
      case ErrorCode::redundant:
        remove_statement("Remove this rule", problem_.begin, problem_.end);
        break;
      case ErrorCode::unused_load: remove_loaded_name(); break;
      case ErrorCode::unknown_name: load_from_library(); break;
      default: break;
    }
    take_suggestion();
    if (found_.severity != Severity::error) ignore();
    return std::move(fixes_);
  }

 private:
  std::string_view marked() const {
    return text_.substr(problem_.begin, problem_.end - problem_.begin);
  }

  std::uint32_t line_end(std::uint32_t offset) const {
    return static_cast<std::uint32_t>(std::min(text_.find('\n', offset), text_.size()));
  }

  void add_if_harmless(QuickFix fix) {
    const Scene& scene = evaluation_.scene();
    Document edited = scene.document;
    edited.text.replace(fix.edit.begin, fix.edit.end - fix.edit.begin, fix.edit.text);
    const Scene edited_scene{edited, scene.open, scene.options};
    const Evaluation after(edited_scene);
    if (evaluation_.policy() != nullptr && after.policy() != nullptr &&
        lint::diff(*evaluation_.policy(), *after.policy(), evaluation_.context()).is_same())
      fixes_.push_back(std::move(fix));
  }

  void add_comma() {
    if (found_.fix.starts_with("add `,`, or"))  // the parser's, which marks the token before it
      fixes_.push_back({"Add a comma", {problem_.end, problem_.end, ","}});
  }

  void straighten_quotes() {
    const std::uint32_t end = line_end(problem_.begin);
    std::string line(text_.substr(problem_.begin, end - problem_.begin));
    const bool is_single = marked() == "\u2018" || marked() == "\u2019";
    line = replace_all(line, is_single ? "\u2018" : "\u201C", "\"");
    line = replace_all(line, is_single ? "\u2019" : "\u201D", "\"");
    const auto ending = static_cast<std::uint32_t>(line.ends_with('\r') ? 1 : 0);
    line.resize(line.size() - ending);
    fixes_.push_back({"Use straight quotes", {problem_.begin, end - ending, std::move(line)}});
  }

  // The message names the misspelt word, and the fix the right one.
  void take_suggestion() {
    constexpr std::string_view opening = "did you mean `";
    if (!found_.fix.starts_with(opening)) return;
    const std::string_view right =
        std::string_view(found_.fix).substr(opening.size(), found_.fix.rfind('`') - opening.size());
    lexer::RoughLexer tokens(text_.substr(0, problem_.end), problem_.begin);
    while (const std::optional<lexer::RoughToken> token = tokens.next()) {
      std::string_view word = token->is_string() ? token->content() : token->text;
      if (word.starts_with(standard_prefix)) word.remove_prefix(standard_prefix.size());
      if (word == right || !has_text(found_.message, word) || suggest(word, {&right, 1}).empty())
        continue;
      const auto begin = static_cast<std::uint32_t>(word.data() - text_.data());
      const auto end = static_cast<std::uint32_t>(begin + word.size());
      return fixes_.push_back(
          {format_text("Change to `{}`", right), {begin, end, std::string(right)}});
    }
  }

  // The message starts with a word of the pattern, and the fix says what to write for it. Several
  // words can stand only in the pattern's own list, `depth` brackets deep, and not in alternatives.
  void respell_word(std::optional<int> depth) {
    constexpr std::string_view opening = "write ";
    const std::string better = found_.fix.substr(opening.size());
    const bool is_code = better.ends_with('"') || better.ends_with("\")");
    if (!found_.fix.starts_with(opening) || !is_code) return;
    lexer::RoughLexer tokens(text_.substr(0, problem_.end), problem_.begin);
    int open = 0;
    while (const std::optional<lexer::RoughToken> token = tokens.next()) {
      open += token->kind == lexer::RoughToken::Kind::opener   ? 1
              : token->kind == lexer::RoughToken::Kind::closer ? -1
                                                               : 0;
      if (token->is_string() && open == depth.value_or(open) &&
          found_.message.starts_with(starlark_quote(token->content())))
        return fixes_.push_back({"Write " + better, {token->begin, token->end, better}});
    }
  }

  void widen_rule() {
    constexpr std::string_view exact = "exact_rule";
    if (!marked().starts_with(exact)) return;
    const auto end = static_cast<std::uint32_t>(problem_.begin + exact.size());
    fixes_.push_back({"Use prefix_rule", {problem_.begin, end, "prefix_rule"}});
  }

  // Only if it has its lines to itself, and holds no comment. A comment after it stays.
  void remove_statement(std::string title, std::uint32_t begin, std::uint32_t end) {
    const std::uint32_t line = lexer::line_begin(text_, begin);
    const std::string_view after = trim(text_.substr(end, line_end(end) - end));
    if (line + lexer::indentation_at(text_, begin).size() != begin ||
        contains(text_.substr(begin, end - begin), '#'))
      return;
    if (after.empty()) {
      const auto next_line = std::min<std::uint32_t>(line_end(end) + 1, text_.size());
      add_if_harmless({std::move(title), {line, next_line, ""}});
    } else if (after.starts_with('#')) {
      const auto comment = static_cast<std::uint32_t>(after.data() - text_.data());
      add_if_harmless({std::move(title), {begin, comment, ""}});
    }
  }

  void remove_loaded_name() {
    const Outline outline(evaluation_.scene().document.path, std::string(text_));
    const std::string title = "Remove it from the load";
    for (const ast::Statement& load : outline.statements()) {
      if (load.kind != ast::Statement::Kind::load || !touches(load.span, problem_.begin)) continue;
      const std::vector<ast::Expression>& parts = load.operands;
      if (parts.size() == 3) return remove_statement(title, load.span.begin, load.span.end);
      for (std::size_t at = 1; at < parts.size(); at += 2) {
        const Span cut{&outline.source(), parts[at - 1].span.end, parts[at + 1].span.end};
        if (parts[at].span.begin == problem_.begin && !contains(cut.text(), '#'))
          add_if_harmless({title, {cut.begin, cut.end, ""}});
      }
    }
  }

  void load_from_library() {
    Names names(evaluation_.scene());
    for (Completion& item : complete(names, problem_.end).items) {
      if (item.load && item.label == marked())
        fixes_.push_back({"Add " + std::string(trim(item.load->text)), std::move(*item.load)});
    }
  }

  void ignore() {
    constexpr std::string_view marker = "# vaultc: ignore[";
    const std::string code(name_of(found_.code));
    const std::string title = format_text("Ignore `{}` here", code);
    const std::uint32_t line = lexer::line_begin(text_, problem_.begin);
    // Only one such comment can stand directly above a line.
    const std::uint32_t above = lexer::line_begin(text_, std::max(line, 1U) - 1);
    const std::size_t list = above + lexer::indentation_at(text_, above).size();
    if (above < line && text_.substr(list).starts_with(marker)) {
      const auto at = static_cast<std::uint32_t>(list + marker.size());
      return add_if_harmless({title, {at, at, code + ", "}});
    }
    add_if_harmless({title,
                     {line, line,
                      format_text("{}{}{}]{}", lexer::indentation_at(text_, line), marker, code,
                                  line_ending_of(text_))}});
  }

  const Evaluation& evaluation_;
  const Problem& problem_;
  const Diagnostic& found_;
  std::string_view text_;
  std::vector<QuickFix> fixes_;
};

}  // namespace

std::vector<QuickFix> quick_fixes(const Evaluation& evaluation, const Problem& problem) {
  if (problem.is_elsewhere) return {};
  return Fixer(evaluation, problem).run();
}

}  // namespace vaultc::editor
