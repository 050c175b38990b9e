#pragma once

// Recursive descent over characters. Nodes are attached as soon as they are made, so what was
// understood before a refusal is still judged.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shell/braces.hpp"
#include "shell/script.hpp"

namespace vaultc::shell {

class Parser {
 public:
  struct Setting {
    Script& script;
    std::string_view home;
    Dialect dialect;
  };

  Parser(const Setting& setting, std::string_view text, int depth)
      : setting_(setting), text_(text), depth_(depth) {}

  void parse_or_doubt(Node& into);

 private:
  struct Refusal {
    std::string reason;
  };

  struct Nested {
    explicit Nested(Parser& parser);
    ~Nested() { --depth; }
    int& depth;
  };

  struct HereDocument {
    std::string delimiter;
    bool strips_tabs = false;
    bool expands = false;
    Node* owner = nullptr;
    bool is_input = false;
  };

  // In commands.cpp.
  void list(Node& into);
  void and_or(Node& into);
  void pipeline(Node& into);
  void command(Node& into);
  bool at_compound();
  void compound(Node& into);
  void conditional(Node& into);
  void for_loop(Node& into);
  void case_branches(Node& into);
  void test_expression(Node& into);
  void function(Node& into, std::string name);
  void simple(Node& into);
  bool assignment(Node& node, bool as_argument);

  // In redirections.cpp.
  bool redirection(Node& node);
  void note_here_document(Node& node, bool is_input);
  void read_here_documents();

  // In words.cpp. Substitutions become children of `node`.
  std::vector<Word> words(Node& node);
  Word one_word(Node& node);
  Pieces pieces(Node& node);
  void double_quoted(Node& node, Pieces& out, char end);
  void dollar_quoted(Pieces& out);
  void tilde(Pieces& out);

  // In expansions.cpp.
  void dollar(Node& node, Pieces& out, bool quoted);
  void parameter(Node& node, Pieces& out, bool quoted);
  void parameter_word(Node& node, bool quoted);
  void substitution(Node& node);
  void backquoted(Node& node, bool quoted);
  bool at_arithmetic() const;
  void arithmetic(Node& node, std::string_view end);
  void note_evaluated(std::string_view written);

  // In parser.cpp.
  Node& add(Node& parent, Node::Kind kind);
  Node& add_command(Node& parent);
  char peek();
  bool looking_at(std::string_view token);
  bool take(std::string_view token);
  bool at_keyword(std::string_view keyword);
  bool take_keyword(std::string_view keyword);
  void expect(std::string_view token);
  void skip_blanks();
  void skip_lines();
  bool at_word();
  std::string take_name();
  std::string_view since(std::size_t start) const;
  void doubt(std::size_t start, std::string reason);
  void require_bash(std::string_view construct) const;
  [[noreturn]] void refuse_next();

  Setting setting_;
  std::string_view text_;
  std::size_t at_ = 0;
  int depth_;
  int open_substitutions_ = 0;
  std::vector<HereDocument> here_documents_;  // whose bodies follow the current line
};

// Ends a word unless it is quoted.
constexpr bool is_metacharacter(char c) {
  return c == '\0' || c == ' ' || c == '\t' || c == '\n' || c == ';' || c == '&' || c == '|' ||
         c == '(' || c == ')' || c == '<' || c == '>';
}

}  // namespace vaultc::shell
