#include "cli/diff/presets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/common.hpp"
#include "cli/diff/code.hpp"
#include "cli/diff/matching.hpp"
#include "core/files/path.hpp"
#include "loader/origin.hpp"
#include "presets/formats.hpp"
#include "presets/vocabulary.hpp"

namespace halation::cli {
namespace {

using Settings = std::vector<std::pair<std::string_view, std::string>>;

std::string spelt(bool value) { return value ? "true" : "false"; }
std::string or_none(std::string_view text) { return std::string(text.empty() ? "none" : text); }

// Keys that have no effect count as their defaults.
Settings settings_of(const Pass& pass) {
  const PassSettings& keys = pass.settings;
  const auto scale = [&](Scale axis) {
    return keys.scaled ? fmt::format("{} {}", name_of(presets::kScaleTypes, axis.type), axis.value)
                       : "none";
  };
  return {{"alias", or_none(pass.name)},
          {"filter", std::string(name_of(presets::kFilters, keys.filter))},
          {"wrap_mode", std::string(name_of(presets::kWraps, keys.wrap))},
          {"scale_x", scale(keys.scale_x)},
          {"scale_y", scale(keys.scale_y)},
          {"format", or_none(name_of(presets::kFormats, pass.format))},
          {"srgb_framebuffer", spelt(keys.scaled && keys.srgb_framebuffer)},
          {"float_framebuffer", spelt(keys.scaled && keys.float_framebuffer)},
          {"rgb10_framebuffer", spelt(keys.scaled && keys.rgb10_framebuffer)},
          {"mipmap_input", spelt(keys.mipmap_input)},
          {"frame_count_mod", std::to_string(keys.frame_count_mod)}};
}

Settings settings_of(const Texture& texture) {
  return {{"linear", spelt(texture.linear)},
          {"mipmap", spelt(texture.mipmap)},
          {"wrap_mode", std::string(name_of(presets::kWraps, texture.wrap))}};
}

Settings settings_of(const Parameter& parameter) {
  return {{"label", fmt::format("\"{}\"", parameter.label)},
          {"default", fmt::format("{}", parameter.initial)},
          {"range",
           fmt::format("{} to {} by {}", parameter.minimum, parameter.maximum, parameter.step)}};
}

std::string targets_of(const Preset& preset) {
  std::vector<std::string> names;
  for (const AnyTarget target : preset.packed_targets) names.push_back(to_string(target));
  return fmt::format("{}", fmt::join(names, ","));
}

std::string shown_path(const Preset& preset, const std::string& file) {
  return path::relative(path::folder(preset.path), file);
}

// Files are compared by their content, so two copies of a folder do not differ.
class Comparison {
 public:
  Comparison(const Context& context, const Preset& first, const Preset& second)
      : a_(first), b_(second), code_(context, first, second) {}

  std::vector<std::string> run() {
    compare_passes();
    if (!code_.obstacle().empty()) add("? the code cannot be compared: {}", code_.obstacle());
    end_section("Passes");
    compare_named(a_.textures, b_.textures, [](const Preset& preset, const Texture& texture) {
      return fmt::format("{} ({})", texture.name, shown_path(preset, texture.path));
    });
    compare_texture_order();
    end_section("Textures");
    compare_named(a_.parameters, b_.parameters,
                  [](const Preset& /*preset*/, const Parameter& parameter) {
                    return fmt::format("{} = {}", parameter.name, parameter.value);
                  });
    end_section("Values");
    if (a_.hdr_mode != b_.hdr_mode)
      add("~ hdr_mode: {} -> {}", name_of(presets::kHdrModes, a_.hdr_mode),
          name_of(presets::kHdrModes, b_.hdr_mode));
    if (!a_.packed_targets.empty() && !b_.packed_targets.empty() &&
        a_.packed_targets != b_.packed_targets)
      add("~ targets: {} -> {}", targets_of(a_), targets_of(b_));
    end_section("Output");
    return std::move(report_);
  }

 private:
  template <class... Args>
  void add(fmt::format_string<Args...> format, Args&&... args) {
    lines_.push_back(fmt::format(format, std::forward<Args>(args)...));
  }

  void end_section(std::string_view title) {
    if (lines_.empty()) return;
    report_.push_back(fmt::format("{}:", title));
    for (const std::string& line : std::exchange(lines_, {})) report_.push_back("  " + line);
  }

  void compare_settings(const std::string& subject, const Settings& before, const Settings& after) {
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (before[i] != after[i])
        add("~ {}: {} {} -> {}", subject, before[i].first, before[i].second, after[i].second);
    }
  }

  bool correspond(std::size_t i, std::size_t j) const {
    const Pass& a = a_.passes[i];
    const Pass& b = b_.passes[j];
    return path::name(a.path) == path::name(b.path) || code_.is_same(i, j).value_or(false);
  }

  // Passes are paired along their longest common subsequence, so one more pass is one difference.
  void compare_passes() {
    const std::size_t count_a = a_.passes.size();
    const std::size_t count_b = b_.passes.size();
    std::vector common(count_a + 1, std::vector<int>(count_b + 1));
    for (std::size_t i = count_a; i-- > 0;) {
      for (std::size_t j = count_b; j-- > 0;)
        common[i][j] = correspond(i, j) ? common[i + 1][j + 1] + 1
                                        : std::max(common[i + 1][j], common[i][j + 1]);
    }
    for (std::size_t i = 0, j = 0; i < count_a || j < count_b;) {
      if (i < count_a && j < count_b && correspond(i, j)) {
        compare_pass(i++, j++);
      } else if (j == count_b || (i < count_a && common[i + 1][j] >= common[i][j + 1])) {
        add("- pass {} ({})", i, shown_path(a_, a_.passes[i].path));
        ++i;
      } else {
        add("+ pass {} ({})", j, shown_path(b_, b_.passes[j].path));
        ++j;
      }
    }
  }

  void compare_pass(std::size_t i, std::size_t j) {
    const Pass& a = a_.passes[i];
    const Pass& b = b_.passes[j];
    const std::string subject = fmt::format(
        "pass {}{} ({})", i, i == j ? "" : fmt::format(" -> {}", j), path::name(b.path));
    if (!code_.is_same(i, j).value_or(true)) add("~ {}: the code differs", subject);
    compare_settings(subject, settings_of(a), settings_of(b));
  }

  void compare(const Texture& a, const Texture& b) {
    const Result<std::string> before = a_.origin->read_texture(a.path);
    const Result<std::string> after = b_.origin->read_texture(b.path);
    if (before && after ? *before != *after : a.path != b.path)
      add("~ {}: the picture differs, {} -> {}", a.name, shown_path(a_, a.path),
          shown_path(b_, b.path));
    compare_settings(a.name, settings_of(a), settings_of(b));
  }

  void compare(const Parameter& a, const Parameter& b) {
    if (a.value != b.value) add("~ {}: {} -> {}", a.name, a.value, b.value);
    compare_settings(a.name, settings_of(a), settings_of(b));
  }

  template <class Item>
  void compare_named(const std::vector<Item>& first, const std::vector<Item>& second,
                     const auto& describe) {
    const auto in_second = match_by_name(first, second, std::mem_fn(&Item::name));
    for (std::size_t i = 0; i < first.size(); ++i)
      in_second[i] ? compare(first[i], second[*in_second[i]]) : add("- {}", describe(a_, first[i]));
    const auto in_first = match_by_name(second, first, std::mem_fn(&Item::name));
    for (std::size_t i = 0; i < second.size(); ++i) {
      if (!in_first[i]) add("+ {}", describe(b_, second[i]));
    }
  }

  // A shader may read a texture by its place in the list, as UserN. A texture that is only pushed
  // along by one that comes or goes is not named.
  void compare_texture_order() {
    const auto places = match_by_name(a_.textures, b_.textures, std::mem_fn(&Texture::name));
    auto kept = places;
    std::erase(kept, std::nullopt);
    if (std::ranges::is_sorted(kept)) return;
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (places[i] && *places[i] != i)
        add("~ {}: place User{} -> User{}", a_.textures[i].name, i, *places[i]);
    }
  }

  const Preset& a_;
  const Preset& b_;
  CodeComparison code_;
  std::vector<std::string> lines_;
  std::vector<std::string> report_;
};

}  // namespace

std::vector<std::string> differences(const Context& context, const Preset& first,
                                     const Preset& second) {
  return Comparison(context, first, second).run();
}

}  // namespace halation::cli
