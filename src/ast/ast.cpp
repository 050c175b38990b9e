#include "ast/ast.hpp"

namespace vaultc::ast {
namespace {

struct OperatorFacts {
  std::string_view spelling;
  int precedence;
};

// In the order of `Operator`.
constexpr OperatorFacts operator_facts[] = {
    {"or", 1}, {"and", 2}, {"not", 3},    {"==", 4}, {"!=", 4},  {"<", 4},  {">", 4},  {"<=", 4},
    {">=", 4}, {"in", 4},  {"not in", 4}, {"|", 5},  {"^", 6},   {"&", 7},  {"<<", 8}, {">>", 8},
    {"+", 9},  {"-", 9},   {"*", 10},     {"/", 10}, {"//", 10}, {"%", 10}, {"~", 11}};

}  // namespace

std::string_view spelling_of(Operator op) { return operator_facts[static_cast<int>(op)].spelling; }

int precedence_of(Operator op) { return operator_facts[static_cast<int>(op)].precedence; }

}  // namespace vaultc::ast
