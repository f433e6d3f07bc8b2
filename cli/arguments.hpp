// A small wrapper of CLI11, whose header is too heavy to include in every command's file.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "halation/result.hpp"

namespace CLI {
class App;
}

namespace halation::cli {

enum ExitStatus { kDone = 0, kBadInput = 1, kWrongUsage = 2, kSystemFault = 3 };

/// Declares one command's arguments. A name without dashes is positional, and required.
class Arguments {
 public:
  explicit Arguments(CLI::App& app) : app_(app) {}

  void add(const char* name, const char* placeholder, std::string& value, const char* help);
  void add(const char* name, const char* placeholder, std::vector<std::string>& values,
           const char* help);
  void add(const char* name, const char* placeholder, std::uint32_t& value, const char* help,
           std::uint32_t lowest = 0, std::uint32_t highest = 1'000'000);
  void add_flag(const char* name, bool& value, const char* help);
  void require(const char* name);
  void make_optional(const char* name);
  /// Makes it an error to give `name` without `other`.
  void needs(const char* name, const char* other);
  /// Gives the words that a shell may complete an option's value with.
  void suggest(const char* name, std::vector<std::string> words) {
    suggestions_[name] = std::move(words);
  }

  const std::map<std::string, std::vector<std::string>>& suggestions() const {
    return suggestions_;
  }

 private:
  CLI::App& app_;
  std::map<std::string, std::vector<std::string>> suggestions_;
};

struct Command {
  const char* name;
  const char* summary;
  const char* examples;
  /// Declares the arguments, and returns what to run once they are parsed.
  std::function<ExitStatus()> (*declare)(Arguments& arguments);
};

/// These print the error, if there is one, and return the status to exit with.
ExitStatus finish(const Result<>& outcome);
ExitStatus finish(const Result<ExitStatus>& outcome);

/// Implements Command::declare for a struct with `declare(Arguments&)`, and a `run()` whose result
/// `finish` takes.
template <class Implementation>
std::function<ExitStatus()> declare(Arguments& arguments) {
  auto command = std::make_shared<Implementation>();
  command->declare(arguments);
  return [command] { return finish(command->run()); };
}

struct OptionInfo {
  std::string name;         ///< It has its dashes, unless it is positional.
  std::string placeholder;  ///< A flag has none.
  std::string help;
  std::vector<std::string> suggestions;
};

std::vector<OptionInfo> options_of(const Command& command);

ExitStatus run_command_line(std::vector<std::string> given);

extern const Command kCompile, kCheck, kInspect, kDiff, kExport, kPrecompile, kPack, kCache, kSave,
    kRender, kCompare, kGallery, kBench, kCompletions;

inline constexpr const Command* kCommands[] = {
    &kCompile, &kCheck, &kInspect, &kDiff,    &kExport,  &kPrecompile, &kPack,
    &kCache,   &kSave,  &kRender,  &kCompare, &kGallery, &kBench,      &kCompletions};

}  // namespace halation::cli
