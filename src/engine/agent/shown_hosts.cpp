#include "engine/agent/shown_hosts.hpp"

#include <map>
#include <set>

#include "base/text.hpp"
#include "host/git_remotes.hpp"
#include "programs/remotes.hpp"

namespace vaultc::engine {
namespace {

constexpr std::uint16_t port_of_scp_like_urls = 22;
// Each costs a few files' reading.
constexpr std::size_t most_repositories = 16;

std::vector<std::string> urls_used_by(const programs::Reading& git,
                                      const host::GitRemotes& remotes) {
  std::vector<std::string> words;  // the subcommands, then the operands
  for (const programs::Operand& operand : git.operands) {
    if (!operand.is_separator) words.push_back(operand.word->is_known() ? operand.word->text : "");
  }
  if (words.empty()) return {};
  const std::string& verb = words[0];
  const std::span<const std::string> rest = std::span(words).subspan(1);
  if (verb == "submodule")
    return contains(rest, "update") ? remotes.submodule_urls() : std::vector<std::string>{};

  const auto direction = verb == "push" ? host::GitDirection::push : host::GitDirection::fetch;
  std::vector<std::string> names;
  if (verb == "remote" && !rest.empty() && is_listed("update show prune", rest[0])) {
    names.assign(rest.begin() + 1, rest.end());
    if (names.empty() && rest[0] == "update") names = remotes.names();
  } else if (!is_listed("clone fetch pull push ls-remote", verb)) {
    return {};
  } else if (verb != "push" && git.find("--all") != nullptr) {
    names = remotes.names();
  } else if (rest.empty()) {
    names = {remotes.default_name(direction)};
  } else {
    names.assign(rest.begin(), git.find("--multiple") != nullptr ? rest.end() : rest.begin() + 1);
  }
  std::vector<std::string> urls;
  for (const std::string& name : names)
    std::ranges::move(remotes.urls(name, direction), std::back_inserter(urls));
  return urls;
}

class HostFinder {
 public:
  HostFinder(const judge::Trace& trace, const compile::ProjectContext& context)
      : trace_(trace), context_(context) {}

  std::vector<ShownHost> run() && {
    for (const judge::TracedCommand& command : trace_.commands) {
      for (const judge::Layer& layer : command.layers) {
        if (!layer.invocation) continue;
        const programs::Reading& reading = layer.invocation->readings().back();
        for (const programs::Remote& remote : remotes_of(reading))
          add(remote.endpoint, command, true);
        if (layer.invocation->key() == "git") add_git_remotes(reading, layer, command);
      }
    }
    return std::move(found_);
  }

 private:
  void add(const std::optional<access::Endpoint>& endpoint, const judge::TracedCommand& command,
           bool is_in_text) {
    if (endpoint && seen_.insert(*endpoint).second)
      found_.push_back({.endpoint = *endpoint, .command = command.text, .is_in_text = is_in_text});
  }

  void add_git_remotes(const programs::Reading& git, const judge::Layer& layer,
                       const judge::TracedCommand& command) {
    if (layer.folders.known.empty()) return;
    // Of the folders that it may be in, the last is where every `cd` succeeded.
    std::string folder = trace_.folders.path(std::ranges::max(layer.folders.known));
    for (const programs::Flag& flag : git.flags) {
      if (flag.name == "-C" && flag.level == 0 && flag.value)
        folder = normal_path(flag.value->text, folder);
    }
    if (!repositories_.contains(folder) && repositories_.size() == most_repositories) return;
    const host::GitRemotes& remotes =
        repositories_.try_emplace(folder, *context_.disk, context_.home, folder).first->second;
    for (const std::string& url : urls_used_by(git, remotes))
      add(endpoint_of_git_url(url), command, false);
  }

  const judge::Trace& trace_;
  const compile::ProjectContext& context_;
  std::map<std::string, host::GitRemotes> repositories_;
  std::set<access::Endpoint> seen_;
  std::vector<ShownHost> found_;
};

}  // namespace

std::optional<access::Endpoint> endpoint_of_git_url(const std::string& url) {
  if (url.starts_with("file:")) return std::nullopt;
  if (has_text(url, "://")) return programs::endpoint_of_url({.text = url});
  const std::size_t colon = url.find(':', contains(url, '[') ? url.find(']') : 0);
  if (colon >= url.find('/')) return std::nullopt;
  const std::string_view authority = std::string_view(url).substr(0, colon);
  return access::Endpoint::parse(authority.substr(authority.find('@') + 1), port_of_scp_like_urls);
}

std::vector<ShownHost> shown_hosts(const judge::Trace& trace,
                                   const compile::ProjectContext& context) {
  return HostFinder(trace, context).run();
}

}  // namespace vaultc::engine
