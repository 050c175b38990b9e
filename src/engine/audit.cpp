#include "engine/audit.hpp"

#include <unistd.h>

#include <ctime>

#include "base/json.hpp"
#include "base/text.hpp"
#include "host/environment.hpp"
#include "host/files.hpp"

namespace vaultc::engine {

Audit::Audit(const Engine& engine, std::string source, std::string_view command)
    : engine_(engine), source_(std::move(source)) {
  if (!engine.discovered().audit_log) return;
  // The user's shell may have put a hidden value into the command, or the command may set one.
  constexpr std::size_t shortest_secret = 4;
  const policy::Conditions restrictions_only(engine.policy().conditions.size(),
                                             policy::Fit::possible);
  const access::Variables variables =
      variables_under(engine.policy(), load::base_profile(), restrictions_only);
  std::vector<std::string> settings = host::environment();
  const std::string unquoted = replace_all(replace_all(command, "'", ""), "\"", "");
  for (const std::string_view word : split_words(unquoted)) settings.emplace_back(word);
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos || setting.size() - equals <= shortest_secret) continue;
    if (variables.decide(setting.substr(0, equals)).decision == access::Decision::allow) continue;
    secrets_.push_back(setting.substr(equals + 1));
    secrets_.push_back(replace_all(secrets_.back(), "'", "'\\''"));
  }
  std::ranges::sort(secrets_, std::greater{}, &std::string::size);
  command_ = redacted(std::string(command));
}

std::string Audit::redacted(std::string text) const {
  for (const std::string& secret : secrets_) text = replace_all(text, secret, "[hidden]");
  return text;
}

void Audit::write(const Json& details, std::string_view event) const {
  const std::optional<std::string>& path = engine_.discovered().audit_log;
  if (!path) return;
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::array<char, 32> time{};
  std::strftime(time.data(), time.size(), "%FT%TZ", gmtime_r(&now, &utc));
  Json line = {{"version", 1},       {"time", time.data()}, {"process", getpid()},
               {"source", source_},  {"event", event},      {"workspace", engine_.site().workspace},
               {"command", command_}};
  line.update(details);
  host::make_folders(std::string(parent_path(*path)), 0700);
  host::append_to_file(*path, dump_json(line) + "\n");
}

void Audit::record(std::string_view event,
                   const std::vector<std::pair<std::string, std::string>>& fields) const {
  Json details = Json::object();
  for (const auto& [name, value] : fields) details[name] = redacted(value);
  write(details, event);
}

void Audit::record_exit(int status) const { write({{"status", status}}, "exit"); }

}  // namespace vaultc::engine
