#pragma once

// Shell text to the commands that it may run. The parser knows POSIX sh and Bash, and refuses
// anything else: a guess could hide a command.

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vaultc::shell {

inline constexpr std::size_t size_limit = std::size_t{4} << 20;
inline constexpr int nesting_limit = 100;

struct Word {
  enum class Kind : std::uint8_t {
    known,
    one,  // not known until run time, but exactly one word
    any,  // any number of any words
  };

  Kind kind = Kind::known;
  std::string text;    // the value, or how it is known to start
  std::string suffix;  // for `one`, what is known of its end
  // If it is unknown only through plain variables, and holds no `]` or `-v` of its own: their
  // names.
  std::string variables;
  bool is_glob = false;  // for `any`: each of the words starts with `text`

  static Word unknown(Kind kind) { return {.kind = kind}; }
  bool is_known() const { return kind == Kind::known; }
  bool is(std::string_view value) const { return is_known() && text == value; }
  bool may_be(std::string_view value) const;
};

std::vector<Word> known_words(std::span<const std::string> texts);

// A variable that a command, a loop or an expansion sets.
struct Assignment {
  std::string name;
  Word value;
  bool is_number = false;  // though its value may be unknown
};

// A path that is written as `$TMPDIR/name` or `${TMPDIR:-/tmp}/name`.
struct InTmpdir {
  std::string rest;  // from the slash on
  bool falls_back_to_tmp = false;
};

struct Redirection {
  Word target;
  bool reads = false;
  bool writes = false;
  std::optional<InTmpdir> in_tmpdir;  // the target is then not known
};

struct Command {
  std::string_view text;  // as written
  std::vector<Assignment> assignments;
  std::vector<Word> words;  // none for an assignment alone, or a compound command's redirections
  std::vector<Redirection> redirections;  // those that name a file
  std::shared_ptr<const Word> input;      // a here-document or here-string, which few have
};

struct Node {
  enum class Kind : std::uint8_t {
    command,   // its children are its substitutions, which run first
    sequence,  // children in order
    subshell,  // the same, but nothing that they change lasts
    branches,  // any of the children may be skipped
    loop,      // or repeated
    function,  // they run whenever `name` is called
  };
  // When it runs, after the one before it in a sequence.
  enum class Link : std::uint8_t { always, on_success, on_failure };

  Kind kind = Kind::sequence;
  Link link = Link::always;
  std::string name;
  Command command;
  std::vector<Node*> children;
};

// Something that may run code which the text does not show.
struct Doubt {
  std::string_view text;
  std::string reason;
};

enum class Dialect : std::uint8_t { bash, posix };

class Script {
 public:
  // Never throws: where parsing stops, the commands so far are kept and a doubt is added.
  // `home` is what `~` and `$HOME` expand to.
  Script(std::string_view text, std::string_view home, Dialect dialect = Dialect::bash);
  Script(const Script&) = delete;
  Script& operator=(const Script&) = delete;

  const Node& root() const { return nodes_.front(); }
  std::size_t command_count() const { return command_count_; }
  const std::vector<Doubt>& doubts() const { return doubts_; }
  // The variables whose values Bash evaluates as arithmetic, which can run commands.
  const std::vector<std::string>& evaluated() const { return evaluated_; }
  // The variables that it makes arrays by assignment.
  const std::vector<std::string>& arrays() const { return arrays_; }

 private:
  friend class Parser;

  std::deque<Node> nodes_;
  std::deque<std::string> texts_;  // the script, and pieces that had to be unescaped
  std::size_t command_count_ = 0;
  std::vector<Doubt> doubts_;
  std::vector<std::string> evaluated_;
  std::vector<std::string> arrays_;
};

}  // namespace vaultc::shell
