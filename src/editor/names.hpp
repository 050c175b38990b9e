#pragma once

// What the names in a document mean, through its `load`s and the builtins. Nothing is run.

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "editor/documents.hpp"
#include "editor/help.hpp"
#include "editor/place.hpp"

namespace vaultc::editor {

inline constexpr std::string_view standard_prefix = "@std//";

// A definition, and the file that has it.
struct Meaning {
  Definition definition;
  const Outline* outline = nullptr;

  // Unset for what is no function.
  std::optional<Help> help() const;
  std::string markdown() const;
};

// A function that is being called, and the parameter that the cursor's argument is for.
struct Signature {
  Help help;
  std::optional<std::size_t> parameter;
};

// The name that a cursor is on.
struct Reference {
  Span span;
  Span target;  // empty, at the start of a file, for a module
  std::string markdown;
  bool is_argument = false;  // the name in `name = value`
};

// What it gives lives as long as it does.
class Names {
 public:
  explicit Names(const Scene& scene);

  const Outline& document() const { return document_; }
  const Outline& builtins() const { return builtins_; }
  // What `load(name, ...)` means in the document; null if it cannot be read, or may not be.
  const Outline* module(const std::string& name);

  // A loaded name is followed to its module, if that has it.
  Meaning follow(const Definition& definition);
  std::optional<Meaning> find(std::string_view name, std::uint32_t offset);
  std::optional<Signature> signature(const CallSite& call, std::uint32_t offset);
  std::optional<Reference> reference_at(std::uint32_t offset);

 private:
  std::optional<Reference> reference_in_load(const ast::Statement& load, std::uint32_t offset);
  std::optional<Reference> reference_to_parameter(const Span& word, std::string_view function);
  std::optional<Meaning> exported(const std::string& module_name, std::string_view name);

  const Scene& scene_;
  Outline document_;
  Outline builtins_;
  std::map<std::string, Outline> modules_;
};

}  // namespace vaultc::editor
