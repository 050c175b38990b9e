#pragma once

// Turns the arguments of the rule builtins into policy data, so that every misuse reads alike.

#include <string>
#include <string_view>
#include <vector>

#include "base/error_codes.hpp"
#include "eval/call.hpp"
#include "policy/policy.hpp"

namespace vaultc::load {

// What `glob()`, `regex()`, `any_arg()` and `any_args()` give.
struct ElementValue final : eval::Native {
  explicit ElementValue(policy::Element made) : element(std::move(made)) {}

  std::string_view type_name() const override { return "pattern_element"; }
  std::string repr() const override { return element.text(); }

  policy::Element element;
};

// A value, and the parameter that it was given for. Each reader throws a located Error.
struct Argument {
  const eval::Call* call = nullptr;
  std::string_view name;
  std::size_t position = 0;
  eval::Value value;

  explicit operator bool() const { return value.is_given(); }
  // For a part of this value.
  Argument part(const eval::Value& item) const { return {call, name, position, item}; }
  Span span() const { return call->span_of(name, position); }
  [[noreturn]] void refuse(ErrorCode code, std::string_view problem, std::string fix = {}) const;

  const std::string& string() const;
  bool boolean() const;
  // None if it was left out.
  std::vector<Argument> list() const;
  // The same, but one item may stand for a list of it.
  std::vector<Argument> one_or_list() const;
  std::size_t choice(std::span<const std::string_view> choices) const;

  policy::Decision decision() const;
  policy::Pattern pattern() const;
  // A list of words, or a string that is split as a shell would.
  std::vector<std::string> command() const;
  access::HostPattern host() const;
  access::Ports ports() const;
  access::Access access() const;
  std::string path() const;
};

template <std::size_t count>
std::array<Argument, count> unpack(eval::Call& call, const std::string_view (&names)[count],
                                   std::size_t named_from = count) {
  std::array<eval::Value, count> values = call.unpack(names, named_from);
  std::array<Argument, count> arguments;
  for (std::size_t at = 0; at < count; ++at) {
    arguments[at] = {&call,
                     names[at].substr(0, names[at].size() - (names[at].ends_with('?') ? 1 : 0)), at,
                     std::move(values[at])};
  }
  return arguments;
}

}  // namespace vaultc::load
