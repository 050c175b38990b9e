#pragma once

// Changes a JSON text in place. Parsing it and printing it again would round large numbers, drop
// repeated keys, and respell escapes and layout, in a file that belongs to someone else.

#include <optional>
#include <string>
#include <vector>

#include "base/json_fwd.hpp"

namespace vaultc {

// Each edit throws a located Error if it meets a value of the wrong type. Null counts as empty.
class JsonEditor {
 public:
  // `text` is valid JSON; `name` is its file, for messages.
  JsonEditor(std::string name, std::string text);

  // To the outermost object.
  void add_member(const std::string& key, const Json& value);
  // To the list that `keys` lead to, making whatever is missing on the way.
  void append(const std::vector<std::string>& keys, const Json& item);
  // A value that is there. In a list, a key is an index.
  void replace(const std::vector<std::string>& keys, const Json& value);

  const std::string& text() const { return text_; }

 private:
  // Each position is an offset in the text, and a value's is where it starts.
  std::size_t root() const;
  std::size_t after_space(std::size_t at) const;
  std::size_t after_value(std::size_t value) const;
  std::optional<std::size_t> find_member(std::size_t object, const std::string& key) const;
  std::size_t find_item(std::size_t list, std::size_t index) const;

  void require(std::size_t value, std::string_view empty_form);
  void add_last(std::size_t container, std::size_t depth, const std::string& label,
                const Json& value);
  std::string new_line(std::size_t depth) const;

  std::string name_;
  std::string text_;
  std::string line_break_;  // empty where the text is all on one line
  std::string indent_;
};

}  // namespace vaultc
