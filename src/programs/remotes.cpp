#include "programs/remotes.hpp"

#include <set>

#include "base/text.hpp"

namespace vaultc::programs {
namespace {

std::optional<std::uint16_t> port_of_scheme(std::string_view scheme) {
  constexpr std::pair<std::string_view, std::uint16_t> ports[] = {
      {"http", 80},   {"https", 443},   {"ws", 80},       {"wss", 443}, {"ssh", 22},
      {"scp", 22},    {"sftp", 22},     {"git", 9418},    {"ftp", 21},  {"ftps", 990},
      {"rsync", 873}, {"socks5", 1080}, {"socks5h", 1080}};
  for (const auto& [name, port] : ports) {
    if (name == scheme.substr(scheme.find('+') + 1)) return port;
  }
  return std::nullopt;
}

std::optional<access::Endpoint> endpoint_of_authority(std::string_view authority,
                                                      std::optional<std::uint16_t> port) {
  // Clients disagree on what these mean before the host.
  if (contains(authority, '\\') || authority.find('@') != authority.rfind('@')) return std::nullopt;
  return access::Endpoint::parse(authority.substr(authority.find('@') + 1), port);
}

// The length of `user@host` in `user@host:path`; 0 for a local path.
std::size_t remote_prefix(std::string_view text) {
  const std::size_t colon = text.find(':', contains(text, '[') ? text.find(']') : 0);
  return colon < text.find('/') ? colon : 0;
}

// Such as `-o ProxyJump=host`.
bool is_rerouting_setting(const Program& program, const Flag& flag) {
  return flag.name == "-o" && flag.value &&
         may_set({flag.value->kind, std::string(trim(flag.value->text))},
                 program.rerouting_settings);
}

// `NAME@URL` names the package first.
Word without_package_name(Word word) {
  const std::size_t at = word.text.rfind('@', word.text.find("://"));
  if (at != std::string::npos) word.text = trim(std::string_view(word.text).substr(at + 1));
  return word;
}

// The words that follow an option which vaultc does not know, and so may be its value.
std::set<const Word*> possible_values(const Reading& reading) {
  std::set<const Word*> words;
  for (const Flag& flag : reading.flags) {
    if (!flag.is_known && flag.value && !contains(flag.word->text, '='))
      words.insert(flag.word + 1);
  }
  return words;
}

}  // namespace

std::optional<access::Endpoint> endpoint_of_url(const Word& url) {
  std::string_view rest = url.text;
  const std::size_t scheme_end =
      rest.find("://") < rest.find_first_of("/?#") ? rest.find("://") : std::string_view::npos;
  const std::string scheme =
      scheme_end == std::string_view::npos ? "http" : ascii_lower(rest.substr(0, scheme_end));
  if (scheme_end != std::string_view::npos) rest.remove_prefix(scheme_end + 3);
  const std::size_t end = rest.find_first_of("/?#");
  if ((url.kind == Word::Kind::any && !url.is_glob) ||
      (!url.is_known() && end == std::string_view::npos))
    return std::nullopt;
  return endpoint_of_authority(rest.substr(0, end), port_of_scheme(scheme));
}

std::vector<Remote> remotes_of(const Reading& reading) {
  std::vector<Remote> remotes;
  const Flag* port_flag = nullptr;
  for (const Program* program : reading.path) {
    for (const Flag& flag : reading.flags) {
      if (flag.value && is_listed(program->url_options, flag.name))
        remotes.push_back({.endpoint = endpoint_of_url(*flag.value)});
      if (flag.value && is_listed(program->port_options, flag.name)) port_flag = &flag;
      if (is_listed(program->rerouting_options, flag.name) || is_rerouting_setting(*program, flag))
        remotes.emplace_back();
      if (flag.value && program->network == Network::packages &&
          has_text(flag.value->text, "://") && !flag.value->text.starts_with("file:") &&
          !flag.is_global && !is_listed(program->url_options, flag.name) && flag.is_known)
        remotes.push_back({.endpoint = endpoint_of_url(*flag.value)});
    }
  }
  const Network network = reading.path.empty() ? Network::none : reading.innermost()->network;
  if (network == Network::none) return remotes;
  const std::optional<std::uint16_t> ssh_port =
      port_flag == nullptr ? 22
                           : access::parse_port(port_flag->value ? port_flag->value->text : "");
  const bool takes_one = network == Network::host ||
                         (network == Network::repository && reading.find("--multiple") == nullptr);
  const bool has_paths = network != Network::host || reading.path[0]->is(Trait::paths);
  const std::set<const Word*> values = possible_values(reading);
  bool may_have_had_its_one = false;
  for (const Word* word : reading.plain_operands()) {
    const bool may_be_value = values.contains(word);
    const auto add = [&](std::optional<access::Endpoint> endpoint) {
      remotes.push_back(
          {.endpoint = std::move(endpoint), .is_certain = !may_be_value && !may_have_had_its_one});
    };
    const std::string_view text = word->text;
    if (text.starts_with("file:")) continue;
    if (network == Network::urls || has_text(text, "://")) {
      add(endpoint_of_url(network == Network::packages ? without_package_name(*word) : *word));
    } else if (network == Network::packages && !text.starts_with("git@")) {
      continue;
    } else if (network == Network::host || remote_prefix(text) > 0) {
      const bool is_known =
          word->is_known() || (network != Network::host && word->kind == Word::Kind::one);
      const std::string_view authority =
          has_paths && remote_prefix(text) > 0 ? text.substr(0, remote_prefix(text)) : text;
      add(is_known ? endpoint_of_authority(authority, ssh_port) : std::nullopt);
    } else if (!word->is_known() && !contains(text, '/')) {
      add(std::nullopt);
    }
    if (takes_one && !may_be_value) break;
    may_have_had_its_one = takes_one;
  }
  return remotes;
}

}  // namespace vaultc::programs
