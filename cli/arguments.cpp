#include "cli/arguments.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "core/text.hpp"
#include "core/unicode.hpp"
#include "halation/context.hpp"

namespace halation::cli {
namespace {

constexpr const char* kFooter =
    "Examples:\n"
    "  halation compile crt.slangp --target glsl:330 --out out/\n"
    "  halation check shaders/ --target all\n"
    "  halation render crt.slangp --input game.png --output shaded.png\n"
    "\n"
    "'halation COMMAND --help' says more. Exit status: 0 done, 1 the input is at fault,\n"
    "2 wrong usage, 3 the system is at fault.";

// CLI11 would parse the argument "[a,b]" as a list. Appending this character prevents that.
constexpr char kMark = '\0';

std::string without_mark(std::string word) {
  std::erase(word, kMark);
  return word;
}

bool takes_value(const Command& command, const std::string& word) {
  CLI::App app;
  Arguments arguments(app);
  const auto values = command.declare(arguments);
  const CLI::Option* option = word.starts_with('-') ? app.get_option_no_throw(word) : nullptr;
  return option != nullptr && option->get_items_expected_min() > 0;
}

// Options may also come before the command's name.
void move_command_first(std::vector<std::string>& words) {
  for (auto word = words.begin(); word != words.end() && words.front().starts_with('-'); ++word) {
    const auto command = std::ranges::find(kCommands, *word, &Command::name);
    if (command != std::end(kCommands) && !takes_value(**command, word[-1]))
      std::rotate(words.begin(), word, word + 1);
  }
}

template <class T>
CLI::Option* add_option(CLI::App& app, const char* name, const char* placeholder, T& value,
                        const char* help) {
  return app.add_option(name, value, help)
      ->type_name(placeholder)
      ->transform(without_mark)
      ->required(name[0] != '-');
}

}  // namespace

void Arguments::add(const char* name, const char* placeholder, std::string& value,
                    const char* help) {
  add_option(app_, name, placeholder, value, help);
}

void Arguments::add(const char* name, const char* placeholder, std::vector<std::string>& values,
                    const char* help) {
  // An option takes one value each time, or it would swallow the paths after it.
  add_option(app_, name, placeholder, values, help)->allow_extra_args(name[0] != '-');
}

void Arguments::add(const char* name, const char* placeholder, std::uint32_t& value,
                    const char* help, std::uint32_t lowest, std::uint32_t highest) {
  add_option(app_, name, placeholder, value, help)
      ->check(CLI::Range(lowest, highest).description(""));
}

void Arguments::add_flag(const char* name, bool& value, const char* help) {
  app_.add_flag(name, value, help);
}

void Arguments::require(const char* name) {
  const auto refuse_empty = [](const std::string& value) {
    return std::string(value.empty() ? "it must not be empty" : "");
  };
  app_.get_option(name)->required()->check(refuse_empty);
}

void Arguments::make_optional(const char* name) { app_.get_option(name)->required(false); }

void Arguments::needs(const char* name, const char* other) {
  app_.get_option(name)->needs(app_.get_option(other));
}

std::vector<OptionInfo> options_of(const Command& command) {
  CLI::App app;
  Arguments arguments(app);
  const auto values = command.declare(arguments);
  std::vector<OptionInfo> options;
  for (const CLI::Option* option : app.get_options()) {
    const std::string name = option->get_name();
    const std::string type = option->get_items_expected_min() > 0 ? option->get_type_name() : "";
    const auto words = arguments.suggestions().find(name);
    options.push_back(
        {name, type, option->get_description(),
         words != arguments.suggestions().end() ? words->second : std::vector<std::string>{}});
  }
  return options;
}

ExitStatus run_command_line(std::vector<std::string> given) {
  CLI::App app("Loads, compiles and runs RetroArch .slangp shader presets.", "halation");
  // On Windows, CLI11 would take a path that starts with a slash for an option.
  app.allow_windows_style_options(false);
  app.set_version_flag("--version",
                       fmt::format("halation {} (cache recipe {})", version(), cache_recipe()));
  app.require_subcommand(1);
  app.get_formatter()->column_width(34);

  move_command_first(given);

  std::function<ExitStatus()> run;
  std::vector<std::string> names;
  for (const Command* command : kCommands) {
    names.emplace_back(command->name);
    CLI::App* subcommand = app.add_subcommand(command->name, command->summary);
    if (given.empty() || given.front() != command->name) continue;
    subcommand->footer(std::string("Examples:\n") + command->examples);
    Arguments arguments(*subcommand);
    run = command->declare(arguments);
  }
  app.footer(kFooter);
  if (given.empty()) {
    std::cerr << app.help();
    return kWrongUsage;
  }
  if (!run && !given.front().starts_with('-')) {
    std::cerr << "halation: error: there is no command '" << printable(given.front()) << "'"
              << suggestion(given.front(), names) << "\nRun with --help for more information.\n";
    return kWrongUsage;
  }
  for (std::string& word : given) {
    if (word.ends_with(']')) word += kMark;
  }
  try {
    std::ranges::reverse(given);  // CLI11 expects the arguments in reverse order.
    app.parse(given);
  } catch (const CLI::ParseError& parse_error) {
    // The message is escaped since it may quote an argument, and a shell wildcard can put any
    // file's name there.
    app.failure_message([](const CLI::App* /*app*/, const CLI::Error& cause) {
      return printable(cause.what()) + "\nRun with --help for more information.\n";
    });
    return app.exit(parse_error) == 0 ? kDone : kWrongUsage;
  }
  return run ? run() : kWrongUsage;
}

}  // namespace halation::cli
