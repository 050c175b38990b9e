// A sandbox has one view of the files and one set of variables, so a grant of those reaches every
// command of a script. It holds without a prompt only if each command either matches or is a
// bystander: a builtin or a plain filter that names nothing granted.
//
// Hosts can be kept apart, since each connection is shown to the supervisor. Then each distinct set
// of matches becomes a scope, with conditions of its own, and the commands that belong to one are
// listed so that they can be recognised as they start.

#include "judge/fits.hpp"

#include <utility>

#include "base/glob.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "judge/grants.hpp"
#include "judge/hosts.hpp"
#include "programs/filters.hpp"
#include "programs/npm.hpp"

namespace vaultc::judge {
namespace {

using policy::Fit;
using policy::Pattern;
using shell::Word;

// Past this many, the bystanders are counted instead of examined.
constexpr std::size_t bystanders_paths_limit = 1000;

struct Meeting {
  std::size_t condition = 0;
  Fit fit = Fit::none;
  const Layer* layer = nullptr;  // for `all`, the outermost that matches
};

// What a command could do with a grant that is meant for another.
struct Reach {
  bool is_unbounded = false;
  bool has_unknown_path = false;
  std::vector<std::string> paths;
};

void add_path(Reach& reach, const Word& word, const Folders& folders, const Trace& trace) {
  if (!word.is_known() || (folders.may_be_elsewhere && !is_absolute(word.text))) {
    reach.has_unknown_path = true;
  } else if (is_absolute(word.text)) {
    if (word.text != "/dev/null") reach.paths.push_back(word.text);
  } else {
    for (const FolderId folder : folders.known)
      reach.paths.push_back(child_path(trace.folders.path(folder), word.text));
  }
}

Reach reach_of(const TracedCommand& command, const Trace& trace) {
  Reach reach;
  for (const shell::Redirection& redirection : command.redirections) {
    reach.is_unbounded |= is_connection(redirection.target) ||
                          (!redirection.target.is_known() && !redirection.in_tmpdir &&
                           std::string_view("/dev/tcp/").starts_with(redirection.target.text));
    add_path(reach, redirection.target, command.folders, trace);
  }
  if (command.is_incidental) return reach;
  const Layer* only = command.layers.size() == 1 ? command.layers.data() : nullptr;
  const std::optional<std::vector<Word>> files =
      only != nullptr && only->invocation && !only->is_tainted
          ? files_of_plain_filter(*only->invocation)
          : std::nullopt;
  if (!files) return {.is_unbounded = true};
  for (const Word& file : *files) add_path(reach, file, only->folders, trace);
  return reach;
}

bool mentions_variable(std::string_view text, std::span<const std::string_view> globs) {
  for (const auto* at = text.begin();
       (at = std::find_if(at, text.end(), is_name_character)) != text.end();) {
    const auto* start = std::exchange(at, std::find_if_not(at, text.end(), is_name_character));
    const std::string_view name(start, at);
    if (std::ranges::any_of(globs, [&](std::string_view glob) { return glob_matches(glob, name); }))
      return true;
  }
  return false;
}

// As a bare `set` or `export -p` does.
bool lists_variables(const Layer& layer) {
  if (!layer.invocation) return false;
  const std::string& key = layer.invocation->key();
  if (key == "set") return layer.words.size() == 1;
  return is_listed("export declare typeset readonly local", key) &&
         layer.invocation->readings().back().plain_operands().empty();
}

bool may_read_variables(const TracedCommand& command, const Reach& reach,
                        std::span<const std::string_view> globs) {
  const auto is_environment = [](const std::string& path) { return has_text(path, "environ"); };
  return reach.has_unknown_path || std::ranges::any_of(reach.paths, is_environment) ||
         command.has_unknown_input || command.text.ends_with("...") ||
         mentions_variable(command.text, globs) ||
         std::ranges::any_of(command.layers, lists_variables);
}

// `pip3` is `pip`.
std::string_view without_number(std::string_view name) {
  return name.substr(0, name.find_last_not_of(".0123456789") + 1);
}

bool spells_a_path_for(const std::vector<Pattern>& conditions, const std::string& typed) {
  const auto is_its_path = [&](const std::string& literal) {
    return contains(literal, '/') && !is_absolute(literal) &&
           without_number(base_name(literal)) == without_number(typed);
  };
  return contains(typed, '/') || std::ranges::any_of(conditions, [&](const Pattern& condition) {
           return std::ranges::any_of(condition.elements[0].literals, is_its_path);
         });
}

// Such an `npx` fetches nothing, so it needs the user's settings no more than `npm test` does.
bool runs_installed_tool(const Layer& layer, const Trace& trace, const Surroundings& surroundings) {
  const std::optional<std::string> tool = programs::tool_run_by_npx(layer.invocation.value());
  if (!tool || layer.folders.may_be_elsewhere) return false;
  return std::ranges::all_of(layer.folders.known, [&](FolderId start) {
    for (std::string folder = trace.folders.path(start);
         folder != "/" && is_within(folder, surroundings.workspace);
         folder = std::string(parent_path(folder))) {
      const std::string path = child_path(folder, "node_modules/.bin/" + *tool);
      if (host::resolve(*surroundings.disk, path).kind == FileKind::file) return true;
    }
    return false;
  });
}

class Fitter {
 public:
  Fitter(Verdict& verdict, const Trace& trace, bool has_doubt, const PreparedPolicy& prepared,
         const Surroundings& surroundings, const Circumstances& circumstances)
      : verdict_(verdict),
        trace_(trace),
        prepared_(prepared),
        surroundings_(surroundings),
        circumstances_(circumstances),
        conditions_(prepared.policy.conditions),
        has_doubt_(has_doubt) {}

  std::vector<std::string> run() && {
    verdict_.conditions.assign(conditions_.size(), has_doubt_ ? Fit::possible : Fit::none);
    if (conditions_.empty()) return {};
    meetings_.reserve(trace_.commands.size());
    for (const TracedCommand& command : trace_.commands) meet(command);
    const bool is_uniform = trace_.commands.size() == 1 && !has_doubt_;
    const auto is_met = [](Fit fit) { return fit != Fit::none; };
    if (is_uniform || std::ranges::none_of(verdict_.conditions, is_met)) return {};

    grants_ = grants_of(prepared_.policy, circumstances_.idle_grants);
    for (const TracedCommand& command : trace_.commands)
      reaches_.push_back(reach_of(command, trace_));
    is_followed_.resize(conditions_.size());
    for (std::size_t at = 0; at < conditions_.size(); ++at) settle(at);
    if (contains(is_followed_, true)) make_scopes();
    return std::move(bystanders_paths_);
  }

 private:
  void meet(const TracedCommand& command) {
    std::vector<Meeting>& found = meetings_.emplace_back();
    for (std::size_t at = 0; at < conditions_.size(); ++at) {
      Meeting meeting{.condition = at};
      for (const Layer& layer : command.layers) {
        if (!layer.invocation || meeting.fit == Fit::all) continue;
        if (!layer.is_tainted && layer.invocation->is_written_as(conditions_[at])) {
          meeting = {.condition = at, .fit = Fit::all, .layer = &layer};
        } else if (layer.invocation->may_read_as(conditions_[at], prepared_.home) !=
                   programs::Match::no) {
          meeting.fit = Fit::possible;
        }
      }
      if (meeting.fit == Fit::none) continue;
      found.push_back(meeting);
      verdict_.conditions[at] = std::max(verdict_.conditions[at], meeting.fit);
    }
  }

  Fit fit_of(std::size_t command, std::size_t condition) const {
    const std::vector<Meeting>& found = meetings_[command];
    const auto meeting = std::ranges::lower_bound(found, condition, {}, &Meeting::condition);
    return meeting != found.end() && meeting->condition == condition ? meeting->fit : Fit::none;
  }

  // Whether a command that does not match could use what hangs on the condition.
  bool has_stranger(std::size_t condition, Fit wanted) {
    if (has_doubt_) return true;
    const Grants& grants = grants_[condition];
    std::vector<std::string> paths;
    for (std::size_t at = 0; at < trace_.commands.size(); ++at) {
      if (fit_of(at, condition) >= wanted) continue;
      const Reach& reach = reaches_[at];
      if (reach.is_unbounded) return true;
      if (!grants.variables.empty() &&
          may_read_variables(trace_.commands[at], reach, grants.variables))
        return true;
      if (grants.paths == Grants::Paths::none) continue;
      paths.insert(paths.end(), reach.paths.begin(), reach.paths.end());
      if (reach.has_unknown_path || (circumstances_.bystanders_name_a_grant && !paths.empty()) ||
          bystanders_paths_.size() + paths.size() > bystanders_paths_limit)
        return true;
    }
    if (wanted == Fit::all) std::ranges::move(paths, std::back_inserter(bystanders_paths_));
    return false;
  }

  bool needs_paths(std::size_t condition) const {
    const Grants::Paths paths = grants_[condition].paths;
    if (paths != Grants::Paths::settings) return paths == Grants::Paths::needed;
    const auto needs_settings = [&](const Meeting& meeting) {
      return meeting.condition == condition && meeting.fit == Fit::all &&
             !runs_installed_tool(*meeting.layer, trace_, surroundings_);
    };
    return !circumstances_.judges_starts ||
           std::ranges::any_of(meetings_, [&](const std::vector<Meeting>& found) {
             return std::ranges::any_of(found, needs_settings);
           });
  }

  void settle(std::size_t condition) {
    Fit& fit = verdict_.conditions[condition];
    const Grants& grants = grants_[condition];
    const bool can_follow = circumstances_.follows_hosts;
    if (fit == Fit::possible)
      is_followed_[condition] = can_follow && grants.host_prompts && has_stranger(condition, fit);
    if (fit != Fit::all || !has_stranger(condition, fit)) return;

    is_followed_[condition] = can_follow && (grants.hosts || grants.host_prompts);
    const bool must_ask =
        needs_paths(condition) || !grants.variables.empty() || (grants.hosts && !can_follow);
    fit = !must_ask && grants.paths != Grants::Paths::none ? Fit::withheld : Fit::mixed;
    if (!must_ask) return;
    std::size_t first = 0;
    while (fit_of(first, condition) != Fit::all) ++first;
    verdict_.commands[first].add(
        {.kind = Reason::Kind::condition,
         .decision = Decision::prompt,
         .message =
             "has grants that would reach the script's other commands too; run it by itself"});
  }

  // The scope that the command's own matches give it, on top of those of what started it.
  std::size_t scope_for(std::size_t command, std::size_t inherited) {
    std::vector<Conditions>& scopes = verdict_.terms.host_scopes;
    Conditions own = scopes[inherited];
    for (const Meeting& meeting : meetings_[command]) {
      if (is_followed_[meeting.condition])
        own[meeting.condition] = std::max(own[meeting.condition], meeting.fit);
    }
    if (own == scopes[inherited]) return inherited;
    const auto is_granted = [&](const Meeting& meeting) {
      return meeting.fit == Fit::all && is_followed_[meeting.condition];
    };
    if (inherited <= suspects_scope && std::ranges::none_of(meetings_[command], is_granted))
      return suspects_scope;
    const std::size_t found = std::ranges::find(scopes, own) - scopes.begin();
    if (found == scope_limit) return suspects_scope;
    if (found == scopes.size()) scopes.push_back(std::move(own));
    return found;
  }

  bool has_grant(const Conditions& scope) const {
    for (std::size_t at = 0; at < scope.size(); ++at) {
      if (is_followed_[at] && scope[at] == Fit::all && grants_[at].hosts) return true;
    }
    return false;
  }

  void show(std::size_t index) {
    const TracedCommand& command = trace_.commands[index];
    const std::size_t scope = verdict_.commands[index].scope;
    for (const Layer& layer : command.layers) {
      if (!layer.invocation || layer.is_tainted) return;
      ShownCommand shown{.leads_on = layer.leads_on};
      for (const Meeting& meeting : meetings_[index]) {
        if (meeting.layer != &layer || !is_followed_[meeting.condition]) continue;
        shown.scope = scope;
      }
      if (shown.scope == neighbours_scope && !shown.leads_on) continue;
      const bool leads_to_no_grant =
          !shown.leads_on && !has_grant(verdict_.terms.host_scopes[scope]);
      shown.may_be_projects_own =
          leads_to_no_grant || spells_a_path_for(conditions_, layer.words[0].text);
      shown.words = words_to_expect(command, layer);
      verdict_.terms.shown.push_back(std::move(shown));
    }
  }

  void make_scopes() {
    const auto with_followed_at = [&](Fit fit) {
      Conditions conditions = verdict_.conditions;
      for (std::size_t at = 0; at < conditions.size(); ++at) {
        if (is_followed_[at]) conditions[at] = fit;
      }
      return conditions;
    };
    verdict_.terms.host_scopes = {with_followed_at(Fit::elsewhere),
                                  with_followed_at(Fit::possible)};
    verdict_.counts_on_supervision = true;
    for (std::size_t at = 0; at < trace_.commands.size(); ++at) {
      const std::optional<std::size_t>& handover = trace_.commands[at].handover;
      const std::size_t inherited =
          handover ? verdict_.commands[trace_.handovers[*handover].command].scope
                   : neighbours_scope;
      verdict_.commands[at].scope = scope_for(at, inherited);
      verdict_.terms.has_suspects |= has_doubt_ || verdict_.commands[at].scope == suspects_scope;
      show(at);
    }
  }

  Verdict& verdict_;
  const Trace& trace_;
  const PreparedPolicy& prepared_;
  const Surroundings& surroundings_;
  const Circumstances& circumstances_;
  const std::vector<Pattern>& conditions_;
  bool has_doubt_;
  std::vector<std::vector<Meeting>> meetings_;  // for each command, by condition
  std::vector<Reach> reaches_;                  // for each command
  std::vector<Grants> grants_;                  // for each condition, as is the next
  std::vector<bool> is_followed_;
  std::vector<std::string> bystanders_paths_;
};

}  // namespace

std::vector<std::string> fit_conditions(Verdict& verdict, const Trace& trace, bool has_doubt,
                                        const PreparedPolicy& prepared,
                                        const Surroundings& surroundings,
                                        const Circumstances& circumstances) {
  return Fitter(verdict, trace, has_doubt, prepared, surroundings, circumstances).run();
}

}  // namespace vaultc::judge
