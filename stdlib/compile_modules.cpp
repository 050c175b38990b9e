// Runs at build time: parses each module's lean text, and writes the trees as the constant tables
// that src/load/embedded.cpp includes.

#include "ast/packed.hpp"
#include "base/table_writer.hpp"
#include "load/embedded.hpp"
#include "parser/parser.hpp"

namespace {

using namespace vaultc;

constexpr load::EmbeddedModule modules[] = {
#include "stdlib/modules.inc"
};

std::string braced(std::span<const ast::PackedNumber> numbers) {
  std::string text = "{";
  for (const ast::PackedNumber number : numbers) text += std::to_string(number) + ",";
  return text + "}";
}

std::string tree_tables() {
  std::string parts;
  std::string trees;
  for (std::size_t at = 0; at < std::size(modules); ++at) {
    const Source source(std::string(modules[at].name), std::string(modules[at].lean_text));
    parser::Parser parser(source);
    ast::Packer packer;
    for (ast::Block block = parser.next(); !block.empty(); block = parser.next()) packer.add(block);
    const std::string numbers = "numbers_" + std::to_string(at);
    const std::string text = "text_" + std::to_string(at);
    parts += "constexpr ast::PackedNumber " + numbers + "[] = " + braced(packer.packed().numbers) +
             ";\n";
    parts += "constexpr char " + text + "[] = " + string_literal(packer.packed().text) + ";\n";
    trees += "{" + numbers + ", {" + text + ", sizeof " + text + " - 1}},\n";
  }
  return parts + "constexpr ast::Packed tree_table[] = {\n" + trees + "};\n";
}

}  // namespace

int main(int count, char** arguments) {
  return count == 2 ? write_tables(arguments[1], tree_tables) : EXIT_FAILURE;
}
