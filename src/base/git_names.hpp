#pragma once

// The names in a Git folder that decide what Git runs.

#include <string_view>

namespace vaultc {

// Each list's names are separated by spaces.
inline constexpr std::string_view git_control_names = "config config.worktree commondir hooks";

// From githooks(5).
inline constexpr std::string_view git_hook_names =
    "applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg "
    "commit-msg post-commit pre-rebase post-checkout post-merge pre-push pre-receive update "
    "proc-receive post-receive post-update reference-transaction push-to-checkout pre-auto-gc "
    "post-rewrite sendemail-validate fsmonitor-watchman p4-changelist p4-prepare-changelist "
    "p4-post-changelist p4-pre-submit post-index-change";

}  // namespace vaultc
