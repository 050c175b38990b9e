// Clang's unoptimised builds spend half their time on these headers, so they read them once.
// The release build does without, and so finds any include that a file lacks.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <thread>
#include <unordered_map>
#include <variant>
#include <vector>

// Never called: it makes the compiler instantiate the parser and the printer here.
inline std::string vaultc_instantiate_json(const std::string& text) {
  nlohmann::ordered_json value = nlohmann::ordered_json::parse(text);
  value[text] = {{text, std::vector{text}}};
  return value.value(text, text) + value.dump();
}
