// What the commands share: their common options, and their messages.
#pragma once

#include "cli/arguments.hpp"
#include "core/errors.hpp"
#include "core/unicode.hpp"
#include "halation/context.hpp"

namespace halation::cli {

/// In place of a file's name, this stands for standard input or output.
inline constexpr std::string_view kStandardStream = "-";

template <class... Args>
Diagnostic usage_error(fmt::format_string<Args...> format, Args&&... args) {
  return error(Code::Usage, format, std::forward<Args>(args)...);
}

/// Prints a line of results. Control characters are escaped, so that no name or label can send
/// commands to the terminal or add a line.
template <class... Args>
void print_line(fmt::format_string<Args...> format, Args&&... args) {
  fmt::print("{}\n", printable(fmt::format(format, std::forward<Args>(args)...)));
}

void print(const Diagnostic& diagnostic);
void erase_progress_bar();

/// Prints advice on standard error.
template <class... Args>
void print_note(fmt::format_string<Args...> format, Args&&... args) {
  erase_progress_bar();
  fmt::print(stderr, "halation: note: {}\n",
             printable(fmt::format(format, std::forward<Args>(args)...)));
}

ExitStatus status_for(const Diagnostic& error);
ExitStatus fail(const Diagnostic& error);

/// Returns a count with its noun, such as "1 pass" or "2 passes".
std::string count_of(std::size_t count, std::string_view singular, std::string_view plural = {});
std::string describe_bytes(std::uint64_t bytes);

/// Draws a bar on standard error, if that is a terminal and the work takes a while.
Progress progress_bar(std::string label);

struct CommonOptions {
  void declare(Arguments& arguments);
  /// Creates the context. If `files` is null, it reads the local file system.
  Result<Context> context(std::shared_ptr<const FileSystem> files = nullptr) const;
  Result<OpenOptions> open_options() const;
  /// Returns the arguments that would give these options again.
  std::vector<std::string> as_arguments() const;

  std::uint32_t jobs = 0;
  std::string cache_folder;
  std::vector<std::string> system_caches;
  std::string cache_capacity;
  bool no_cache = false;
  std::string load_budget;
  std::string root;
  std::vector<std::string> confine_to;
  std::vector<std::string> wildcards;
  std::string entry;
  std::string dxc_library;
};

struct BakeOptions {
  void declare(Arguments& arguments);
  CompileOptions compile_options(std::string label) const;

  bool bake = false;
  std::vector<std::string> live;
};

inline constexpr const char* kTargetsHelp =
    "spirv, glsl, hlsl, msl, wgsl, dxbc or dxil, as in glsl:300es, hlsl:50, msl:2.0; or all";

/// Makes a shell offer the targets after `--target`.
void suggest_targets(Arguments& arguments);

/// Parses the values of `--target`. Each is "all" or a comma-separated list of targets.
Result<std::vector<AnyTarget>> parse_targets(const std::vector<std::string>& lists);

/// Reads the value of `option`, such as "500M" or "2G". An empty string gives 0.
Result<std::uint64_t> parse_bytes(const char* option, const std::string& text);

/// Reads a size such as "640x480".
Result<Size> parse_size(const std::string& text);

/// Reads each "NAME=VALUE" of `--set`. Of two values for one name, the later wins.
Result<std::map<std::string, float>> parse_values(const std::vector<std::string>& assignments);
/// Parses the `--set` assignments, applies them to `preset`, and warns of any out of range.
Result<> set_parameters(Preset& preset, const std::vector<std::string>& assignments);

/// Writes a file atomically, and creates its folder if needed.
Result<> write_output(const std::string& path, std::string_view bytes);
Result<> write_standard_output(std::string_view bytes);

}  // namespace halation::cli
