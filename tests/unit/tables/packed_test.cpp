#include <doctest/doctest.h>

#include "load/embedded.hpp"
#include "parser/parser.hpp"

using namespace vaultc;

namespace {

void require_same_tree(const ast::Block& one, const ast::Block& other);

void require_same_tree(const ast::Expression& one, const ast::Expression& other) {
  REQUIRE((std::tie(one.kind, one.op, one.height, one.span, one.text) ==
           std::tie(other.kind, other.op, other.height, other.span, other.text)));
  REQUIRE(one.operands.size() == other.operands.size());
  for (std::size_t at = 0; at < one.operands.size(); ++at)
    require_same_tree(one.operands[at], other.operands[at]);
  REQUIRE((one.function == nullptr) == (other.function == nullptr));
  if (one.function == nullptr) return;
  REQUIRE(one.function->name == other.function->name);
  REQUIRE(one.function->parameters.size() == other.function->parameters.size());
  for (std::size_t at = 0; at < one.function->parameters.size(); ++at) {
    const ast::Parameter& left = one.function->parameters[at];
    const ast::Parameter& right = other.function->parameters[at];
    REQUIRE((std::tie(left.kind, left.name, left.span) ==
             std::tie(right.kind, right.name, right.span)));
    require_same_tree(left.annotation, right.annotation);
    require_same_tree(left.fallback, right.fallback);
  }
  require_same_tree(one.function->result_annotation, other.function->result_annotation);
  require_same_tree(one.function->body, other.function->body);
}

void require_same_tree(const ast::Block& one, const ast::Block& other) {
  REQUIRE(one.size() == other.size());
  for (std::size_t at = 0; at < one.size(); ++at) {
    const ast::Statement& left = one[at];
    const ast::Statement& right = other[at];
    REQUIRE(
        (std::tie(left.kind, left.op, left.span) == std::tie(right.kind, right.op, right.span)));
    REQUIRE(left.operands.size() == right.operands.size());
    for (std::size_t part = 0; part < left.operands.size(); ++part)
      require_same_tree(left.operands[part], right.operands[part]);
    REQUIRE(left.blocks.size() == right.blocks.size());
    for (std::size_t part = 0; part < left.blocks.size(); ++part)
      require_same_tree(left.blocks[part], right.blocks[part]);
  }
}

}  // namespace

TEST_CASE("each standard module's packed tree is what parsing it gives") {
  REQUIRE(!load::embedded_modules().empty());
  for (const load::EmbeddedModule& module : load::embedded_modules()) {
    const Source source(std::string(module.name), std::string(module.lean_text));
    INFO(source.name());
    parser::Parser parser(source);
    ast::Unpacker unpacker(lean_tree(module), source);
    for (ast::Block parsed = parser.next(); !parsed.empty(); parsed = parser.next())
      require_same_tree(unpacker.next(), parsed);
    REQUIRE(unpacker.next().empty());
  }
}
