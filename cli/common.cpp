#include "cli/common.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdio>

#include "cli/os/os.hpp"
#include "core/files/path.hpp"
#include "core/limits.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"
#include "presets/lint.hpp"
#include "presets/paths.hpp"
#include "targets/languages.hpp"

namespace halation::cli {
namespace {

// The bar is erased with spaces, since an old Windows console knows no escape sequence.
std::atomic<std::size_t> bar_width = 0;

Result<std::pair<std::string, std::string>> split_assignment(const char* option,
                                                             const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0)
    return usage_error("{} takes NAME=VALUE, not '{}'", option, text);
  return std::pair{text.substr(0, equals), text.substr(equals + 1)};
}

}  // namespace

// CLI11's AsSizeValue would reject a fraction such as "1.5G", which scripts may rely on.
Result<std::uint64_t> parse_bytes(const char* option, const std::string& text) {
  if (text.empty()) return 0;
  std::string_view rest = text;
  const float number = consume_float(rest).value_or(-1);
  const std::string unit = fold_case(trim(rest));
  const bool is_unit =
      unit.size() == 1 || (unit.size() > 1 && (unit.substr(1) == "b" || unit.substr(1) == "ib"));
  const std::size_t power =
      is_unit ? std::string_view("bkmg").find(unit[0]) : std::string_view::npos;
  if (!(number > 0 && number < 1e12F) || power == std::string_view::npos) {
    return usage_error("{} takes a size such as 500M or 2G, not '{}'", option, text);
  }
  return static_cast<std::uint64_t>(
      std::clamp(std::ldexp(double{number}, static_cast<int>(10 * power)), 1.0, 1e18));
}

void print(const Diagnostic& diagnostic) {
  erase_progress_bar();
  std::fputs(to_string(diagnostic).c_str(), stderr);
}

ExitStatus status_for(const Diagnostic& error) {
  if (kind_of_code(error.code) == CodeKind::Usage) return kWrongUsage;
  return is_system_fault(error) ? kSystemFault : kBadInput;
}

ExitStatus fail(const Diagnostic& error) {
  print(error);
  return status_for(error);
}

ExitStatus finish(const Result<>& outcome) { return outcome ? kDone : fail(outcome.error()); }

ExitStatus finish(const Result<ExitStatus>& outcome) {
  return outcome ? *outcome : fail(outcome.error());
}

std::string count_of(std::size_t count, std::string_view singular, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", singular);
  return plural.empty() ? fmt::format("{} {}s", count, singular)
                        : fmt::format("{} {}", count, plural);
}

std::string describe_bytes(std::uint64_t bytes) {
  const auto kibibytes = static_cast<double>(bytes) / 1024;
  return kibibytes < 1024 ? fmt::format("{:.1f} KiB", kibibytes)
                          : fmt::format("{:.1f} MiB", kibibytes / 1024);
}

Progress progress_bar(std::string label) {
  if (!os::standard_error_is_terminal()) return {};
  using Clock = std::chrono::steady_clock;
  return [label = std::move(label), next = Clock::now() + std::chrono::milliseconds(200)](
             std::size_t done, std::size_t total) mutable {
    constexpr std::size_t kWidth = 30;
    if (done >= total) {
      erase_progress_bar();
    } else if (Clock::now() >= next) {
      next = Clock::now() + std::chrono::milliseconds(50);
      const std::string bar =
          fmt::format("\r{} [{:<{}}] {}/{}", label, std::string(kWidth * done / total, '#'), kWidth,
                      done, total);
      fmt::print(stderr, "{:<{}}", bar, bar_width.exchange(bar.size()));
    }
    return true;
  };
}

void erase_progress_bar() {
  if (const std::size_t width = bar_width.exchange(0)) fmt::print(stderr, "\r{:{}}\r", "", width);
}

void CommonOptions::declare(Arguments& arguments) {
  arguments.add("--jobs", "N", jobs, "The number of worker threads (default: one for each core)", 1,
                1024);
  arguments.add("--cache-dir", "DIR", cache_folder,
                "The cache (default: 'halation' in the user's cache folder)");
  arguments.add("--cache-capacity", "SIZE", cache_capacity, "The cache's size limit (default: 1G)");
  arguments.add("--system-cache", "DIR", system_caches,
                "A read-only cache to search after the writable cache");
  arguments.add_flag("--no-cache", no_cache, "Neither read nor write any cache");
  arguments.add("--load-budget", "SIZE", load_budget,
                "Memory for a preset's sources, code or textures (default: 512M)");
  arguments.add("--root", "DIR", root, "What ':/' means in a preset");
  arguments.add("--confine", "DIR", confine_to,
                "Read presets, shaders and textures only below DIR");
  arguments.add("--wildcard", "NAME=VALUE", wildcards, "What $NAME$ means in a preset's paths");
  arguments.add("--entry", "NAME", entry, "The preset to use from a pack");
  arguments.add("--dxc", "FILE", dxc_library, "The dxcompiler.dll that the target dxil needs");
}

Result<Context> CommonOptions::context(std::shared_ptr<const FileSystem> files) const {
  ContextOptions options{.jobs = jobs,
                         .no_cache = no_cache,
                         .cache_folder = cache_folder,
                         .root = root,
                         .confine_to = confine_to,
                         .files = std::move(files),
                         .log = print,
                         .dxc_library = dxc_library};
  if (!system_caches.empty()) options.system_cache_folders = system_caches;
  ASSIGN_OR_RETURN(options.cache_capacity, parse_bytes("--cache-capacity", cache_capacity));
  ASSIGN_OR_RETURN(options.load_budget, parse_bytes("--load-budget", load_budget));
  return Context(std::move(options));
}

Result<OpenOptions> CommonOptions::open_options() const {
  OpenOptions options{.entry = entry};
  for (const std::string& text : wildcards) {
    ASSIGN_OR_RETURN(auto wildcard, split_assignment("--wildcard", text));
    std::erase(wildcard.first, '$');
    if (std::ranges::count(presets::wildcard_names(), wildcard.first) == 0) {
      print(warning(Code::NotInRetroArch, "RetroArch has no wildcard '{}'{}", wildcard.first,
                    suggestion(wildcard.first, presets::wildcard_names())));
    }
    options.wildcards[wildcard.first] = wildcard.second;
  }
  return options;
}

std::vector<std::string> CommonOptions::as_arguments() const {
  std::vector<std::string> words;
  const auto add = [&](const char* option, const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      if (!value.empty()) words.push_back(fmt::format("{}={}", option, value));
    }
  };
  add("--jobs", {jobs > 0 ? std::to_string(jobs) : ""});
  add("--cache-dir", {cache_folder});
  add("--cache-capacity", {cache_capacity});
  add("--system-cache", system_caches);
  if (no_cache) words.emplace_back("--no-cache");
  add("--load-budget", {load_budget});
  add("--root", {root});
  add("--confine", confine_to);
  add("--wildcard", wildcards);
  add("--entry", {entry});
  add("--dxc", {dxc_library});
  return words;
}

void BakeOptions::declare(Arguments& arguments) {
  arguments.add_flag("--bake", bake, "Fix the parameters' values in the code, for faster frames");
  arguments.add("--live", "NAME", live, "A parameter that --bake leaves free to change");
  arguments.needs("--live", "--bake");
}

CompileOptions BakeOptions::compile_options(std::string label) const {
  return {.bake = bake, .live_parameters = live, .progress = progress_bar(std::move(label))};
}

void suggest_targets(Arguments& arguments) {
  arguments.suggest("--target", {"spirv", "glsl", "hlsl", "msl", "wgsl", "dxbc", "dxil", "all"});
}

Result<std::vector<AnyTarget>> parse_targets(const std::vector<std::string>& lists) {
  std::vector<AnyTarget> targets;
  const auto add = [&](AnyTarget target) {
    if (std::ranges::count(targets, target) == 0) targets.push_back(target);
  };
  for (const std::string& list : lists) {
    for (const std::string_view name : split(list, ',')) {
      if (name == "all") {
        std::ranges::for_each(targets::default_targets(), add);
        continue;
      }
      ASSIGN_OR_RETURN(const AnyTarget target, parse_target(name));
      add(target);
    }
  }
  if (targets.empty()) return usage_error("name at least one target with --target");
  return targets;
}

Result<Size> parse_size(const std::string& text) {
  const auto sides = split(text, 'x');
  const Size size{sides.size() == 2 ? parse_index(sides[0]).value_or(0) : 0,
                  sides.size() == 2 ? parse_index(sides[1]).value_or(0) : 0};
  if (std::min(size.width, size.height) == 0 ||
      std::max(size.width, size.height) > limits::kImageSide) {
    return usage_error(
        "'{}' is not a valid size; write WIDTHxHEIGHT, each from 1 to the limit of {}", text,
        limits::kImageSide);
  }
  return size;
}

Result<std::map<std::string, float>> parse_values(const std::vector<std::string>& assignments) {
  std::map<std::string, float> values;
  for (const std::string& text : assignments) {
    ASSIGN_OR_RETURN(const auto assignment, split_assignment("--set", text));
    std::string_view rest = assignment.second;
    const auto value = consume_float(rest);
    if (!value || !rest.empty() || !std::isfinite(*value))
      return usage_error("--set {}: the value must be a number such as 0.5", text);
    values[assignment.first] = *value;
  }
  return values;
}

Result<> set_parameters(Preset& preset, const std::vector<std::string>& assignments) {
  ASSIGN_OR_RETURN(const auto values, parse_values(assignments));
  for (const auto& [name, value] : values) RETURN_IF_FAILED(preset.set_parameter(name, value));
  for (const Parameter& parameter : preset.parameters) {
    if (!values.contains(parameter.name)) continue;
    if (const auto outside = presets::check_range(parameter)) print(*outside);
  }
  return {};
}

Result<> write_output(const std::string& path, std::string_view bytes) {
  return os::write_atomically(path, bytes, false);
}

Result<> write_standard_output(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() &&
      std::fflush(stdout) == 0)
    return {};
  std::clearerr(stdout);  // Otherwise `main` would report it again.
  return error(Code::IoError, "cannot write to standard output");
}

}  // namespace halation::cli
