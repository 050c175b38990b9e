#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "editor/edit.hpp"
#include "editor/names.hpp"

namespace vaultc::editor {

struct Completion {
  enum class Kind : std::uint8_t { argument, value, variable, function, method, module, keyword };

  Kind kind = Kind::variable;
  std::string label;
  std::string text;  // what is put in, if not the label
  std::string detail;
  std::string markdown;
  std::optional<Edit> load;  // which brings the name in
};

struct Completions {
  std::uint32_t begin = 0;        // each replaces the text from here to the cursor
  std::vector<Completion> items;  // the likeliest first; the editor filters them
};

Completions complete(Names& names, std::uint32_t offset);

}  // namespace vaultc::editor
