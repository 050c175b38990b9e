#pragma once

// The syntax tree: plain data. The comment on each kind lists its operands in order.

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace vaultc::ast {

enum class Operator : std::uint8_t {
  logical_or,
  logical_and,
  logical_not,
  equal,
  not_equal,
  less,
  greater,
  less_equal,
  greater_equal,
  in,
  not_in,
  bit_or,
  bit_xor,
  bit_and,
  shift_left,
  shift_right,
  plus,
  minus,
  times,
  divide,
  floor_divide,
  remainder,
  invert,
};

std::string_view spelling_of(Operator op);
// Of the operator between two operands; higher binds tighter.
int precedence_of(Operator op);

// Where a name's value lives. The resolver fills this in.
struct Binding {
  enum class Scope : std::uint8_t { global, local, captured };

  Scope scope = Scope::global;
  std::uint32_t index = 0;
};

struct Function;

struct Expression {
  enum class Kind : std::uint8_t {
    absent,  // an optional part that was left out
    name,
    integer,
    floating,
    string,
    bytes,
    ellipsis,
    format,              // parts: strings and fields
    field,               // value; `text` is "r" for `!r`
    list,                // items
    tuple,               // items
    dict,                // key, value, key, value...
    list_comprehension,  // item, clauses
    dict_comprehension,  // key, value, clauses
    for_clause,          // target, iterable
    if_clause,           // condition
    unary,               // operand
    binary,              // left, right
    choice,              // if true, condition, if false
    attribute,           // object; `text` is the attribute
    index,               // object, index
    slice,               // object, start, stop, step
    call,                // function, arguments
    named,               // value; the argument `text = value`
    spread,              // value; the argument `*value`
    spread_named,        // value; the argument `**value`
    function,            // none; a `lambda`, or the value of a `def`
  };

  Kind kind = Kind::absent;
  Operator op = Operator::plus;
  std::uint16_t height = 1;  // of this tree, which the parser bounds so that recursion is safe
  Binding binding;
  Span span;
  std::string text;  // a name, a number as written, or a string's value
  std::vector<Expression> operands;
  std::shared_ptr<Function> function;

  explicit operator bool() const { return kind != Kind::absent; }
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  enum class Kind : std::uint8_t {
    expression,   // value
    assign,       // target, value, and perhaps an annotation; also `def`
    update,       // target, value; such as `+=`
    conditional,  // conditions; a block for each, and perhaps one for `else`
    loop,         // target, iterable; one block
    load,         // module, then each local name and the name that it takes
    leave,        // `return`: value
    stop,         // `break`
    skip,         // `continue`
    pass,
  };

  Kind kind = Kind::pass;
  Operator op = Operator::plus;
  Span span;
  std::vector<Expression> operands;
  std::vector<Block> blocks;
};

struct Parameter {
  enum class Kind : std::uint8_t { ordinary, named_only, extra, extra_named };

  Kind kind = Kind::ordinary;
  std::string name;
  Span span;
  Expression annotation;
  Expression fallback;
};

struct Function {
  std::string name;
  std::vector<Parameter> parameters;  // they take the first local slots, in order
  Expression result_annotation;
  Block body;

  // From the resolver.
  std::uint32_t local_count = 0;
  std::vector<Binding> captures;  // as the enclosing function knows them
};

}  // namespace vaultc::ast
