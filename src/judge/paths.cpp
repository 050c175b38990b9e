#include "judge/paths.hpp"

#include <map>

#include "base/path.hpp"
#include "base/text.hpp"
#include "judge/hosts.hpp"

namespace vaultc::judge {
namespace {

using access::Access;

// Each question costs the caller a walk along the path, so their size and depth are bounded.
constexpr std::size_t question_bytes_limit = std::size_t{8} << 20;
constexpr std::ptrdiff_t redirection_depth_limit = 128;

bool is_stream(std::string_view path) {
  return is_listed("/dev/null /dev/stdin /dev/stdout /dev/stderr /dev/tty /dev/zero", path) ||
         is_listed("/dev/full /proc/self/fd/1 /proc/self/fd/2", path) ||
         (parent_path(path) == "/dev/fd" && std::ranges::all_of(base_name(path), is_digit));
}

bool is_temporary(std::string_view path) {
  return std::ranges::any_of(split_words("/tmp /var/tmp /dev/shm /private/tmp"),
                             [&](std::string_view folder) { return is_within(path, folder); });
}

// Writing to `/dev/stdin` opens afresh whatever file was given for reading.
bool reopens_input(const shell::Redirection& redirection) {
  if (!redirection.writes) return false;
  const std::string path = normal_path(redirection.target.text, "/dev");  // it may have moved there
  return path == "/dev/stdin" ||
         (parent_path(path) == "/dev/fd" && !is_listed("1 2", base_name(path)));
}

class PathFinder {
 public:
  PathFinder(const Trace& trace, const Surroundings& surroundings, bool leaves_doubt_open)
      : trace_(trace),
        disk_(*surroundings.disk),
        checks_operands_(surroundings.unconfined),
        tmpdir_(trace.may_change_tmpdir ? std::nullopt : surroundings.tmpdir),
        found_{.workspace = surroundings.workspace, .leaves_doubt_open = leaves_doubt_open} {}

  PathUses run() && {
    const bool inputs_are_written =
        std::ranges::any_of(trace_.commands, [](const TracedCommand& command) {
          return std::ranges::any_of(command.redirections, reopens_input);
        });
    for (const TracedCommand& command : trace_.commands) {
      for (const shell::Redirection& redirection : command.redirections) {
        const bool writes = redirection.writes || inputs_are_written;
        const std::optional<shell::Word> expanded = with_tmpdir_expanded(redirection, command);
        add_redirection(expanded ? *expanded : redirection.target,
                        writes ? Access::write : Access::read, command.folders);
      }
      for (const Layer& layer : command.layers) {
        if (checks_operands_ && layer.invocation) add_operands(layer);
      }
      ++command_;
    }
    return std::move(found_);
  }

 private:
  void add(PathUse::Kind kind, std::size_t question = 0) {
    found_.uses.push_back({.kind = kind, .command = command_, .question = question});
  }

  // A shell that another command starts may be given other variables.
  std::optional<shell::Word> with_tmpdir_expanded(const shell::Redirection& redirection,
                                                  const TracedCommand& command) const {
    const std::optional<shell::InTmpdir>& path = redirection.in_tmpdir;
    if (!path || !tmpdir_ || command.handover) return std::nullopt;
    const std::string folder = tmpdir_->empty() && path->falls_back_to_tmp ? "/tmp" : *tmpdir_;
    const bool is_plain =
        is_absolute(folder) && folder.find_first_of(" \t\n*?[") == std::string::npos;
    if (!is_plain) return std::nullopt;
    return shell::Word{.text = folder + path->rest};
  }

  void add_redirection(const shell::Word& target, Access access, const Folders& folders) {
    if (is_connection(target)) return;
    if (!target.is_known() || (folders.may_be_elsewhere && !is_absolute(target.text)))
      add(PathUse::Kind::unknown);
    if (!target.is_known()) return;
    if (target.text.size() > path_size_limit ||
        std::ranges::count(target.text, '/') > redirection_depth_limit)
      return add(PathUse::Kind::past_limit);
    if (!found_.leaves_doubt_open || is_absolute(target.text))
      return add_in_each_folder(PathUse::Kind::redirection, target.text, access, folders);
    // The first folder is where each `cd` has worked. The others are doubt.
    if (folders.may_be_elsewhere) return;
    add_in_each_folder(PathUse::Kind::redirection, target.text, access,
                       {.known = {folders.known.at(0)}});
    if (folders.known.size() > 1) add(PathUse::Kind::unknown);
  }

  // The `status` of `git status`, which spares most hooks the table of paths. Some programs take a
  // file in that place, so there must be none.
  bool is_only_a_subcommand(const shell::Word& word, const Layer& layer) const {
    const auto is_this_word = [&](const programs::Operand& operand) {
      return operand.word == &word && operand.parent != nullptr;
    };
    const auto has_it_first = [&](const programs::Reading& reading) {
      return !reading.operands.empty() && is_this_word(reading.operands[0]);
    };
    const auto lacks_file = [&](FolderId folder) {
      return disk_.status(child_path(trace_.folders.path(folder), word.text)).kind ==
             FileKind::missing;
    };
    return word.is_known() && is_identifier(word.text) &&
           std::ranges::all_of(layer.invocation->readings(), has_it_first) &&
           std::ranges::all_of(layer.folders.known, lacks_file);
  }

  void add_operands(const Layer& layer) {
    for (const shell::Word& word : layer.words.subspan(1)) {
      if (is_only_a_subcommand(word, layer)) continue;
      add_operand(word.text, layer.folders);
      // A path may follow `=` or `@`, as in `--file=PATH` and `curl -d @PATH`.
      const std::size_t mark = word.text.find_last_of("=@");
      if (mark != std::string::npos) add_operand(word.text.substr(mark + 1), layer.folders);
    }
  }

  void add_operand(const std::string& text, const Folders& folders) {
    if (text.empty()) return;
    const bool looks_like_path = text[0] == '/' || text[0] == '.';
    const PathUse::Kind kind =
        looks_like_path ? PathUse::Kind::operand : PathUse::Kind::other_operand;
    if (text.size() <= path_size_limit)
      return add_in_each_folder(kind, text, Access::read, folders);
    // No kernel opens so long a path, but a program may shorten it first.
    for (const FolderId folder : folders.known) {
      std::string path = normal_path(text, trace_.folders.path(folder));
      if (path.size() <= path_size_limit) add_path(kind, std::move(path), Access::read);
    }
  }

  void add_in_each_folder(PathUse::Kind kind, const std::string& text, Access access,
                          const Folders& folders) {
    if (is_absolute(text)) return add_path(kind, text, access);
    for (const FolderId folder : folders.known)
      add_path(kind, child_path(trace_.folders.path(folder), text), access);
  }

  void add_path(PathUse::Kind kind, std::string path, Access access) {
    std::pair key(std::move(path), access);
    if (const auto asked = asked_.find(key); asked != asked_.end()) return add(kind, asked->second);
    if (is_stream(normal_path(key.first, "/"))) return;
    question_bytes_ += key.first.size();
    if (question_bytes_ > question_bytes_limit) return add(PathUse::Kind::past_limit);
    add(kind, found_.questions.size());
    found_.questions.push_back({.path = key.first, .access = access});
    asked_.emplace(std::move(key), asked_.size());
  }

  const Trace& trace_;
  const host::Disk& disk_;
  bool checks_operands_;
  std::optional<std::string> tmpdir_;
  PathUses found_;
  std::map<std::pair<std::string, Access>, std::size_t> asked_;
  std::size_t question_bytes_ = 0;
  std::size_t command_ = 0;
};

Reason path_prompt(std::string message) {
  return {.kind = Reason::Kind::path, .decision = Decision::prompt, .message = std::move(message)};
}

// `path` is the question's, in its normal form.
std::optional<Reason> reason_for(PathUse::Kind kind, Access access, const std::string& path,
                                 const PathAnswer& answer, const std::string& workspace) {
  const access::Ruling& ruling = answer.ruling;
  const bool is_refused = ruling.decision != Decision::allow;
  const bool is_outside = access == Access::write && !is_within(path, workspace) &&
                          !is_temporary(path) && !answer.is_temporary && !answer.is_approved;
  if (!is_refused && !is_outside) return std::nullopt;
  const bool is_operand = kind != PathUse::Kind::redirection;
  const char* verb = access == Access::write ? "writes " : "reads ";
  const std::string action = (is_operand ? "names " : verb) + shorten(path);
  if (is_refused && !ruling.rules.empty()) {
    return Reason{.kind = Reason::Kind::path,
                  .decision = is_operand ? Decision::prompt : ruling.decision,
                  .message = action,
                  .access_rule = ruling.rules[0]};
  }
  if (is_outside) return path_prompt(action + ", outside the workspace");
  if (kind == PathUse::Kind::other_operand) return std::nullopt;
  return path_prompt(action + ", which the policy does not grant");
}

}  // namespace

PathUses find_path_uses(const Trace& trace, const Surroundings& surroundings,
                        bool leaves_doubt_open) {
  return PathFinder(trace, surroundings, leaves_doubt_open).run();
}

void add_path_reasons(Verdict& verdict, const PathUses& paths,
                      std::span<const PathAnswer> answers) {
  std::vector<std::string> normal_paths;
  normal_paths.reserve(paths.questions.size());
  for (const PathQuestion& question : paths.questions)
    normal_paths.push_back(normal_path(question.path, "/"));

  for (const PathUse& use : paths.uses) {
    CommandVerdict& command = verdict.commands[use.command];
    if (use.kind == PathUse::Kind::unknown && paths.leaves_doubt_open) {
      command.add({.kind = Reason::Kind::note,
                   .message = "redirects to a path that is not known until run time, which the "
                              "sandbox then judges"});
      verdict.counts_on_supervision = true;
    } else if (use.kind == PathUse::Kind::unknown) {
      command.add(path_prompt("redirects to a path that is not known until run time"));
    } else if (use.kind == PathUse::Kind::past_limit || use.question >= answers.size()) {
      command.add(path_prompt("names a path that is too deep, or one too many, to be examined"));
      verdict.possibly_forbidden = true;
    } else if (std::optional<Reason> reason =
                   reason_for(use.kind, paths.questions[use.question].access,
                              normal_paths[use.question], answers[use.question], paths.workspace)) {
      command.add(std::move(*reason));
    }
  }
}

}  // namespace vaultc::judge
