#pragma once

// The paths that a script names. What a policy says of a path depends on links and on the base
// profile, which are not the judge's business. So it lists its questions, and is given the answers.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "access/files.hpp"
#include "judge/trace.hpp"
#include "judge/verdict.hpp"

namespace vaultc::judge {

// To be held to the path rules and the base profile, following links. A refusal with no rules means
// "outside what the sandbox grants".
struct PathQuestion {
  std::string path;  // absolute, but not normal: a `..` may follow a link
  access::Access access = access::Access::read;
};

struct PathAnswer {
  access::Ruling ruling;
  bool is_temporary = false;  // beyond the usual folders: nothing that is written there is kept
  bool is_approved = false;   // a person has allowed this very place for the session
};

struct PathUse {
  enum class Kind : std::uint8_t {
    redirection,
    operand,        // that looks like a path
    other_operand,  // so only a rule that names it matters
    unknown,        // a redirection to a path that is not known until run time
    past_limit,     // not examined
  };

  Kind kind = Kind::redirection;
  std::size_t command = 0;
  std::size_t question = 0;  // for the first three kinds
};

struct PathUses {
  std::vector<PathQuestion> questions;  // each once
  std::vector<PathUse> uses;
  std::string workspace;
  bool leaves_doubt_open = false;  // a path that is not known is left to the sandbox
};

PathUses find_path_uses(const Trace& trace, const Surroundings& surroundings,
                        bool leaves_doubt_open = false);

// `answers` has one for each question.
void add_path_reasons(Verdict& verdict, const PathUses& paths, std::span<const PathAnswer> answers);

}  // namespace vaultc::judge
