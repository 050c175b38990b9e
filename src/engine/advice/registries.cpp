#include "engine/advice/registries.hpp"

#include "base/text.hpp"
#include "programs/remotes.hpp"

namespace vaultc::engine {

std::vector<std::string> registries_in(std::string_view text, bool is_settings) {
  std::vector<std::string> hosts;
  for (const std::string_view line : split(text, '\n')) {
    const std::size_t start = line.find("http");
    const bool names_registry = trim(line).starts_with("registry") ||
                                trim(line).starts_with("index") || trim(line).starts_with("<url>");
    if (start == std::string_view::npos || (is_settings && !names_registry)) continue;
    const auto endpoint = programs::endpoint_of_url(
        {.text = std::string(line.substr(start, line.find_first_of("\"'<,| \r", start) - start))});
    if (!endpoint) continue;
    constexpr std::uint16_t https_port = 443;
    const std::string host = endpoint->port == https_port ? endpoint->host : endpoint->text();
    if (!host.empty() && !contains(hosts, host)) hosts.push_back(host);
  }
  return hosts;
}

}  // namespace vaultc::engine
