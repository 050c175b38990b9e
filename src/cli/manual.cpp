#include "cli/manual.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::cli {
namespace {

constexpr std::string_view purpose = "one policy for which commands run and what they may touch";
constexpr std::string_view about_policy =
    "POLICY is any number of files or folders. With none, vaultc joins /etc/vault/,\n"
    "~/.config/vault/ and the project's rules.star or .vault/.\n";

std::string spelling_of(const Option& option) {
  return (option.letter != 0 ? format_text("-{}, ", option.letter) : "") + "--" + option.name +
         (option.placeholder.empty() ? "" : " " + std::string(option.placeholder));
}

std::string usage_lines(const Command& command, std::string_view indent) {
  std::string text;
  for (const std::string_view form : split(command.usage, '\n'))
    text += format_text("{}vaultc {} {}\n", indent, command.name, form);
  return text;
}

std::string roff(std::string_view text) {
  return "\\&" +
         replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "\n", "\n\\&");
}

std::string command_names() {
  std::string names;
  for (const Command& command : all_commands())
    names.append(names.empty() ? "" : " ").append(command.name);
  return names;
}

std::string choices_of(const Option& option) {
  return contains(option.placeholder, '|') ? replace_all(option.placeholder, "|", " ") : "";
}

// Such as the agents that `hook` starts with.
std::string first_operands(const Command& command) {
  return choices_of({.placeholder = command.usage.substr(0, command.usage.find(' '))});
}

std::string bash_completions() {
  std::string cases;
  for (const Command& command : all_commands()) {
    std::string names;
    for (const Option& option : command.options) {
      names += format_text("--{} ", option.name);
      if (!choices_of(option).empty())
        cases += format_text("    {}:--{}:*) words='{}' ;;\n", command.name, option.name,
                             choices_of(option));
    }
    cases += format_text("    {}:*:-*) words='{}--help' ;;\n", command.name, names);
    if (const std::string operands = first_operands(command); !operands.empty())
      cases += format_text("    {0}:{0}:*) words='{1}' ;;\n", command.name, operands);
  }
  return "_vaultc() {\n  local words=\n  case \"${COMP_WORDS[1]}:$3:$2\" in\n" + cases +
         "  esac\n  [ \"$COMP_CWORD\" = 1 ] && words='" + command_names() +
         "'\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\ncomplete -o default "
         "-F _vaultc vaultc\n";
}

std::string zsh_completions() {
  std::string cases;
  for (const Command& command : all_commands()) {
    cases += format_text("  {}) _arguments -S", command.name);
    for (const Option& option : command.options) {
      const std::string value = option.placeholder.empty() ? ""
                                : choices_of(option).empty()
                                    ? ":value:_files"
                                    : ":value:(" + choices_of(option) + ")";
      cases += " " + shell_quote(format_text("--{}[{}]{}", option.name,
                                             replace_all(option.help, ":", "\\:"), value));
    }
    if (const std::string operands = first_operands(command); !operands.empty())
      cases += " '1:kind:(" + operands + ")'";
    cases += " '*:file:_files' ;;\n";
  }
  return "#compdef vaultc\nif (( CURRENT == 2 )); then\n  compadd " + command_names() +
         "\n  return\nfi\nshift words\n(( CURRENT-- ))\ncase $words[1] in\n" + cases + "esac\n";
}

std::string fish_completions() {
  std::string text;
  for (const Command& command : all_commands()) {
    text += format_text("complete -c vaultc -n __fish_use_subcommand -f -a {} -d {}\n",
                        command.name, shell_quote(command.summary));
    if (const std::string operands = first_operands(command); !operands.empty())
      text += format_text("complete -c vaultc -n '__fish_prev_arg_in {}' -f -a '{}'\n",
                          command.name, operands);
    for (const Option& option : command.options) {
      const std::string value = option.placeholder.empty() ? ""
                                : choices_of(option).empty()
                                    ? " -r"
                                    : " -x -a '" + choices_of(option) + "'";
      text += format_text("complete -c vaultc -n '__fish_seen_subcommand_from {}' -l {}{} -d {}\n",
                          command.name, option.name, value, shell_quote(option.help));
    }
  }
  return text;
}

}  // namespace

std::string overview() {
  std::string text = format_text("vaultc: {}\n\nUsage: vaultc COMMAND ...\n\n", purpose);
  for (const Command& command : all_commands())
    text += format_text("  {:<12}{}\n", command.name, command.summary);
  return text + format_text(
                    "\n{}\nExample:\n  vaultc check -- git push\n\nSee `vaultc COMMAND --help`, "
                    "and `vaultc --version`.\n",
                    about_policy);
}

std::string help_for(const Command& command) {
  std::string text = format_text("vaultc {}: {}\n\nUsage:\n{}\n{}\n\nOptions:\n", command.name,
                                 command.summary, usage_lines(command, "  "), command.details);
  for (const Option& option : command.options) {
    const std::string spelling = spelling_of(option);
    text += format_text("  {:<22}{}{}\n", spelling,
                        spelling.size() > 21 ? "\n" + std::string(24, ' ') : "", option.help);
  }
  return text + format_text("\nExample:\n  {}\n", command.example);
}

std::string manual_page() {
  std::string text = format_text(
      ".TH VAULTC 1 \"\" \"vaultc {}\"\n.SH NAME\nvaultc \\- {}\n.SH DESCRIPTION\n{}\n.SH "
      "COMMANDS\n",
      VAULTC_VERSION, purpose, roff(trim(about_policy)));
  for (const Command& command : all_commands()) {
    text += format_text(".SS {}\n.nf\n{}\n.fi\n.PP\n{}\n", command.name,
                        roff(trim(usage_lines(command, ""))), roff(command.details));
    for (const Option& option : command.options)
      text += format_text(".TP\n.B {}\n{}\n", roff(spelling_of(option)), roff(option.help));
    text += format_text(".PP\nExample:\n.B {}\n", roff(command.example));
  }
  return text +
         ".SH FILES\n/etc/vault/, ~/.config/vault/, ~/.local/state/vault/, rules.star, .vault/, "
         "vault.toml\n";
}

std::string completions(std::string_view shell) {
  return shell == "bash"  ? bash_completions()
         : shell == "zsh" ? zsh_completions()
                          : fish_completions();
}

}  // namespace vaultc::cli
