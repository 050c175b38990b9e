// Formatting twice must change nothing. Each choice here rests on whether one gap of the source
// holds a line break, and it leaves a break in that gap exactly if there was one. Commas and
// operators are printed without looking for comments, so a comment can pass one of those; it never
// passes an operand or a bracket, and so stays in its gap.

#include "editor/format/expression_printer.hpp"

#include "editor/format/quotes.hpp"

namespace vaultc::editor {
namespace {

using grammar::Rule;
using lexer::Kind;
using parser::Cursor;

bool at_closer(const Cursor& parts) {
  return parts.at(Kind::RightParen) || parts.at(Kind::RightBracket) || parts.at(Kind::RightBrace);
}

std::vector<Cursor> take_items(Cursor& parts) {
  std::vector<Cursor> items;
  while (!parts.done() && !at_closer(parts)) {
    if (!parts.take(Kind::Comma)) items.push_back(parts.enter());
  }
  return items;
}

bool is_spread(const Cursor& argument) {
  return argument.at(Kind::Star) || argument.at(Kind::StarStar);
}

bool has_broken_clause(Cursor clauses, const Writer& out) {
  for (std::uint32_t end = clauses.span().begin; !clauses.done(); end = clauses.take().end) {
    const bool starts_clause = clauses.at(Kind::For) || clauses.at(Kind::If);
    if (starts_clause && out.has_line_break(end, clauses.next().begin)) return true;
  }
  return false;
}

bool has_broken_infix(Cursor parts, const Writer& out) {
  for (std::uint32_t end = 0; !parts.done(); end = parts.take().end) {
    if (!parts.at(Rule::Infix)) continue;
    parts.take();
    if (out.has_line_break(end, parts.next().begin)) return true;
  }
  return false;
}

}  // namespace

void ExpressionPrinter::print(Cursor part) {
  const Span span = part.span();
  out_.reach(span.begin, out_.margin() + indent_width);
  if (const lexer::Token* only = part.only_token()) return print_token(*only, span);
  switch (part.rule()) {
    case Rule::Operation: return print_operation(part);
    case Rule::Primary: return print_primary(part);
    case Rule::Format: return out_.put_verbatim(with_double_quotes(span.text()), span.end);
    case Rule::Group: return print_group(part);
    case Rule::Subscript: return print_subscript(part);
    case Rule::Call: return print_brackets(part, Brackets::call);
    case Rule::List:
    case Rule::Dictionary: return print_brackets(part, Brackets::list);
    default: return print_parts(part);
  }
}

void ExpressionPrinter::print_token(const lexer::Token& token, const Span& span) {
  const std::string_view text = span.text();
  if (token.kind != Kind::String && token.kind != Kind::Bytes) return out_.put(text);
  if (text.ends_with('"')) return out_.put_verbatim(text, span.end);
  out_.put_verbatim(with_double_quotes(text), span.end);
}

void ExpressionPrinter::print_parts(Cursor& parts) {
  const std::size_t column = out_.column();
  std::uint32_t end = parts.span().begin;
  while (!parts.done() && !parts.at(Rule::Suite)) {
    const lexer::Token next = parts.next();
    switch (next.kind) {
      case Kind::Equal:
      case Kind::OperatorEqual: print_assigned(parts, end, column); break;
      case Kind::Comma:
      case Kind::Colon: print_separator(parts); break;
      case Kind::LeftParen:
        print_brackets(parts,
                       parts.rule() == Rule::Definition ? Brackets::parameters : Brackets::list);
        break;
      case Kind::End:  // a rule
      case Kind::Name:
      case Kind::String:
      case Kind::Load:
      case Kind::Star:
      case Kind::StarStar: print(parts.enter()); break;
      default:  // a keyword, or `->`
        if (next.begin != parts.span().begin && parts.rule() != Rule::Conditional) out_.put(" ");
        print(parts.enter());
        out_.put(" ");
    }
    end = next.end;
  }
}

void ExpressionPrinter::print_separator(Cursor& parts) {
  if (parts.take(Kind::Colon)) return out_.put_tight(": ");
  parts.take();
  if (parts.at_rule()) return out_.put(", ");
  if (parts.done() && parts.rewound().count_rules() == 1) out_.put(",");
}

void ExpressionPrinter::print_assigned(Cursor& parts, std::uint32_t target_end,
                                       std::size_t column) {
  out_.put(" ");
  out_.put(parts.span_of(parts.take()).text());
  const Cursor value = parts.enter();
  if (!out_.has_line_break(target_end, value.span().begin)) {
    out_.put(" ");
    return print(value);
  }
  const Writer::Margin margin(out_, column + indent_width);
  break_line(value.span().begin);
  print(value);
}

void ExpressionPrinter::break_line(std::uint32_t before) {
  if (depth_ == 0) out_.put(" \\");
  out_.break_before(before);
}

void ExpressionPrinter::print_operation(Cursor parts) {
  // The operands of a broken operation line up under the first.
  const Writer::Margin margin(out_, has_broken_infix(parts, out_) ? out_.column() : out_.margin());
  for (std::uint32_t end = 0; !parts.done();) {
    if (!parts.at(Rule::Infix)) {
      const bool is_word = parts.at(Kind::Not);
      end = parts.next().end;
      print(parts.enter());
      if (is_word) out_.put(" ");
      continue;
    }
    for (Cursor infix = parts.enter(); !infix.done();) {
      out_.put(" ");
      out_.put(infix.span_of(infix.take()).text());
    }
    out_.has_line_break(end, parts.next().begin) ? break_line(parts.next().begin) : out_.put(" ");
  }
}

void ExpressionPrinter::print_primary(Cursor parts) {
  bool follows_integer = false;
  for (std::uint32_t end = 0; !parts.done();) {
    if (parts.take(Kind::Dot)) {
      const Writer::Margin margin(out_, out_.margin() + indent_width);
      if (out_.has_line_break(end, parts.next().begin)) {
        break_line(parts.next().begin);
      } else if (follows_integer) {
        out_.put(" ");  // `1.x` would be a float
      }
      out_.put(".");
    }
    follows_integer = parts.at(Kind::Integer);
    end = parts.next().end;
    print(parts.enter());
  }
}

void ExpressionPrinter::print_subscript(Cursor parts) {
  ++depth_;
  while (!parts.done()) {
    if (parts.at_rule()) {
      print(parts.enter());
      continue;
    }
    if (at_closer(parts)) out_.reach(parts.next().begin, out_.margin());
    out_.put(parts.span_of(parts.take()).text());
  }
  --depth_;
}

void ExpressionPrinter::print_group(Cursor parts) {
  Enclosed enclosed{.opener = parts.span_of(parts.take())};
  bool is_tuple = true;
  if (parts.at_rule()) {
    Cursor inner = parts.enter();
    Cursor after_first = inner;
    after_first.take();
    is_tuple = !after_first.done();
    enclosed.items = take_items(inner);
  }
  enclosed.closer = parts.span_of(parts.take());
  print_items(enclosed, is_tuple ? Brackets::tuple : Brackets::grouping);
}

void ExpressionPrinter::print_brackets(Cursor& parts, Brackets kind) {
  // The members are made in this order.
  const Enclosed enclosed{.opener = parts.span_of(parts.take()),
                          .items = take_items(parts),
                          .closer = parts.span_of(parts.take())};
  const bool is_comprehension =
      enclosed.items.size() == 2 && enclosed.items[1].rule() == Rule::Comprehension;
  is_comprehension ? print_comprehension(enclosed) : print_items(enclosed, kind);
}

bool ExpressionPrinter::is_opened_out(const Enclosed& enclosed, Brackets kind) const {
  std::uint32_t end = enclosed.opener.end;
  for (const Cursor& item : enclosed.items) {
    if (out_.has_line_break(end, item.span().begin)) return true;
    end = item.span().end;
  }
  // A `def` closes its bracket after the last parameter, unless a comment is there.
  const std::string_view last_gap = Span{enclosed.closer.source, end, enclosed.closer.begin}.text();
  return last_gap.find(kind == Brackets::parameters ? '#' : '\n') != std::string_view::npos;
}

void ExpressionPrinter::open_out(const Span& opener) {
  out_.put(opener.text());
  out_.end_line();
  out_.begin_block();
}

void ExpressionPrinter::print_items(const Enclosed& enclosed, Brackets kind) {
  const std::vector<Cursor>& items = enclosed.items;
  ++depth_;
  if (!is_opened_out(enclosed, kind)) {
    out_.put(enclosed.opener.text());
    for (const Cursor& item : items) {
      if (&item != items.data()) out_.put(", ");
      print(item);
    }
    if (kind == Brackets::tuple && items.size() == 1) out_.put(",");
  } else {
    const bool is_def = kind == Brackets::parameters;
    open_out(enclosed.opener);
    const Writer::Margin margin(out_, out_.margin() + (is_def ? 2 : 1) * indent_width);
    for (const Cursor& item : items) {
      out_.break_before(item.span().begin);
      print(item);
      const bool ends_bare =
          is_def || kind == Brackets::grouping || (kind == Brackets::call && is_spread(item));
      if (&item != &items.back() || !ends_bare) out_.put(",");
    }
    if (!is_def || out_.comment_before(enclosed.closer.begin) != nullptr)
      out_.break_before(enclosed.closer.begin);
  }
  out_.put(enclosed.closer.text());
  --depth_;
}

void ExpressionPrinter::print_comprehension(const Enclosed& enclosed) {
  Cursor clauses = enclosed.items[1];
  const bool is_open = is_opened_out(enclosed, Brackets::list) || has_broken_clause(clauses, out_);
  ++depth_;
  is_open ? open_out(enclosed.opener) : out_.put(enclosed.opener.text());
  {
    const Writer::Margin margin(out_, out_.margin() + (is_open ? indent_width : 0));
    if (is_open) out_.break_before(enclosed.items[0].span().begin);
    print(enclosed.items[0]);
    while (!clauses.done()) {
      const bool starts_clause = clauses.at(Kind::For) || clauses.at(Kind::If);
      if (is_open && starts_clause) {
        out_.break_before(clauses.next().begin);
      } else {
        out_.put(" ");
      }
      print(clauses.enter());
    }
    if (is_open) out_.break_before(enclosed.closer.begin);
  }
  out_.put(enclosed.closer.text());
  --depth_;
}

}  // namespace vaultc::editor
