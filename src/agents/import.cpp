#include "agents/import.hpp"

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace vaultc::agents {

std::string Omission::text() const {
  return format_text("{}not carried over: {}: {}", is_restriction ? "RESTRICTION " : "",
                     shorten(setting), reason);
}

void Imported::add(std::string_view builtin, const std::string& arguments,
                   access::Decision decision, const std::string& more) {
  const std::string decided = decision == access::Decision::allow
                                  ? ""
                                  : format_text(", decision = \"{}\"", name_of(decision));
  std::string rule =
      format_text("{}({}{}{})", builtin, arguments, decided, more.empty() ? "" : ", " + more);
  if (added.insert(rule).second) rules.push_back(std::move(rule));
}

void Imported::add_path(const std::string& path, std::string_view access, access::Decision decision,
                        const std::string& more) {
  add("path_rule", starlark_quote(path) + (access.empty() ? "" : ", " + starlark_quote(access)),
      decision, more);
}

void Imported::restrict_host(const std::string& host, access::Decision decision,
                             std::vector<std::string> more) {
  if (host == "*") more.emplace_back("port = \"1-65535\"");  // with no port it would be a default
  add("network_rule", starlark_quote(host), decision, join(more, ", "));
}

void Imported::leave_out(std::string setting, std::string reason, bool is_restriction) {
  omissions.push_back({std::move(setting), std::move(reason), is_restriction});
}

void Imported::leave_out_others(const Json& section, const std::string& prefix,
                                std::string_view handled, std::string_view restrictive) {
  if (section.is_null()) return;
  for (const auto& [key, value] : section.get_ref<const Json::object_t&>()) {
    if (!is_listed(handled, key) && !value.empty() && value != false)
      leave_out(prefix + key, "vaultc has no equivalent", is_listed(restrictive, key));
  }
}

std::string Imported::to_starlark(std::string_view origin) const {
  std::string text = "# Imported from " + printable(origin) + ".\n";
  for (const Omission& omission : omissions) text += "# " + printable(omission.text()) + "\n";
  for (const std::string& warning : warnings) text += "# WARNING: " + printable(warning) + "\n";
  return rules.empty() ? text : text + "\n" + join(rules, "\n") + "\n";
}

std::string Origin::resolve(std::string_view path) const {
  if (path.ends_with("/**")) path.remove_suffix(2);
  return normal_path(is_within(path, "~") ? home + std::string(path.substr(1)) : std::string(path),
                     working_folder);
}

bool Origin::is_inside(std::string_view inner, std::string_view outer) const {
  // Wherever the workspace is now, it may later lie in the home folder, and never around it.
  const auto is_relative = [](std::string_view path) {
    return !is_absolute(path) && !is_within(path, "~");
  };
  if (is_relative(inner) && !is_relative(outer) && is_within(home, resolve(outer))) return true;
  return resolve(inner) != resolve(outer) && is_within(resolve(inner), resolve(outer));
}

const Json& member(const Json& object, const char* key) {
  static const Json none;
  const bool is_there = !object.is_null() && object.get_ref<const Json::object_t&>().count(key) > 0;
  return is_there ? object.at(key) : none;
}

std::vector<std::string> strings_at(const Json& object, const char* key) {
  return member(object, key).is_null() ? std::vector<std::string>{}
                                       : object.at(key).get<std::vector<std::string>>();
}

}  // namespace vaultc::agents
