#include "load/settings.hpp"

#include <sstream>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "load/organisation.hpp"
#include "load/toml_library.hpp"

namespace vaultc::load {
namespace {

constexpr std::ptrdiff_t dots_limit = 2000;

Span span_of(const Source& source, const toml::source_region& region) {
  const std::uint32_t last_line =
      source.line_number(static_cast<std::uint32_t>(source.text().size()));
  const std::string_view line = source.line(std::clamp(region.begin.line, 1U, last_line));
  const auto begin =
      static_cast<std::uint32_t>(line.data() - source.text().data() +
                                 character_start(line, std::max(region.begin.column, 1U) - 1));
  return {&source, begin, begin};
}

toml::table parse_toml(const Source& source) {
  // toml++ recurses once for each dot of a key.
  for (const std::string_view line : split(source.text(), '\n')) {
    if (std::ranges::count(line, '.') > dots_limit)
      throw file_error(source.name(), ErrorCode::limit, "a line has more than 2,000 dots");
  }
  try {
    return toml::parse(source.text());
  } catch (const toml::parse_error& error) {
    throw Error(span_of(source, error.source()), ErrorCode::bad_toml,
                std::string(error.description()));
  }
}

}  // namespace

Settings parse_settings(const Source& source, const std::string& folder, const std::string& home) {
  const auto refuse = [&](const toml::node& node, const char* message) {
    throw Error(span_of(source, node.source()), ErrorCode::bad_setting, message);
  };
  const auto path_of = [&](const toml::node& node) {
    const std::string text = node.value_or(std::string());
    if (text.empty() || contains(text, '\0')) refuse(node, "this must be a path in quotes");
    return normal_path(is_within(text, "~") ? home + text.substr(1) : text, folder);
  };
  Settings settings;
  for (const auto& [key, node] : parse_toml(source)) {
    if (key == "version") {
      if (node.value_or(0) != 1) refuse(node, "this vaultc reads only version 1");
    } else if (key == "policies") {
      if (!node.is_array()) refuse(node, "this must be a list of paths");
      for (const toml::node& item : *node.as_array()) settings.policies.push_back(path_of(item));
    } else if (key == "workspace" || key == "audit_log") {
      (key == "workspace" ? settings.workspace : settings.audit_log) = path_of(node);
    } else if (key == "locked") {
      if (!node.is_boolean()) refuse(node, "this must be true or false");
      settings.is_locked = node.value_or(false);
      if (settings.is_locked && source.name() != child_path(machine_policy_folder, "vault.toml"))
        refuse(node, "only /etc/vault/vault.toml can lock a policy");
    } else {
      constexpr std::string_view known[] = {"version", "policies", "workspace", "audit_log",
                                            "locked"};
      throw Error(span_of(source, key.source()), ErrorCode::unknown_setting,
                  format_text("there is no setting `{}`", shorten(key.str())),
                  suggest(key.str(), known));
    }
  }
  return settings;
}

Json toml_as_json(const Source& source) {
  std::ostringstream text;
  text << toml::json_formatter(parse_toml(source));
  return parse_json(text.str(), source.name());
}

}  // namespace vaultc::load
