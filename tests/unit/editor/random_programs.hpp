#pragma once

// Seeded programs that use all of the grammar, with spaces, line breaks and numbered comments
// wherever they may stand.

#include <string>

#include "support/dice.hpp"

namespace vaultc::testing {

class RandomProgram {
 public:
  explicit RandomProgram(unsigned seed) : dice_(seed) {
    for (std::size_t count = 1 + dice_.below(5); count > 0; --count) statement("", 2);
    comments_between("");
    if (dice_.below(4) == 0) text_.pop_back();
  }

  const std::string& text() const { return text_; }
  // They read `#1;`, `#2;` and so on.
  int comment_count() const { return comments_; }

 private:
  bool one_in(std::size_t count) { return dice_.below(count) == 0; }
  std::string comment() {
    return "#" + std::to_string(++comments_) + ";" + dice_.pick("| '\" ([|\\| é ");
  }

  void gap() {
    text_ += dice_.pick(" | | |  |\t");
    if (depth_ == 0 && one_in(30)) text_ += "\\\n ";
    while (depth_ > 0 && one_in(7))
      text_ += (one_in(2) ? comment() : "") + dice_.pick("\n|\n\n|\n    ");
  }

  // Spaces separate the tokens.
  void put(const std::string& tokens) {
    for (const std::string_view token : split_words(tokens)) {
      if (has_text(")]}", token)) --depth_;
      text_ += token;
      if (has_text("([{", token)) ++depth_;
      gap();
    }
  }

  template <typename Item>
  void items(std::size_t count, const Item& item) {
    for (std::size_t at = 0; at < count; ++at) {
      item(at);
      if (at + 1 < count || one_in(3)) put(",");
    }
  }

  void literal() {
    text_ += dice_.pick(
        R"(a|b|c|1|0x1F|2.5|1.|...|"x"|'y'|''|'it\'s'|'"#'|'\\'|r'\d\''|r'\d'|b'\x00'|f'{a}{{'|)"
        "f'{b['k']!r}'|'''t\n  ' u'''|\"\"\"\n#\"\"\"|'a\\\nb'|f\"{[1,\n2]}\"");
    gap();
  }

  void clauses(int size) {
    put(dice_.pick("for a in|for a , b in|for ( a , ) in|for a , in"));
    operation(size);
    if (one_in(2)) put(dice_.pick("if a|for c in b|if not a for c in b"));
  }

  void arguments(int size) {
    const std::size_t positional = dice_.below(3);
    items(positional + dice_.below(4), [&](std::size_t at) {
      if (at >= positional) put(std::string(split("k =|*|**", '|')[at - positional]));
      test(size);
    });
  }

  void bracketed(int size) {
    const std::size_t kind = dice_.below(3);
    const bool is_comprehension = kind > 0 && one_in(3);
    const auto item = [&](std::size_t) {
      test(size);
      if (kind == 2) put(": c");
    };
    put(std::string(1, "([{"[kind]));
    is_comprehension ? item(0) : items(dice_.below(4), item);
    if (is_comprehension) clauses(size);
    put(std::string(1, ")]}"[kind]));
  }

  void primary(int size) {
    size > 0 && one_in(2) ? bracketed(size - 1) : literal();
    while (size > 0 && one_in(3)) {
      if (one_in(2)) {
        put(dice_.pick(". m|[ 1 ]|[ : ]|[ a : - 1 ]|[ : : 2 ]|[ a : b : ]|[ a , ]|[ a , b , ]"));
        continue;
      }
      put("(");
      arguments(size - 1);
      put(")");
    }
  }

  void operation(int size) {
    if (one_in(8)) put(dice_.pick("not|-|~|- -|not not +"));
    primary(size);
    while (size > 0 && one_in(4)) {
      put(dice_.pick("+|-|* -|//|%|<<|and|or not|== a and|not in a or"));
      primary(size - 1);
    }
  }

  void test(int size) {
    if (one_in(15))
      put(dice_.pick("lambda :|lambda a , :|lambda a , b = 1 :|lambda * , k , ** c :"));
    operation(size);
    if (size == 0 || !one_in(8)) return;
    put("if a else");
    test(size - 1);
  }

  void simple() {
    if (one_in(5))
      return put(
          dice_.pick("pass|return|break|load ( 'm' , 'a' )|load ( \"m\" , b = 'c' , \"a\" , )"));
    put(dice_.pick("|a =|a , b =|a , =|[ a , b ] =|a +=|a . b //=|a : int =|return"));
    items(one_in(6) ? 2 : 1, [&](std::size_t) { test(2); });
  }

  void end_line() { text_ += (one_in(4) ? comment() : "") + "\n"; }

  void line() {
    simple();
    if (one_in(6)) {
      put(";");
      if (one_in(2)) simple();
    }
    end_line();
  }

  void comments_between(const std::string& indent) {
    while (one_in(3))
      text_ += one_in(2) ? "\n" : (one_in(2) ? indent : dice_.pick("|  |\t\t")) + comment() + "\n";
  }

  void suite(const std::string& indent, int size) {
    put(":");
    if (one_in(5)) return line();
    end_line();
    const std::string deeper = indent + dice_.pick(" |  |    |\t");
    for (std::size_t count = 1 + dice_.below(3); count > 0; --count) statement(deeper, size - 1);
    comments_between(deeper);
  }

  void statement(const std::string& indent, int size) {
    comments_between(indent);
    text_ += indent;
    if (size == 0 || !one_in(3)) return line();
    const std::string keyword = dice_.pick("def f|if|for a , b in");
    put(keyword);
    keyword != "def f" ? test(1)
                       : put(dice_.pick("( )|( a , )|( a : int , b = [ 1 ] , * c , ** k ) -> str|"
                                        "( * , k : str = 'x' )"));
    suite(indent, size);
    for (const char* branch : {"elif a", "else"}) {
      if (keyword != "if" || one_in(2)) continue;
      text_ += indent;
      put(branch);
      suite(indent, size);
    }
  }

  Dice dice_;
  std::string text_;
  int depth_ = 0;
  int comments_ = 0;
};

}  // namespace vaultc::testing
