#pragma once

// Plans on a made-up disk, the same on every machine.

#include <map>
#include <string>

#include "compile/compile.hpp"
#include "load/loader.hpp"
#include "support/dice.hpp"

namespace vaultc::testing {

class MadeUpDisk final : public host::Disk {
 public:
  // A path that ends in `/` is a folder.
  explicit MadeUpDisk(std::string_view paths) {
    for (const std::string_view path : split(paths, '|')) {
      kinds[normal_path(path, "/")] = path.ends_with('/') ? FileKind::folder : FileKind::file;
      for (std::string_view above = path; (above = parent_path(above)) != "/";)
        kinds[std::string(above)] = FileKind::folder;
    }
    kinds["/"] = FileKind::folder;
  }

  host::FileStatus status(const std::string& path) const override {
    return {kinds.contains(path) ? kinds.at(path) : FileKind::missing};
  }
  std::string link_target(const std::string&) const override { return {}; }
  std::string read_start(const std::string&) const override { return {}; }
  bool list(const std::string& folder,
            const std::function<void(const host::FolderEntry&)>& visit) const override {
    for (const auto& [path, kind] : kinds) {
      if (path != "/" && parent_path(path) == folder) visit({base_name(path), kind});
    }
    return status(folder).kind == FileKind::folder;
  }

  std::map<std::string, FileKind> kinds;
};

inline const MadeUpDisk& some_disk() {
  static const MadeUpDisk disk(
      "/usr/bin/sh|/tmp/|/me/.ssh/key|/me/.ssh/config|/me/cache/a/f|/me/notes|/me/w/.git/config|/"
      "me/w/.git/hooks/|/me/w/.env|"
      "/me/w/a/.env|/me/w/a/b/f|/me/w/a/x.key|/me/w/say \"hi\"\\\n(.+)/f");
  return disk;
}

// What is loaded beside the trusted policy.
struct MorePolicies {
  std::string untrusted;
  std::string accepted;  // only in the accepted copy of an edited policy
  std::string edited;    // only in its files as they are
};

inline plan::Plan plan_of(const std::string& text,
                          plan::Platform platform = plan::Platform::gnu_linux,
                          const MorePolicies& more = {}, const host::Disk& disk = some_disk()) {
  const auto loader = load::load_text("p.star", text);
  loader->add_text("project.star", more.untrusted, policy::Standing::raise_only);
  loader->add_text("accepted.star", more.accepted, policy::Standing::accepted_only);
  loader->add_text("edited.star", more.edited, policy::Standing::edited_only);
  const compile::ProjectContext posix{
      .platform = platform,
      .workspace = "/me/w",
      .home = "/me",
      .working_folder = "/me/w",
      .temporary_folder = platform == plan::Platform::macos ? "/private/tmp/t" : "/tmp",
      .disk = &disk};
  const compile::ProjectContext windows{.platform = platform,
                                        .workspace = "C:/me/w",
                                        .home = "C:/me",
                                        .working_folder = "C:/me/w",
                                        .temporary_folder = "C:/t"};
  return compile::compile(loader->policy(), load::base_profile(),
                          platform == plan::Platform::windows ? windows : posix, {});
}

inline std::string random_path_rules(Dice& dice, std::string_view more_paths = {}) {
  const std::string paths =
      R"("~"|"~/cache"|"~/cache/a"|"~/.ssh"|"~/.ssh/config"|"."|"a"|"a/b"|"a/b/f"|".git"|".git/config")" +
      std::string(more_paths);
  std::string text =
      dice.pick("|||defaults(read_outside = False)|defaults(sandbox = 'read-only')") + "\n";
  for (std::size_t count = dice.below(5); count > 0; --count) {
    text += "path_rule(" + dice.pick(paths);
    text += ", " + dice.pick(R"(None|"read"|"write"|"write"|"execute")");
    text += ", " + dice.decision();
    text += dice.below(4) == 0 ? ", unless = [" + dice.pick(paths) + "])\n" : ")\n";
  }
  return text;
}

inline std::string random_scratch_rule(Dice& dice) {
  return "path_rule(" + dice.pick(R"("~/cache"|"~/cache/a"|"~/notes"|"a")") + ", scratch = True)\n";
}

inline MorePolicies random_more_policies(Dice& dice) {
  MorePolicies more;
  if (dice.below(3) == 0) more.untrusted = random_path_rules(dice);
  if (dice.below(2) == 0) return more;
  // So that the versions often agree, by different rules.
  more.accepted = random_path_rules(dice) + dice.pick("|path_rule('~')");
  more.edited = random_path_rules(dice) + dice.pick("|path_rule('~/cache')");
  return more;
}

inline constexpr std::string_view glob_paths =
    R"paths(|"**/.env"|"a/*.k[e]?"|"say \"hi\"\\\n(.+)")paths";

}  // namespace vaultc::testing
