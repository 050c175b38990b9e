#pragma once

// Other tools' settings as rules. What cannot be carried over is listed, never dropped silently.
// Here the strictest rule always wins, so where the other tool lets a narrower or an equal grant
// win, the grant must become an exception on the restriction.

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "access/lattice.hpp"
#include "base/json_fwd.hpp"

namespace vaultc::agents {

struct Omission {
  std::string setting;
  std::string reason;
  bool is_restriction = false;

  std::string text() const;
};

struct Imported {
  std::vector<std::string> rules;  // one line of Starlark each
  std::vector<Omission> omissions;
  std::vector<std::string> warnings;  // of what was carried over, but may not be what was meant
  std::set<std::string> added;

  // Adds `builtin(arguments, decision = ..., more)`.
  void add(std::string_view builtin, const std::string& arguments,
           access::Decision decision = access::Decision::allow, const std::string& more = {});
  // `access` may be empty.
  void add_path(const std::string& path, std::string_view access, access::Decision decision,
                const std::string& more = {});
  // A restriction on `*` outranks the allows, as it does in each of the other tools.
  void restrict_host(const std::string& host, access::Decision decision,
                     std::vector<std::string> more = {});
  void leave_out(std::string setting, std::string reason, bool is_restriction);
  // Lists each key of `section` that is not in `handled`; those in `restrictive` as restrictions.
  void leave_out_others(const Json& section, const std::string& prefix, std::string_view handled,
                        std::string_view restrictive = {});

  std::string to_starlark(std::string_view origin) const;
};

// Where the import runs, to tell which of the settings' paths lie inside which.
struct Origin {
  std::string home;
  std::string working_folder;

  std::string resolve(std::string_view path) const;
  // Whether `inner` is strictly inside `outer`, and so may reopen part of it.
  bool is_inside(std::string_view inner, std::string_view outer) const;
};

// The member, or an empty value, which has no items.
const Json& member(const Json& object, const char* key);
std::vector<std::string> strings_at(const Json& object, const char* key);

// A rule for a command as Claude Code writes one in `Bash(...)`. `entry` names it in messages.
void import_command(Imported& out, const std::string& entry, std::string_view specifier,
                    access::Decision decision);

// Each throws a JSON type error for a setting of the wrong form.
// `settings_root` is what a path that starts with one `/` is relative to.
Imported import_claude(const Json& settings, const std::string& settings_root);
Imported import_codex(const Json& settings, const Origin& origin);
Imported import_srt(const Json& settings, const Origin& origin);

}  // namespace vaultc::agents
