// Writes a shell's completions from the options that the commands declare.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/common.hpp"
#include "core/names.hpp"
#include "core/text.hpp"

namespace halation::cli {
namespace {

bool is_positional(const OptionInfo& option) { return !option.name.starts_with('-'); }

// All three shells take this form.
std::string quoted(std::string text) {
  replace_all(text, "'", "'\\''");
  return "'" + text + "'";
}

std::string words_of(const OptionInfo& option) {
  return fmt::format("{}", fmt::join(option.suggestions, " "));
}

// Where this offers no word, bash offers files.
std::string bash_script() {
  std::vector<std::string> commands;
  std::string values;
  std::string options;
  std::string operands;
  for (const Command* command : kCommands) {
    commands.emplace_back(command->name);
    std::string names;
    for (const OptionInfo& option : options_of(*command)) {
      if (!is_positional(option)) names += option.name + " ";
      if (option.suggestions.empty()) continue;
      (is_positional(option) ? operands : values) +=
          fmt::format("    '{} {}') words='{}' ;;\n", command->name,
                      is_positional(option) ? command->name : option.name, words_of(option));
    }
    options += fmt::format("    {}) words='{}' ;;\n", command->name, trim(names));
  }
  return fmt::format(R"sh(_halation() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} words=
  [[ $word == = ]] && word=
  [[ $before == = ]] && before=${{COMP_WORDS[COMP_CWORD - 2]}}
  case "${{COMP_WORDS[1]}} $before" in
{}{}  esac
  [[ $word == -* ]] && case ${{COMP_WORDS[1]}} in
{}  esac
  ((COMP_CWORD == 1)) && words='{} --help --version'
  COMPREPLY=($(compgen -P "${{word%"${{word##*,}}"}}" -W "$words" -- "${{word##*,}}"))
}}
complete -o default -F _halation halation
)sh",
                     values, operands, options, fmt::join(commands, " "));
}

std::string zsh_specification(const OptionInfo& option) {
  const std::string action = option.suggestions.empty() ? "_files" : "(" + words_of(option) + ")";
  if (is_positional(option))
    return fmt::format("{}:{}:{}", option.suggestions.empty() ? "*" : "1", option.name, action);
  std::string help = option.help;
  for (const std::string special : {"[", "]", ":"}) replace_all(help, special, "\\" + special);
  return fmt::format("*{}[{}]{}", option.name, help,
                     option.placeholder.empty() ? "" : ":value:" + action);
}

std::string zsh_script() {
  std::string commands;
  std::string cases;
  for (const Command* command : kCommands) {
    commands += "\n      " + quoted(fmt::format("{}:{}", command->name, command->summary));
    cases += fmt::format("    {}) _arguments", command->name);
    bool has_files = false;
    for (const OptionInfo& option : options_of(*command)) {
      if (is_positional(option) && option.suggestions.empty() && std::exchange(has_files, true))
        continue;
      cases += " \\\n      " + quoted(zsh_specification(option));
    }
    cases += " ;;\n";
  }
  return fmt::format(R"sh(#compdef halation
_halation() {{
  if ((CURRENT == 2)); then
    local -a names=({})
    _describe command names
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
if [[ $funcstack[1] == _halation ]]; then _halation "$@"; else compdef _halation halation; fi
)sh",
                     commands, cases);
}

std::string fish_script() {
  std::string script;
  for (const Command* command : kCommands) {
    script += fmt::format("complete -c halation -n __fish_use_subcommand -f -a {} -d {}\n",
                          command->name, quoted(command->summary));
    for (const OptionInfo& option : options_of(*command)) {
      if (is_positional(option) && option.suggestions.empty()) continue;
      script +=
          fmt::format("complete -c halation -n '__fish_seen_subcommand_from {}'", command->name);
      if (!is_positional(option))
        script +=
            fmt::format(" -l {}{}", option.name.substr(2), option.placeholder.empty() ? "" : " -r");
      if (!option.suggestions.empty()) script += fmt::format(" -f -a '{}'", words_of(option));
      script += fmt::format(" -d {}\n", quoted(option.help));
    }
  }
  return script;
}

constexpr Named<std::string (*)()> kShells[] = {
    {bash_script, "bash"}, {zsh_script, "zsh"}, {fish_script, "fish"}};

struct Completions {
  void declare(Arguments& arguments) {
    arguments.add("shell", "SHELL", shell, "bash, zsh or fish");
    arguments.suggest("shell", names_in(kShells));
  }

  Result<> run() const {
    const auto script = value_of(kShells, shell);
    if (!script) return usage_error("the shell must be bash, zsh or fish, not '{}'", shell);
    return write_standard_output((*script)());
  }

  std::string shell;
};

}  // namespace

const Command kCompletions{"completions",
                           "Print a script that completes commands and options in a shell",
                           "  source <(halation completions bash)\n"
                           "  halation completions fish > ~/.config/fish/completions/halation.fish",
                           declare<Completions>};

}  // namespace halation::cli
