// The grammar of lists, pipelines and commands. The tree keeps only what judging needs: which
// commands may run, in what order, and whether a change to the shell outlasts them. So `if`, `case`
// and a pipeline are all branches that may be skipped, and a word outside any command, as after
// `case`, gets a command with no words to hold its substitutions.

#include "base/text.hpp"
#include "shell/parser.hpp"

namespace vaultc::shell {

using NodeKind = Node::Kind;

void Parser::list(Node& into) {
  const Nested nested(*this);
  constexpr std::string_view closers[] = {"then", "else", "elif", "fi", "do", "done", "esac", "}"};
  while (true) {
    skip_lines();
    if (peek() == '\0' || peek() == ')' || looking_at(";;") || looking_at(";&")) return;
    if (std::ranges::any_of(closers, [&](std::string_view closer) { return at_keyword(closer); }))
      return;
    Node& item = add(into, NodeKind::sequence);
    and_or(item);
    if (take("&")) {
      item.kind = NodeKind::subshell;
    } else if (looking_at(";;") || looking_at(";&") || (!take(";") && peek() != '\n')) {
      return;
    }
  }
}

void Parser::and_or(Node& into) {
  for (Node::Link link = Node::Link::always;; skip_lines()) {
    Node& item = add(into, NodeKind::sequence);
    item.link = link;
    pipeline(item);
    if (take("&&")) {
      link = Node::Link::on_success;
    } else if (take("||")) {
      link = Node::Link::on_failure;
    } else {
      return;
    }
  }
}

void Parser::pipeline(Node& into) {
  for (;; skip_blanks()) {
    if (take_keyword("!")) {
      into.kind = NodeKind::branches;
      continue;
    }
    // Bash's `time` is a keyword. With other options it is left to be read as the program.
    const std::size_t start = at_;
    if (!take_keyword("time")) break;
    skip_blanks();
    if (take_keyword("-p")) skip_blanks();
    if (peek() == '-') {
      at_ = start;
      break;
    }
  }
  command(into);
  while (!looking_at("||") && (take("|&") || take("|"))) {
    // zsh runs the last part in the shell itself, so a change there may or may not last.
    into.kind = NodeKind::branches;
    skip_lines();
    command(into);
  }
}

void Parser::command(Node& into) {
  const Nested nested(*this);
  if (const std::size_t start = at_; take_keyword("coproc")) {
    doubt(start, "starts a coprocess");
    skip_blanks();
  }
  if (take_keyword("function")) {
    require_bash("function");
    skip_blanks();
    const Word name = one_word(add_command(into));
    skip_blanks();
    if (take("(")) {
      skip_blanks();
      expect(")");
    }
    return function(into, name.text);
  }
  if (!at_compound()) return simple(into);
  // A compound command's redirections come first, since they are opened first.
  Node& whole = add(into, NodeKind::sequence);
  Node& redirected = add_command(whole);
  compound(whole);
  skip_blanks();
  const std::size_t start = at_;
  while (redirection(redirected)) skip_blanks();
  redirected.command.text = trim(since(start));
}

bool Parser::at_compound() {
  constexpr std::string_view openers[] = {"[[",    "{",   "if",     "while",
                                          "until", "for", "select", "case"};
  return peek() == '(' ||
         std::ranges::any_of(openers, [&](std::string_view opener) { return at_keyword(opener); });
}

void Parser::compound(Node& into) {
  if (at_arithmetic() || take_keyword("[[")) {
    require_bash(looking_at("((") ? "((" : "[[");
    const std::size_t start = at_;
    Node& node = add_command(into);
    take("((") ? arithmetic(node, "))") : test_expression(node);
    node.command.text = since(start);
  } else if (take("(")) {
    list(add(into, NodeKind::subshell));
    expect(")");
  } else if (take_keyword("{")) {
    list(into);
    expect("}");
  } else if (take_keyword("if")) {
    conditional(add(into, NodeKind::branches));
  } else if (take_keyword("while") || take_keyword("until")) {
    Node& loop = add(into, NodeKind::loop);
    list(loop);
    expect("do");
    list(loop);
    expect("done");
  } else if (take_keyword("for") || take_keyword("select")) {
    for_loop(add(into, NodeKind::loop));
  } else {
    expect("case");
    case_branches(add(into, NodeKind::branches));
  }
}

void Parser::conditional(Node& into) {
  do {
    list(into);
    expect("then");
    list(into);
  } while (take_keyword("elif"));
  if (take_keyword("else")) list(into);
  expect("fi");
}

void Parser::for_loop(Node& into) {
  skip_blanks();
  const std::size_t start = at_;
  Node& head = add_command(into);
  if (take("((")) {
    arithmetic(head, "))");
  } else {
    const std::string name = take_name();
    if (name.empty()) refuse_next();
    skip_lines();
    const bool has_values = take_keyword("in");
    if (!has_values) head.command.assignments.push_back({name, Word::unknown(Word::Kind::one)});
    for (skip_blanks(); has_values && at_word(); skip_blanks()) {
      const std::size_t word_start = at_;
      for (Word& value : words(head)) {
        head.command.assignments.push_back(
            {name, std::move(value), is_counting_range(since(word_start))});
      }
    }
  }
  head.command.text = trim(since(start));
  skip_blanks();
  take(";");
  skip_lines();
  expect("do");
  list(into);
  expect("done");
}

void Parser::case_branches(Node& into) {
  const auto take_word = [&] {
    skip_blanks();
    const std::size_t start = at_;
    Node& node = add_command(into);
    one_word(node);
    node.command.text = since(start);
    skip_blanks();
  };
  take_word();
  skip_lines();
  expect("in");
  for (skip_lines(); !take_keyword("esac"); skip_lines()) {
    take("(");
    do {
      take_word();
    } while (take("|"));
    expect(")");
    list(into);
    if (!take(";;&") && !take(";;") && !take(";&") && !at_keyword("esac")) refuse_next();
  }
}

void Parser::test_expression(Node& into) {
  std::string_view previous;
  bool is_number = false;
  while (!take_keyword("]]")) {
    // In a regular expression `#` starts no comment, and elsewhere it does.
    if (peek() == '#' || (peek() == '\n' && !here_documents_.empty())) refuse_next();
    if (!at_word()) {
      if (!take(" ") && !take("\t") && !take("\n") && !take("&&") && !take("|") && !take("(") &&
          !take(")") && !take("<") && !take(">"))
        refuse_next();
      continue;
    }
    const std::size_t start = at_;
    const Word word = one_word(into);
    if (is_number) note_evaluated(since(start));
    is_number = word.is_known() && is_listed("-eq -ne -lt -le -gt -ge -v", word.text);
    if (is_number && word.text != "-v") note_evaluated(previous);
    previous = since(start);
  }
}

void Parser::function(Node& into, std::string name) {
  Node& node = add(into, NodeKind::function);
  node.name = std::move(name);
  skip_lines();
  command(node);
}

// `as_argument` is for `export NAME=value` and the like, whose value is not split into words.
bool Parser::assignment(Node& node, bool as_argument) {
  const std::size_t start = at_;
  std::string name = take_name();
  if (!name.empty() && peek() == '[') {
    require_bash("name[");
    ++at_;
    arithmetic(node, "]");
    setting_.script.arrays_.push_back(name);
    if (!looking_at("=") && !looking_at("+=")) refuse_next();
  }
  const bool appends = !name.empty() && take("+=");
  if (name.empty() || (!appends && !take("="))) {
    at_ = start;
    return false;
  }
  Word value;
  bool is_number = false;
  if (take("(")) {
    for (skip_lines(); !take(")"); skip_lines()) {
      if (peek() == '[') throw Refusal{"sets an array by index"};
      one_word(node);
    }
    value = {Word::Kind::one, "()"};  // told apart from text, which `declare` would parse again
    setting_.script.arrays_.push_back(name);
  } else if (at_word()) {
    const bool is_arithmetic = looking_at("$((");
    const Pieces read = pieces(node);
    value = assemble(read, false);
    is_number = read.size() == 1 && (is_arithmetic || is_listed("# ? $", read[0].variable));
  }
  if (appends && value.text != "()") value = Word::unknown(Word::Kind::one);
  if (as_argument) {
    value.text = name + "=" + value.text;
    node.command.words.push_back(std::move(value));
  } else {
    node.command.assignments.push_back({std::move(name), std::move(value), is_number});
  }
  return true;
}

void Parser::simple(Node& into) {
  const std::size_t start = at_;
  Node& node = add_command(into);
  Command& made = node.command;
  std::size_t end = start;
  for (bool declares = false;; end = at_, skip_blanks()) {
    if (redirection(node) || ((made.words.empty() || declares) && assignment(node, declares)))
      continue;
    if (!at_word()) break;
    const std::size_t word_start = at_;
    for (Word& word : words(node)) made.words.push_back(std::move(word));
    if ((peek() == '<' || peek() == '>') && text_[word_start] == '{' &&
        replace_all(since(word_start), "\\\n", "").ends_with("]}"))
      throw Refusal{"keeps a descriptor in an array"};
    if (made.words.size() == 1)
      declares = made.words[0].is_known() &&
                 is_listed("export local declare typeset readonly", made.words[0].text);
  }
  made.text = text_.substr(start, end - start);
  if (end == start) refuse_next();
  if (peek() != '(') return;
  if (made.words.size() != 1 || !made.words[0].is_known() || !made.assignments.empty())
    refuse_next();
  ++at_;
  skip_blanks();
  expect(")");
  into.children.pop_back();
  function(into, made.words[0].text);
}

}  // namespace vaultc::shell
