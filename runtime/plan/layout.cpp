#include "runtime/plan/layout.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "reflect/sampling.hpp"
#include "runtime/plan/formats.hpp"
#include "runtime/plan/sampled_textures.hpp"

namespace halation {
namespace {

using Kind = TextureSource::Kind;
using Role = PlannedImage::Role;

constexpr Scale kWholeViewport{ScaleType::Viewport, 1};

Format flagged_format(const Pass& pass) {
  const PassSettings& settings = pass.settings;
  if (settings.scaled && settings.srgb_framebuffer) return Format::R8G8B8A8_SRGB;
  if (settings.scaled && settings.float_framebuffer) return Format::R16G16B16A16_SFLOAT;
  if (settings.scaled && settings.rgb10_framebuffer) return Format::A2B10G10R10_UNORM_PACK32;
  return pass.format;
}

Format requested_format(const Preset& preset, std::size_t pass) {
  const Format format = flagged_format(preset.passes[pass]);
  switch (pass + 1 == preset.passes.size() ? preset.hdr_mode : HdrMode::Auto) {
    case HdrMode::Hdr10: return Format::A2B10G10R10_UNORM_PACK32;
    case HdrMode::ScRgb: return Format::R16G16B16A16_SFLOAT;
    case HdrMode::Sdr: return format == Format::R8G8B8A8_SRGB ? Format::R8G8B8A8_UNORM : format;
    case HdrMode::Auto: break;
  }
  return format;
}

bool can_draw_to_output(const Preset& preset, std::size_t pass) {
  const PassSettings& settings = preset.passes[pass].settings;
  return !settings.scaled ||
         (settings.scale_x == kWholeViewport && settings.scale_y == kWholeViewport &&
          requested_format(preset, pass) == Format::Unspecified);
}

// Whether any active pass samples the output of `pass` linearly, in this frame or the next.
bool is_read_linearly(const CompiledPreset<AnyTarget>& compiled, std::uint32_t active_passes,
                      std::uint32_t pass, const ChainOptions& options) {
  for (std::uint32_t reader = 0; reader < active_passes; ++reader) {
    const CompiledPass<AnyTarget>& code = compiled.passes[reader];
    for (std::size_t i = 0; i < code.inputs.textures.size(); ++i) {
      const TextureSource source = code.inputs.textures[i];
      const bool is_of_pass = source.kind == Kind::Source ? reader == pass + 1
                                                          : (source.kind == Kind::PassOutput ||
                                                             source.kind == Kind::PassFeedback) &&
                                                                source.index == pass;
      const CompiledAst<AnyTarget>& stage = code.program->fragment;
      if (is_of_pass &&
          samples_linearly(compiled.preset.passes[sampling_pass(source, reader)].settings,
                           options) &&
          may_filter(stage, compiled.target.language, stage.bindings.textures[i]))
        return true;
    }
  }
  return false;
}

float scaled_side(Scale scale, std::uint32_t Size::* side, Size source, const LayoutKey& key) {
  float base = 1;
  if (scale.type == ScaleType::Source) base = static_cast<float>(source.*side);
  if (scale.type == ScaleType::Viewport) base = static_cast<float>(key.viewport.*side);
  if (scale.type == ScaleType::Original) base = static_cast<float>(key.input.*side);
  return std::max(std::round(base * scale.value), 1.0F);
}

// Gives each pass an image of its kind that no later pass still reads, or else a new one.
void share_images(const CompiledPreset<AnyTarget>& compiled, std::vector<PassLayout>& layouts,
                  bool keep_all) {
  std::vector<std::size_t> last_reader(layouts.size());
  for (std::size_t pass = 0; pass < layouts.size(); ++pass) {
    last_reader[pass] = keep_all || pass + 1 == layouts.size() ? layouts.size() : pass;
    for (const TextureSource source : compiled.passes[pass].inputs.textures) {
      if (keep_all) break;
      if (source.kind == Kind::Source && pass > 0) last_reader[pass - 1] = pass;
      if (source.kind == Kind::PassOutput) last_reader[source.index] = pass;
    }
  }
  const auto kind_of = [](const PlannedImage& image) {
    return std::tuple(image.size.width, image.size.height, image.format, image.levels);
  };
  // For each kind of image, those that exist, by the last pass that reads them.
  std::map<decltype(kind_of({})), std::multimap<std::size_t, std::uint32_t>> pools;
  std::uint32_t count = 0;
  for (std::size_t pass = 0; pass < layouts.size(); ++pass) {
    PassLayout& layout = layouts[pass];
    if (layout.has_feedback || layout.image.role != Role::Target) continue;
    auto& pool = pools[kind_of(layout.image)];
    layout.shared_image =
        !pool.empty() && pool.begin()->first < pass ? pool.extract(pool.begin()).mapped() : count++;
    pool.emplace(last_reader[pass], layout.shared_image);
  }
}

}  // namespace

bool samples_linearly(const PassSettings& settings, const ChainOptions& options) {
  return settings.filter == Filter::Unspecified ? options.smooth
                                                : settings.filter == Filter::Linear;
}

std::uint32_t history_depth(const CompiledPreset<AnyTarget>& compiled) {
  std::uint32_t depth = 0;
  const auto note = [&](TextureSource source) {
    depth = std::max(depth, source.kind == Kind::History ? source.index : 0);
  };
  for (const auto& pass : compiled.passes) {
    std::ranges::for_each(pass.inputs.textures, note);
    std::ranges::for_each(pass.inputs.uniforms, note, &UniformSource::texture);
    std::ranges::for_each(pass.inputs.push_constants, note, &UniformSource::texture);
  }
  return depth;
}

std::vector<PassLayout> lay_out_formats(const CompiledPreset<AnyTarget>& compiled,
                                        std::uint32_t active_passes, const DeviceTraits& device,
                                        const ChainOptions& options) {
  const std::vector<Pass>& passes = compiled.preset.passes;
  std::vector<PassLayout> layouts(active_passes);
  for (std::size_t pass = 0; pass < active_passes; ++pass) {
    for (const TextureSource source : compiled.passes[pass].inputs.textures) {
      if (source.kind == Kind::PassFeedback && source.index < active_passes)
        layouts[source.index].has_feedback = true;
    }
  }
  for (std::uint32_t pass = 0; pass < active_passes; ++pass) {
    PlannedImage& image = layouts[pass].image;
    const bool is_last = pass + 1 == active_passes;
    const bool wants_mipmaps =
        !is_last && !options.no_mipmaps && passes[pass + 1].settings.mipmap_input;
    const bool is_direct = is_last && can_draw_to_output(compiled.preset, pass) &&
                           !layouts[pass].has_feedback && !options.inspect_passes;
    image.role = is_direct ? Role::Output : Role::Target;
    const Format wanted = requested_format(compiled.preset, pass);
    image.format = usable_format(wanted, false, device);
    // Precision is given up only for a filter that is really used.
    if (!can_filter(image.format, device) &&
        (wants_mipmaps || (is_last && options.smooth) ||
         is_read_linearly(compiled, active_passes, pass, options)))
      image.format = usable_format(wanted, true, device);
    // Until the size is known, this only says that there is more than one.
    image.levels = wants_mipmaps && can_filter(image.format, device) ? 2 : 1;
  }
  return layouts;
}

Result<std::vector<PassLayout>> lay_out(const CompiledPreset<AnyTarget>& compiled,
                                        const LayoutKey& key, const DeviceTraits& device,
                                        const ChainOptions& options) {
  std::vector<PassLayout> layouts = lay_out_formats(compiled, key.active_passes, device, options);
  const auto largest = static_cast<float>(std::min(device.largest_side, limits::kImageSide));
  Size source = key.input;
  for (std::size_t pass = 0; pass < layouts.size(); ++pass) {
    const PassSettings& settings = compiled.preset.passes[pass].settings;
    const Scale unscaled = pass + 1 == layouts.size() ? kWholeViewport : Scale{};
    const float width =
        scaled_side(settings.scaled ? settings.scale_x : unscaled, &Size::width, source, key);
    const float height =
        scaled_side(settings.scaled ? settings.scale_y : unscaled, &Size::height, source, key);
    if (!(width <= largest && height <= largest)) {
      Diagnostic failure = in_file(
          compiled.preset.path,
          error("limit", "the pass would be {}x{} for a {}x{} input; the limit is {} a side", width,
                height, key.input.width, key.input.height, largest));
      failure.pass = static_cast<int>(pass);
      return failure;
    }
    PlannedImage& image = layouts[pass].image;
    source = image.size = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    if (image.levels > 1) image.levels = full_mip_levels(image.size);
  }
  share_images(compiled, layouts, options.inspect_passes);
  return layouts;
}

std::uint64_t bytes_of(std::span<const PassLayout> layouts) {
  std::uint64_t bytes = 0;
  std::uint32_t shared_images = 0;
  for (const PassLayout& layout : layouts) {
    if (layout.image.role != Role::Target) continue;
    if (layout.has_feedback) {
      bytes += 2 * bytes_of(layout.image);
    } else if (layout.shared_image == shared_images) {
      bytes += bytes_of(layout.image);
      ++shared_images;
    }
  }
  return bytes;
}

ColorSpace color_space_of(const Preset& preset) {
  if (preset.passes.empty() || preset.hdr_mode == HdrMode::Sdr) return ColorSpace::Sdr;
  // A framebuffer flag can replace a shader's HDR format, but makes no other shader HDR.
  if (preset.hdr_mode == HdrMode::Auto && preset.passes.back().format == Format::Unspecified)
    return ColorSpace::Sdr;
  const Format format = requested_format(preset, preset.passes.size() - 1);
  if (format == Format::A2B10G10R10_UNORM_PACK32) return ColorSpace::Hdr10;
  return format == Format::R16G16B16A16_SFLOAT ? ColorSpace::ScRgb : ColorSpace::Sdr;
}

}  // namespace halation
