// The script's tree is walked once, in the order in which it would run, and each command is then
// unwrapped layer by layer. A wrapped command is a further layer of the same command, since an
// allow for either covers it. A script or an `-exec` makes commands of its own.
//
// Nothing is executed, so the walk takes every branch, and a loop's or a function's body only once.
// Two things pass along it. A `Frame` goes down, from a command to those inside it. The folders go
// forward, one set for success and one for failure, since `&&` and `||` choose between them. Code
// that may run again or later cannot know its folder if the script moves at all, and that is known
// only at the end.

#include "judge/trace.hpp"

#include <utility>

#include "base/text.hpp"
#include "judge/shell_state.hpp"

namespace vaultc::judge {
namespace {

using programs::Effect;
using programs::Invocation;
using programs::Launched;
using programs::Words;
using shell::Node;
using shell::Word;

constexpr int depth_limit = 600;
constexpr int wrapper_depth = 10;  // what one wrapper counts for
constexpr std::size_t ways_limit = 64;
constexpr std::size_t shown_text_limit = 2000;

struct Frame {
  shell::Dialect dialect = shell::Dialect::bash;
  std::optional<std::size_t> handover;
  bool is_tainted = false;
  bool is_certain = true;  // it runs, once, in the shell that the rest runs in
  int depth = 0;
  std::size_t ways = 1;  // of reading the wrappers around it, each of which is followed
};

struct Outcome {
  Folders succeeded;
  Folders failed;
};

// A command while its layers are being found.
struct OpenCommand {
  std::size_t index = 0;
  const Word* input = nullptr;
  std::optional<Folders> moved;  // where it leaves the shell, if it succeeds
};

std::string display(Words words) {
  std::string text;
  for (const Word& word : words) {
    if (!text.empty()) text += ' ';
    text += word.is_known() ? shell_quote(word.text) : word.text + "...";
  }
  return text;
}

class Tracer {
 public:
  Tracer(const Surroundings& surroundings, const policy::Executables& executables)
      : home_(surroundings.home),
        executables_(executables),
        start_(trace_.folders.only(surroundings.working_folder)) {}

  Trace of_script(std::string_view text) && {
    walk_script(text, {}, start_);
    return finish();
  }

  Trace of_command(std::span<const std::string> words) && {
    const Launched& command = keep({{.words = shell::known_words(words)}})[0];
    if (!words.empty()) separate_command(shell_join(words), command.words, nullptr, {}, start_);
    return finish();
  }

 private:
  Trace finish() {
    for (auto& [variable, reason] : shell_.doubts_about_variables())
      add_lone_doubt("$" + variable, std::move(reason));
    if (moves_ > 0) unsettle_deferred_commands();
    trace_.sets_git_folder = shell_.has_set("GIT_DIR") || shell_.has_set("GIT_COMMON_DIR");
    trace_.may_change_tmpdir = shell_.has_touched_tmpdir();
    return std::move(trace_);
  }

  void unsettle_deferred_commands() {
    for (const auto& [first, last] : deferred_commands_) {
      for (TracedCommand& command : std::span(trace_.commands).subspan(first, last - first)) {
        command.folders.may_be_elsewhere = true;
        for (Layer& layer : command.layers) layer.folders.may_be_elsewhere = true;
      }
    }
  }

  // Adding a command moves the others, so look it up afresh after anything that may.
  TracedCommand& traced(const OpenCommand& open) { return trace_.commands[open.index]; }

  std::size_t add_command(std::string_view text, const Frame& frame, const Folders& folders) {
    trace_.commands.push_back(
        {.text = shorten(text, shown_text_limit), .folders = folders, .handover = frame.handover});
    return trace_.commands.size() - 1;
  }

  void add_lone_doubt(std::string_view text, std::string reason) {
    trace_.commands.push_back({.text = shorten(text, shown_text_limit),
                               .doubts = {std::move(reason)},
                               .needs_no_rule = true,
                               .is_incidental = true});
  }

  std::span<const Launched> keep(std::vector<Launched> launched) {
    if (launched.empty()) return {};
    return trace_.launches.emplace_back(std::move(launched));
  }

  Outcome walk_script(std::string_view text, const Frame& frame, const Folders& folders) {
    const shell::Script& script =
        *trace_.scripts.emplace_back(std::make_unique<shell::Script>(text, home_, frame.dialect));
    if (trace_.commands.empty()) trace_.commands.reserve(script.command_count());
    shell_.note_script(script);
    Outcome outcome = walk(script.root(), frame, folders);
    for (const shell::Doubt& doubt : script.doubts()) add_lone_doubt(doubt.text, doubt.reason);
    return outcome;
  }

  Outcome walk(const Node& node, Frame frame, const Folders& folders) {
    ++frame.depth;
    if (node.kind == Node::Kind::sequence) return walk_in_order(node, frame, folders);
    Frame inner = frame;
    inner.is_certain = false;
    if (node.kind == Node::Kind::command) {
      for (const Node* substitution : node.children) walk(*substitution, inner, folders);
      return simple_command(node.command, frame, folders);
    }
    if (node.kind == Node::Kind::subshell) {
      walk_in_order(node, inner, folders);
      return {folders, folders};
    }
    Outcome outcome = walk_unordered(node, inner, folders);
    if (node.kind == Node::Kind::function) define_function(node.name, frame);
    return outcome;
  }

  Outcome walk_in_order(const Node& node, Frame frame, const Folders& folders) {
    if (node.children.size() == 1) return walk(*node.children[0], frame, folders);
    Outcome so_far{folders, folders};
    for (const Node* child : node.children) {
      frame.is_certain &= child->link == Node::Link::always;
      Outcome next;
      if (child->link == Node::Link::always) {
        so_far.succeeded.merge(so_far.failed);
        next = walk(*child, frame, so_far.succeeded);
      } else if (child->link == Node::Link::on_success) {
        next = walk(*child, frame, so_far.succeeded);
        next.failed.merge(so_far.failed);
      } else {
        next = walk(*child, frame, so_far.failed);
        next.succeeded.merge(so_far.succeeded);
      }
      so_far = std::move(next);
    }
    return so_far;
  }

  Outcome walk_unordered(const Node& node, const Frame& frame, const Folders& folders) {
    const std::size_t first_command = trace_.commands.size();
    const std::size_t earlier_moves = moves_;
    Folders reached = folders;
    for (const Node* child : node.children) {
      const Outcome outcome = walk(*child, frame, reached);
      reached.merge(outcome.succeeded);
      reached.merge(outcome.failed);
    }
    const bool repeats_a_move = node.kind != Node::Kind::branches && moves_ > earlier_moves &&
                                (reached != folders || folders.may_be_elsewhere);
    if (node.kind == Node::Kind::function || repeats_a_move)
      deferred_commands_.emplace_back(first_command, trace_.commands.size());
    reached.may_be_elsewhere |= repeats_a_move;
    return {reached, reached};
  }

  void define_function(const std::string& name, const Frame& frame) {
    const programs::Program* shadowed = programs::find_program(name);
    if (shadowed != nullptr &&
        (shadowed->effect != Effect::not_builtin || shadowed->is(programs::Trait::transparent)))
      add_lone_doubt(name + "()", "changes what a known command means");
    if (frame.is_certain) shell_.functions.insert(name);
  }

  Outcome simple_command(const shell::Command& command, const Frame& frame,
                         const Folders& folders) {
    if (command.words.empty() && command.assignments.empty() && command.redirections.empty())
      return {folders, folders};
    OpenCommand open{.index = add_command(command.text, frame, folders),
                     .input = command.input.get()};
    traced(open).redirections = command.redirections;
    traced(open).has_unknown_input = command.input && !command.input->is_known();
    if (!command.words.empty()) {
      add_layer(open, command.words, command.assignments, frame, folders);
      return {open.moved.value_or(folders), folders};
    }
    bool keeps_meaning = true;
    for (const shell::Assignment& assignment : command.assignments)
      keeps_meaning &= shell_.assign(assignment, traced(open).doubts);
    set_needs_no_rule(open, keeps_meaning);
    return {folders, folders};
  }

  void separate_command(std::string_view text, Words words, const Word* input, const Frame& frame,
                        const Folders& folders) {
    OpenCommand open{.index = add_command(text, frame, folders), .input = input};
    add_layer(open, words, {}, frame, folders);
  }

  void set_needs_no_rule(const OpenCommand& open, bool needs_no_rule) {
    traced(open).needs_no_rule = traced(open).is_incidental = needs_no_rule;
  }

  // Each layer copies the words after it, so they are all paid for from one budget.
  bool can_afford(Words words, const Frame& frame) {
    std::size_t size = 0;
    for (const Word& word : words) size += word.text.size() + 1;
    if (frame.depth > depth_limit || frame.ways > ways_limit || size > text_budget_) return false;
    text_budget_ -= size;
    return true;
  }

  void add_layer(OpenCommand& open, Words words, std::span<const shell::Assignment> assignments,
                 Frame frame, const Folders& folders) {
    frame.depth += wrapper_depth;
    if (!can_afford(words, frame)) {
      traced(open).doubts.emplace_back("nests too deeply");
      return;
    }
    Layer layer{.words = words,
                .assignments = assignments,
                .folders = folders,
                .is_tainted_from_outside = frame.is_tainted};
    frame.is_tainted |= !shell_.pass_to_command(assignments, traced(open).doubts);
    std::vector<Launched> launched;
    if (words[0].is_known()) {
      const Invocation& invocation = layer.invocation.emplace(words, executables_);
      layer.hides_code = apply_to_shell(open, invocation, frame, folders);
      frame.ways *= invocation.readings().size();
      launched = launched_by(invocation, open.input);
      std::ranges::move(programs::launched_through(assignments), std::back_inserter(launched));
    } else {
      traced(open).doubts.emplace_back("runs a program that is not known until run time");
    }
    if (const Words rest = after_doubtful_start(words); !rest.empty())
      launched.push_back({.words = {rest.begin(), rest.end()}});
    layer.is_tainted = frame.is_tainted;
    layer.leads_on = !launched.empty() && std::ranges::all_of(launched, [](const Launched& inner) {
      return inner.transparent && inner.kind != Launched::Kind::unknown;
    });
    traced(open).layers.push_back(std::move(layer));
    for (const Launched& inner : keep(std::move(launched))) follow(open, inner, frame, folders);
  }

  // The command that remains if the first word is not the program; empty if it surely is.
  static Words after_doubtful_start(Words words) {
    // It may expand to nothing, or to a wrapper.
    if (words[0].kind == Word::Kind::any)
      return {std::ranges::find_if(words, &Word::is_known), words.end()};
    // Only a shell takes `NAME=value` for an assignment, but whoever wrote it meant one.
    const std::optional<shell::Assignment> assignment = programs::as_assignment(words[0]);
    const bool is_assignment = words[0].is_known() && assignment && is_identifier(assignment->name);
    return is_assignment ? words.subspan(1) : Words{};
  }

  // Builtins and functions. True if it runs code that the script does not show.
  bool apply_to_shell(OpenCommand& open, const Invocation& invocation, Frame& frame,
                      const Folders& folders) {
    const BuiltinResult result = shell_.run(invocation, traced(open).doubts);
    frame.is_tainted |= result.taints;
    if (result.effect == Effect::moves) {
      open.moved = trace_.folders.entered(folders, invocation.readings().back(), home_);
      ++moves_;
    }
    if (result.effect != Effect::not_builtin && result.effect != Effect::hides) {
      set_needs_no_rule(open, result.is_harmless && !frame.is_tainted);
      traced(open).needs_no_rule &= result.effect != Effect::needs_rule;
    }
    if (shell_.functions.contains(invocation.words()[0].text) && !frame.is_tainted)
      set_needs_no_rule(open, true);
    return result.effect == Effect::hides;
  }

  void follow(OpenCommand& open, const Launched& launched, Frame frame,
              const Folders& outer_folders) {
    if (launched.kind == Launched::Kind::unknown)
      return traced(open).doubts.push_back(launched.doubt);
    frame.is_tainted |= !launched.transparent;
    frame.is_certain &= launched.in_same_shell && !launched.later;
    Folders folders = outer_folders;
    folders.may_be_elsewhere |= launched.elsewhere;
    if (launched.kind != Launched::Kind::wrapped) {
      frame.handover = trace_.handovers.size();
      const std::string& word =
          launched.written.empty() ? launched.words[0].text : launched.written;
      trace_.handovers.push_back({.command = open.index, .word = word});
    }
    if (launched.kind == Launched::Kind::script && launched.in_same_shell)
      return follow_script(open, launched, frame, folders);

    // Another process knows none of this shell's functions, and `command` passes over them.
    ShellState::Names outer_functions = std::exchange(shell_.functions, {});
    if (launched.kind == Launched::Kind::script) {
      frame.dialect = launched.dialect;
      frame.is_certain = true;
      follow_script(open, launched, frame, folders);
    } else if (launched.kind == Launched::Kind::separate) {
      separate_command(display(launched.words), launched.words, open.input, frame, folders);
    } else {
      add_layer(open, launched.words, launched.assignments, frame, folders);
      if (!launched.in_same_shell && open.moved) open.moved->merge(outer_folders);
    }
    shell_.functions = std::move(outer_functions);
  }

  void follow_script(OpenCommand& open, const Launched& launched, const Frame& frame,
                     const Folders& folders) {
    set_needs_no_rule(open, !frame.is_tainted);
    const std::size_t first_command = trace_.commands.size();
    Outcome outcome = walk_script(launched.words[0].text, frame, folders);
    if (launched.later) deferred_commands_.emplace_back(first_command, trace_.commands.size());
    outcome.succeeded.merge(outcome.failed);
    if (launched.in_same_shell && outcome.succeeded != folders) open.moved = outcome.succeeded;
  }

  const std::string& home_;
  const policy::Executables& executables_;
  Trace trace_;
  Folders start_;
  ShellState shell_;
  std::size_t text_budget_ = 4 * shell::size_limit;
  std::size_t moves_ = 0;
  std::vector<std::pair<std::size_t, std::size_t>> deferred_commands_;  // may run again, or later
};

}  // namespace

std::vector<Word> words_to_expect(const TracedCommand& command, const Layer& layer) {
  std::vector<Word> words(layer.words.begin(), layer.words.end());
  // The `{}` of `find` is traced as one or two paths under its first starting point.
  for (Word& word : words) {
    if (command.handover && !word.is_known()) word.kind = Word::Kind::any;
  }
  return words;
}

Trace trace_script(std::string_view text, const Surroundings& surroundings,
                   const policy::Executables& executables) {
  return Tracer(surroundings, executables).of_script(text);
}

Trace trace_command(std::span<const std::string> words, const Surroundings& surroundings,
                    const policy::Executables& executables) {
  return Tracer(surroundings, executables).of_command(words);
}

}  // namespace vaultc::judge
