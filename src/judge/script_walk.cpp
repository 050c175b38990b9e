#include "base/text.hpp"
#include "judge/trial.hpp"

namespace vaultc::judge {

using shell::Node;

Trial::Trial(const Court& court)
    : court_(court),
      text_budget_(4 * shell::size_limit),
      matching_(court.policy.conditions.size()) {
  verdict_.conditions.resize(matching_.size(), Fit::none);
}

void Trial::add_command(std::span<const std::string> words) {
  const std::string text = shell_join(words);
  const shell::Command command{.text = text, .words = shell::known_words(words)};
  judge(command, {}, {{court_.surroundings.working_folder}});
}

void Trial::add_script(std::string_view text) {
  walk_script(text, {}, {{court_.surroundings.working_folder}});
}

Verdict Trial::conclude() && {
  check_evaluated_variables();
  settle_conditions();
  for (const auto& [first, last] : deferred_paths_) {
    for (std::size_t at = first; at < last && moves_ > 0; ++at)
      paths_[at].folders.may_be_elsewhere = true;
  }
  check_paths();
  check_remotes();

  std::erase_if(verdict_.commands,
                [](const CommandVerdict& command) { return command.reasons.empty(); });
  verdict_.decision = Decision::allow;
  for (CommandVerdict& command : verdict_.commands) {
    if (command.reasons.size() > 1)
      std::ranges::stable_sort(command.reasons, std::greater{}, &Reason::decision);
    verdict_.decision = strictest(verdict_.decision, command.decision);
  }
  return std::move(verdict_);
}

std::size_t Trial::open_verdict(std::string_view text) {
  verdict_.commands.push_back({.text = shorten(text, 2000), .decision = Decision::allow});
  return verdict_.commands.size() - 1;
}

void Trial::add_reason(std::size_t index, Reason reason) {
  CommandVerdict& command = verdict_.commands[index];
  command.decision = strictest(command.decision, reason.decision);
  if (command.reasons.empty() || command.reasons.back() != reason)
    command.reasons.push_back(std::move(reason));
}

void Trial::doubt(std::size_t index, std::string reason) {
  const Decision decision = strictest(Decision::prompt, access::Join().result(court_.fallback));
  add_reason(index,
             {.kind = Reason::Kind::opaque, .decision = decision, .message = std::move(reason)});
  verdict_.possibly_forbidden |= court_.forbids_something;
  for (Fit& fit : verdict_.conditions) fit = std::max(fit, Fit::possible);
  ++counted_commands_;
}

Trial::Outcome Trial::walk_script(std::string_view text, const Frame& frame,
                                  const Folders& folders) {
  const shell::Script script(text, court_.surroundings.home, frame.dialect);
  arrays_.insert(script.arrays().begin(), script.arrays().end());
  Outcome outcome = walk(script.root(), frame, folders);
  for (const shell::Doubt& found : script.doubts()) doubt(open_verdict(found.text), found.reason);
  evaluated_.insert(script.evaluated().begin(), script.evaluated().end());
  return outcome;
}

Trial::Outcome Trial::walk(const Node& node, Frame frame, const Folders& folders) {
  ++frame.depth;
  if (node.kind == Node::Kind::sequence) return walk_in_order(node, frame, folders);
  Frame inner = frame;
  inner.certain = false;
  if (node.kind == Node::Kind::command) {
    for (const Node* substitution : node.children) walk(*substitution, inner, folders);
    return judge(node.command, frame, folders);
  }
  if (node.kind == Node::Kind::subshell) {
    walk_in_order(node, inner, folders);
    return {folders, folders};
  }
  Outcome outcome = walk_unordered(node, inner, folders);
  if (node.kind == Node::Kind::function) {
    const Program* shadowed = court_.programs.find(node.name);
    if (shadowed != nullptr &&
        (shadowed->effect != Effect::not_builtin || shadowed->is(Trait::transparent))) {
      doubt(open_verdict(node.name + "()"), "changes what a known command means");
    }
    if (frame.certain) functions_.insert(node.name);
  }
  return outcome;
}

Trial::Outcome Trial::walk_in_order(const Node& node, Frame frame, const Folders& folders) {
  if (node.children.size() == 1) return walk(*node.children[0], frame, folders);
  Outcome so_far{folders, folders};
  for (const Node* child : node.children) {
    if (child->link == Node::Link::always) {
      so_far.succeeded.merge(so_far.failed);
      so_far = walk(*child, frame, so_far.succeeded);
      continue;
    }
    frame.certain = false;
    const bool on_success = child->link == Node::Link::on_success;
    Outcome next = walk(*child, frame, on_success ? so_far.succeeded : so_far.failed);
    on_success ? next.failed.merge(so_far.failed) : next.succeeded.merge(so_far.succeeded);
    so_far = std::move(next);
  }
  return so_far;
}

Trial::Outcome Trial::walk_unordered(const Node& node, const Frame& frame, const Folders& folders) {
  const std::size_t first_path = paths_.size();
  const std::size_t earlier_moves = moves_;
  Folders reached = folders;
  for (const Node* child : node.children) {
    const Outcome outcome = walk(*child, frame, reached);
    reached.merge(outcome.succeeded);
    reached.merge(outcome.failed);
  }
  // Code that moves and then runs again, or runs later, may be anywhere.
  const bool repeats_a_move = node.kind != Node::Kind::branches && moves_ > earlier_moves &&
                              (reached != folders || folders.may_be_elsewhere);
  if (node.kind == Node::Kind::function || repeats_a_move)
    deferred_paths_.emplace_back(first_path, paths_.size());
  reached.may_be_elsewhere |= repeats_a_move;
  return {reached, reached};
}

}  // namespace vaultc::judge
