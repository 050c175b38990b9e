// Each input goes to every importer, as JSON or else as TOML. No text in the settings may break out
// of its line in the policy.

#include "agents/import.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>

#include "base/diagnostic.hpp"
#include "base/json.hpp"
#include "load/settings.hpp"

namespace {

using namespace vaultc;

Json read_settings(const std::string& text) {
  if (text.starts_with('{')) return parse_json(text, "settings");
  return load::toml_as_json(Source("settings", text));
}

void try_importer(const std::function<agents::Imported()>& run) {
  try {
    const agents::Imported imported = run();
    const std::size_t lines = std::ranges::count(imported.to_starlark("settings"), '\n');
    const std::size_t comments = imported.omissions.size() + imported.warnings.size();
    const std::size_t heading_and_gap = imported.rules.empty() ? 1 : 2;
    if (lines != heading_and_gap + comments + imported.rules.size()) std::abort();
  } catch (const Error& error) {
    render(error.diagnostic());
  } catch (const Json::exception&) {
    return;  // a setting of the wrong form
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  const agents::Origin origin{.home = "/home/me", .working_folder = "/home/me/project"};
  try_importer([&] { return agents::import_claude(read_settings(text), "."); });
  try_importer([&] { return agents::import_codex(read_settings(text), origin); });
  try_importer([&] { return agents::import_srt(read_settings(text), origin); });
  return 0;
}
