#pragma once

// Visits every node of a tree, each before its parts, the bodies of functions included. `visit`
// takes a Statement, an Expression or a Parameter, which is constant if the tree is.

#include <type_traits>

#include "ast/ast.hpp"

namespace vaultc::ast {

template <typename Node, typename Kind>
inline constexpr bool is_a = std::is_same_v<std::remove_cvref_t<Node>, Kind>;

template <typename Node, typename Visit>
void walk(Node& node, const Visit& visit) {
  const auto each = [&](auto& parts) {
    for (auto& part : parts) walk(part, visit);
  };
  if constexpr (is_a<Node, Block>) {
    each(node);
  } else if constexpr (is_a<Node, Statement>) {
    visit(node);
    each(node.operands);
    each(node.blocks);
  } else if constexpr (is_a<Node, Parameter>) {
    visit(node);
    walk(node.annotation, visit);
    walk(node.fallback, visit);
  } else {
    visit(node);
    each(node.operands);
    if (!node.function) return;
    std::conditional_t<std::is_const_v<Node>, const Function, Function>& function = *node.function;
    each(function.parameters);
    walk(function.result_annotation, visit);
    each(function.body);
  }
}

// The same for the nodes of one kind.
template <typename Kind, typename Node, typename Visit>
void walk_each(Node& root, const Visit& visit) {
  walk(root, [&](auto& node) {
    if constexpr (is_a<decltype(node), Kind>) visit(node);
  });
}

}  // namespace vaultc::ast
