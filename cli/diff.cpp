#include <algorithm>

#include "cli/common.hpp"
#include "core/files/path.hpp"
#include "loader/open/source_origin.hpp"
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

std::string shown_path(const Preset& preset, const std::string& file) {
  return path::relative(path::folder(preset.path), file);
}

// Files are compared by their content, so two copies of a folder do not differ.
class Comparison {
 public:
  Comparison(const Preset& first, const Preset& second) : a_(first), b_(second) {}

  void print() {
    compare_passes();
    print_section("Passes");
    compare_named(a_.textures, b_.textures, [](const Preset& preset, const Texture& texture) {
      return fmt::format("{} ({})", texture.name, shown_path(preset, texture.path));
    });
    print_section("Textures");
    compare_named(a_.parameters, b_.parameters,
                  [](const Preset& /*preset*/, const Parameter& parameter) {
                    return fmt::format("{} = {}", parameter.name, parameter.value);
                  });
    print_section("Values");
    if (a_.hdr_mode != b_.hdr_mode)
      add("~ hdr_mode: {} -> {}", name_of(presets::kHdrModes, a_.hdr_mode),
          name_of(presets::kHdrModes, b_.hdr_mode));
    print_section("Output");
    if (!differs_) print_line("The presets have the same passes, textures and values");
  }

 private:
  template <class... Args>
  void add(fmt::format_string<Args...> format, Args&&... args) {
    lines_.push_back(fmt::format(format, std::forward<Args>(args)...));
  }

  void print_section(std::string_view title) {
    if (lines_.empty()) return;
    differs_ = true;
    print_line("{}:", title);
    for (const std::string& line : std::exchange(lines_, {})) print_line("  {}", line);
  }

  void compare_settings(const std::string& subject, const Settings& before, const Settings& after) {
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (before[i] != after[i])
        add("~ {}: {} {} -> {}", subject, before[i].first, before[i].second, after[i].second);
    }
  }

  // A pack has no sources, so this may be unknown.
  std::optional<bool> have_same_code(const Pass& a, const Pass& b) const {
    const loader::SourceOrigin* first = a_.origin->sources();
    const loader::SourceOrigin* second = b_.origin->sources();
    if (first == nullptr || second == nullptr) return std::nullopt;
    return first->shaders->shaders.at(a.path).digest == second->shaders->shaders.at(b.path).digest;
  }

  bool correspond(std::size_t i, std::size_t j) const {
    const Pass& a = a_.passes[i];
    const Pass& b = b_.passes[j];
    return path::name(a.path) == path::name(b.path) || have_same_code(a, b).value_or(false);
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
    if (!have_same_code(a, b).value_or(true)) add("~ {}: the code differs", subject);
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
  }

  template <class Item>
  void compare_named(const std::vector<Item>& first, const std::vector<Item>& second,
                     const auto& describe) {
    for (const Item& each : first) {
      const auto other = std::ranges::find(second, each.name, &Item::name);
      other == second.end() ? add("- {}", describe(a_, each)) : compare(each, *other);
    }
    for (const Item& each : second) {
      if (std::ranges::count(first, each.name, &Item::name) == 0) add("+ {}", describe(b_, each));
    }
  }

  const Preset& a_;
  const Preset& b_;
  std::vector<std::string> lines_;
  bool differs_ = false;
};

struct Diff {
  void declare(Arguments& arguments) {
    arguments.add("first", "A", first_path, "A preset, a .slang shader or a pack");
    arguments.add("second", "B", second_path, "The one to compare it with");
    common.declare(arguments);
  }

  Result<> diff() const {
    ASSIGN_OR_RETURN(const Context context, common.context());
    ASSIGN_OR_RETURN(const OpenOptions options, common.open_options());
    ASSIGN_OR_RETURN(const Preset first, context.open(first_path, options));
    ASSIGN_OR_RETURN(const Preset second, context.open(second_path, options));
    if (first.origin->sources() == nullptr || second.origin->sources() == nullptr)
      print_note("a pack has no sources, so shaders are compared by name alone");
    Comparison(first, second).print();
    return {};
  }

  ExitStatus run() const { return finish(diff()); }

  std::string first_path;
  std::string second_path;
  CommonOptions common;
};

}  // namespace

const Command kDiff{"diff", "Show how two presets' passes, textures and values differ",
                    "  halation diff crt.slangp mine.slangp", declare<Diff>};

}  // namespace halation::cli
