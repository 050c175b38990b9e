#pragma once

#include <string_view>

namespace vaultc::lint {

// What a shell, an editor, a desktop or a toolchain runs later, outside any sandbox. Each follows
// the home folder's path.
inline constexpr std::string_view start_up_files =
    "/.profile /.bashrc /.bash_profile /.bash_login /.bash_logout /.bash_aliases /.zshrc "
    "/.zshenv /.zprofile /.zlogin /bin /.local/bin /.cargo/bin /go/bin /.config/fish "
    "/.cargo/config.toml /.gradle/init.d /.gradle/init.gradle /.bun/bin /.deno/bin "
    "/.bashrc.d /.oh-my-zsh /.xprofile /.xinitrc /.xsessionrc /.tmux.conf /.config/tmux /.vimrc "
    "/.vim /.config/nvim /.emacs /.emacs.d /.config/direnv /.local/share/applications "
    "/.config/autostart /.config/systemd /.config/environment.d /Library/LaunchAgents";

}  // namespace vaultc::lint
