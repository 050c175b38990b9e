// The base profile, from the tables that compile_base_profile.cpp made of private/base.star. They
// hold offsets, since each pointer would have to be relocated whenever the program starts.

#include "load/loader.hpp"

namespace vaultc::load {
namespace {

using access::Access;
using policy::Decision;
using policy::Standing;

// Part of a table.
struct Slice {
  std::uint32_t first = 0;
  std::uint32_t size = 0;
};

struct MadeRule {
  std::uint32_t number = 0;
  Decision decision = Decision::forbidden;
  Standing standing = Standing::protection;
  Slice subject;  // the path, or the variable's name
  Slice justification;
  Slice summary;
  Slice call;  // `text_table` opens with the source, so these two are offsets in both
  Slice statement;
};

struct MadePathRule {
  MadeRule rule;
  access::AccessSet access;
  Slice unless;  // of `exception_table`
};

#include "stdlib/base.inc"

std::string_view text_at(Slice slice) { return {text_table + slice.first, slice.size}; }

void fill(policy::Rule& rule, const MadeRule& made, const Source& source) {
  const auto span_at = [&](Slice slice) {
    return Span{.source = &source, .begin = slice.first, .end = slice.first + slice.size};
  };
  rule.id = {.origin = access::RuleId::Origin::base_profile, .number = made.number};
  rule.decision = made.decision;
  rule.standing = made.standing;
  rule.justification = text_at(made.justification);
  rule.call = span_at(made.call);
  rule.statement = span_at(made.statement);
  rule.made_summary = text_at(made.summary);
}

policy::Policy policy_from_tables() {
  policy::Policy base;
  const Source& source = *base.sources.emplace_back(std::make_shared<Source>(
      std::string(text_at(source_name)), std::string(text_at(source_text))));
  base.rule_count = std::size(path_table) + std::size(variable_table);
  base.paths.reserve(std::size(path_table));
  for (const MadePathRule& made : path_table) {
    policy::PathRule& rule = base.paths.emplace_back();
    fill(rule, made.rule, source);
    rule.path = text_at(made.rule.subject);
    rule.access = made.access;
    for (const Slice path : std::span(exception_table).subspan(made.unless.first, made.unless.size))
      rule.unless.emplace_back(text_at(path));
  }
  base.variables.reserve(std::size(variable_table));
  for (const MadeRule& made : variable_table) {
    policy::VariableRule& rule = base.variables.emplace_back();
    fill(rule, made, source);
    rule.name = text_at(made.subject);
  }
  return base;
}

}  // namespace

const policy::Policy& base_profile() {
  static const policy::Policy base = policy_from_tables();
  return base;
}

}  // namespace vaultc::load
