#pragma once

// The one lattice: allow < prompt < forbidden. Rules are joined by taking the strictest, which is
// commutative and associative, so the order of rules and files cannot matter. A default is not
// part of the join; it applies only where no rule matches.
//
// A project's policy that is not yet trusted may only raise a result. So every question is
// answered twice, by the trusted rules alone and by all rules, and the stricter answer stands.
//
// A trusted policy that has been edited has two versions: the copy that was accepted, and the files
// as they are. Each version answers by itself, and again the stricter answer stands.

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vaultc::access {

enum class Decision : std::uint8_t { allow, prompt, forbidden };

std::string_view name_of(Decision decision);
// Also takes "allowed" and "deny".
std::optional<Decision> parse_decision(std::string_view name);

constexpr Decision strictest(Decision a, Decision b) { return std::max(a, b); }

// Where a rule's authority comes from.
enum class Standing : std::uint8_t {
  base,        // a grant of the base profile
  protection,  // a restriction of the base profile; yields to a rule that names the same thing
  trusted,     // written in a trusted policy
  raise_only,  // written, but never a reason to permit anything
  // In one version of an edited policy; a rule that both have is `trusted`. Such a rule permits
  // only what the other version permits too, and lifts no protection.
  accepted_only,
  edited_only,
};

constexpr bool is_written(Standing standing) {
  return standing != Standing::base && standing != Standing::protection;
}

// The accepted copy, then the files as they are. The two are alike unless those were edited.
inline constexpr std::size_t version_count = 2;

// What applies where no rule matches.
struct Fallback {
  struct OfVersion {
    Decision trusted = Decision::forbidden;
    Decision joined = Decision::forbidden;  // with the defaults of untrusted files too
  };

  std::array<OfVersion, version_count> versions;

  static constexpr Fallback of(Decision decision) {
    const OfVersion alike{.trusted = decision, .joined = decision};
    return {.versions = {alike, alike}};
  }
  // What the trusted files alone would give.
  constexpr Decision trusted() const { return strictest(versions[0].trusted, versions[1].trusted); }
  constexpr Decision joined() const { return strictest(versions[0].joined, versions[1].joined); }
};

// Joins the rules that match one question.
class Join {
 public:
  void add(Decision decision, Standing standing);
  Decision result(Fallback fallback) const;
  // Where what was joined are defaults; `unset` stands in if there were no trusted ones.
  Fallback as_fallback(Decision unset) const;
  bool empty() const { return !versions_[0].all && !versions_[1].all; }

 private:
  struct OfVersion {
    std::optional<Decision> trusted;
    std::optional<Decision> all;
  };

  std::array<OfVersion, version_count> versions_;
};

// Tells a rule from every other in its policy and in the base profile, however alike they read.
struct RuleId {
  enum class Origin : std::uint8_t { launch, base_profile, policy, allowance };

  Origin origin = Origin::launch;  // such as the grant of the workspace, which has no number
  std::uint32_t number = 0;

  auto operator<=>(const RuleId&) const = default;
};

// A rule as people are told of it.
struct RuleInfo {
  std::string file;  // empty for the base profile
  std::uint32_t line = 0;
  std::string summary;  // such as `path_rule("**/.env", decision = "forbidden")`
  std::string justification;
  Decision decision = Decision::allow;
  RuleId id;

  bool is_written() const { return !file.empty(); }
  std::string place() const;  // "rules.star:4" or "base profile"
};

using RuleRef = std::shared_ptr<const RuleInfo>;

struct Ruling {
  Decision decision = Decision::forbidden;
  std::vector<RuleRef> rules;  // all that matched, strictest first; none if a default decided
};

// The ruling of `join`, to which the rules in `matched` were added.
Ruling conclude(const Join& join, Fallback fallback, std::vector<RuleRef> matched);

}  // namespace vaultc::access
