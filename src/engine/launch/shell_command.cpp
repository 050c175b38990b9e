#include "engine/launch/shell_command.hpp"

#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace vaultc::engine {
namespace {

// Linux takes 128 KiB in one argument, and usually 2 MiB in all, with the variables.
constexpr std::size_t longest_argument = std::size_t{120} << 10;
constexpr std::size_t longest_script = std::size_t{1536} << 10;

// Joins the arguments and runs them, with none left for the script to see.
constexpr std::string_view from_pieces = R"(IFS=; eval "IFS=$' \t\n'; set --; $*")";

}  // namespace

// A long script goes in pieces. In a file, another command of the session could change it.
std::vector<std::string> shell_command(std::string_view prelude, std::string_view script) {
  if (script.size() <= longest_argument)
    return {"bash", "-c", "--", std::string(prelude).append(script)};
  if (script.size() > longest_script)
    throw Error(ErrorCode::limit, "the script is longer than 1.5 MiB, so nothing was run",
                "split it into several commands");
  std::vector<std::string> words = {"bash", "-c", "--", std::string(prelude).append(from_pieces),
                                    "bash"};
  while (!script.empty()) {
    const std::size_t size = character_start(script, longest_argument);
    words.emplace_back(script.substr(0, size));
    script.remove_prefix(size);
  }
  return words;
}

}  // namespace vaultc::engine
