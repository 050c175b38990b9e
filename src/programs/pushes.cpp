// This follows git-push(1). A refspec with a colon names its destination. One without is looked up
// in `remote.NAME.push`, then in the branch's upstream if `push.default` says so, and otherwise
// names itself. With no refspec, those settings choose alone.

#include "programs/pushes.hpp"

#include "base/text.hpp"

namespace vaultc::programs {
namespace {

constexpr std::string_view updating_mark = "--updating";

std::string_view without_heads(std::string_view ref) {
  for (const std::string_view start : {"refs/heads/", "heads/"}) {
    if (ref.starts_with(start)) return ref.substr(start.size());
  }
  return ref;
}

std::string_view without_plus(std::string_view refspec) {
  return refspec.substr(refspec.starts_with('+') ? 1 : 0);
}

std::optional<std::string_view> what_the_star_takes(std::string_view pattern,
                                                    std::string_view name) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos || name.size() + 1 < pattern.size() ||
      !name.starts_with(pattern.substr(0, star)) || !name.ends_with(pattern.substr(star + 1)))
    return std::nullopt;
  return name.substr(star, name.size() + 1 - pattern.size());
}

Match certain_if(bool holds) { return holds ? Match::certain : Match::no; }

class Push {
 public:
  Push(const Element& branches, const Reading& reading, const Checkout* checkout)
      : branches_(branches),
        reading_(reading),
        checkout_(checkout),
        operands_(reading.plain_operands()) {}

  Match match() const {
    if (reading_.find("--all --mirror") != nullptr) return Match::certain;
    const auto is_unknown = [](const Word* word) { return !word->is_known(); };
    const auto is_unnamed = [](const Flag& flag) { return flag.name.empty(); };
    const bool has_gaps = std::ranges::any_of(operands_, is_unknown) ||
                          std::ranges::any_of(reading_.flags, is_unnamed);
    Match best = has_gaps ? Match::possible : Match::no;
    for (std::size_t at = 1; at < operands_.size(); ++at) {
      if (operands_[at]->is("tag") && at + 1 < operands_.size()) {
        ++at;
      } else if (operands_[at]->is_known()) {
        best = std::max(best, of_given(without_plus(operands_[at]->text)));
      }
    }
    // `send-pack` is given its refspecs by the `git push` that has been judged already.
    const bool names_nothing = operands_.size() < 2 && reading_.find("--tags --stdin") == nullptr;
    return names_nothing && !has_gaps ? of_defaults() : best;
  }

 private:
  std::vector<std::string_view> values_of(const std::string& name) const {
    std::vector<std::string_view> values;
    if (checkout_ == nullptr) return values;
    for (const auto& [key, value] : checkout_->settings) {
      if (key == name) values.emplace_back(value);
    }
    return values;
  }

  std::string setting(const std::string& name) const {
    const std::vector<std::string_view> values = values_of(name);
    return values.empty() ? "" : std::string(values.back());
  }

  std::string remote() const {
    if (!operands_.empty()) return operands_[0]->text;
    if (const Flag* flag = reading_.find("--repo"); flag != nullptr && flag->value)
      return flag->value->text;
    const std::string branch = "branch." + (checkout_ == nullptr ? "" : checkout_->branch);
    for (const std::string& name :
         {branch + ".pushremote", std::string("remote.pushdefault"), branch + ".remote"}) {
      if (std::string value = setting(name); !value.empty()) return value;
    }
    return "origin";
  }

  Match of_destination(std::string_view ref) const {
    const std::size_t star = ref.find('*');
    const std::string_view name = without_heads(ref);
    if (star == std::string_view::npos)
      return certain_if(!name.empty() && !name.starts_with("refs/") && branches_.matches(name));
    if (std::string_view("refs/heads/").starts_with(ref.substr(0, star))) return Match::certain;
    const Word covered{.kind = Word::Kind::one,
                       .text = std::string(name.substr(0, name.find('*'))),
                       .suffix = std::string(ref.substr(star + 1))};
    const auto is_covered = [&](const std::string& branch) { return covered.may_be(branch); };
    if (std::ranges::any_of(branches_.literals, is_covered)) return Match::certain;
    const bool may_meet_a_glob = !branches_.wildcards.empty() && !name.starts_with("refs/");
    return may_meet_a_glob ? Match::possible : Match::no;
  }

  Match of_refspec(std::string_view refspec) const {
    if (refspec == ":") return Match::certain;  // every branch that both sides have
    if (refspec.starts_with('^')) return Match::no;
    if (refspec != "HEAD" && refspec != "@")
      return of_destination(refspec.substr(refspec.rfind(':') + 1));
    return checkout_ == nullptr ? Match::possible : of_destination(checkout_->branch);
  }

  bool pushes_to_upstream() const {
    return is_listed("upstream tracking", setting("push.default"));
  }

  Match of_given(std::string_view refspec) const {
    if (refspec.find_first_of(":*") != std::string_view::npos || is_listed("HEAD @", refspec) ||
        reading_.find("-d") != nullptr)
      return of_refspec(refspec);
    const std::string branch(without_heads(refspec));
    const std::string full_name = "refs/heads/" + branch;  // Git looks up no shorter one
    for (const std::string_view configured : values_of("remote." + remote() + ".push")) {
      const std::string_view mapping = without_plus(configured);
      const std::string_view source = mapping.substr(0, mapping.find(':'));
      if (source == full_name) return of_refspec(mapping);
      if (const std::optional<std::string_view> part = what_the_star_takes(source, full_name))
        return of_refspec(replace_all(mapping, "*", *part));
    }
    const std::string upstream = setting("branch." + branch + ".merge");
    return of_destination(pushes_to_upstream() && !upstream.empty() ? upstream : refspec);
  }

  Match of_defaults() const {
    if (checkout_ == nullptr) return Match::possible;
    const std::string section = "remote." + remote();
    if (is_listed("true yes on 1", ascii_lower(setting(section + ".mirror"))))
      return Match::certain;
    const std::vector<std::string_view> configured = values_of(section + ".push");
    Match best = Match::no;
    for (const std::string_view refspec : configured)
      best = std::max(best, of_refspec(without_plus(refspec)));
    const std::string mode = setting("push.default");
    if (!configured.empty() || mode == "nothing") return best;
    return mode == "matching" ? Match::certain : of_given(checkout_->branch);
  }

  const Element& branches_;
  const Reading& reading_;
  const Checkout* checkout_;
  std::vector<const Word*> operands_;  // the remote, and then the refspecs
};

}  // namespace

bool is_updating_mark(const Element& element) {
  return element.literals.size() == 1 && element.literals[0] == updating_mark &&
         element.wildcards.empty();
}

bool asks_what_is_updated(const Pattern& pattern) {
  const std::vector<Element>& elements = pattern.elements;
  return elements.size() == 4 && is_updating_mark(elements[2]) && elements[0].matches("git") &&
         elements[1].matches("push");
}

Match match_push(const Pattern& pattern, const Reading& reading, const Checkout* checkout) {
  const bool is_push = reading.path.size() > 1 && reading.path[1]->is(Trait::refspecs);
  if (is_push && !reading.may_be_anything) {
    const Match match = Push(pattern.elements.back(), reading, checkout).match();
    return reading.is_far_fetched ? std::min(match, Match::possible) : match;
  }
  const Pattern any_push{.elements = {pattern.elements[0], pattern.elements[1]}};
  return std::min(match_reading(any_push, reading, {}), Match::possible);
}

}  // namespace vaultc::programs
