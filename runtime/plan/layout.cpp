#include "runtime/plan/layout.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "reflect/sampling.hpp"
#include "runtime/plan/color_space.hpp"
#include "runtime/plan/formats.hpp"
#include "runtime/plan/sampled_textures.hpp"

namespace halation::runtime {
namespace {

using Role = PlannedImage::Role;

constexpr Scale kWholeViewport{ScaleType::Viewport, 1};

bool can_draw_to_output(const Preset& preset, std::size_t pass) {
  const PassSettings& settings = preset.passes[pass].settings;
  return !settings.scaled ||
         (settings.scale_x == kWholeViewport && settings.scale_y == kWholeViewport &&
          requested_format(preset, pass) == Format::Unspecified);
}

bool is_read_linearly(const CompiledPreset<AnyTarget>& compiled, std::span<const Edge> readers,
                      const ChainOptions& options) {
  return std::ranges::any_of(readers, [&](const Edge& edge) {
    const Pass& sampling = compiled.preset.passes[reflect::sampling_pass(edge.source)];
    const CompiledAst<AnyTarget>& stage = compiled.passes[edge.reader].program->fragment;
    return samples_linearly(sampling.settings, options) &&
           may_filter(stage, compiled.target.language, stage.bindings.textures[edge.texture]);
  });
}

float scaled_side(Scale scale, std::uint32_t Size::* side, Size source, const LayoutKey& key) {
  float base = 1;
  if (scale.type == ScaleType::Source) base = static_cast<float>(source.*side);
  if (scale.type == ScaleType::Viewport) base = static_cast<float>(key.viewport.*side);
  if (scale.type == ScaleType::Original) base = static_cast<float>(key.input.*side);
  return std::max(std::round(base * scale.value), 1.0F);
}

// Lets each pass reuse an image of the same size, format and levels whose last reader has already
// run. If there is none, the pass gets a new image.
void share_images(const ChainGraph& graph, std::vector<PassLayout>& layouts, bool keep_all) {
  const auto count = static_cast<std::uint32_t>(layouts.size());
  const auto kind_of = [](const PlannedImage& image) {
    return std::tuple(image.size.width, image.size.height, image.format, image.levels);
  };
  // Each kind of image has a pool of the existing ones, keyed by the last pass that reads them.
  std::map<decltype(kind_of({})), std::multimap<std::size_t, std::uint32_t>> pools;
  std::uint32_t images = 0;
  for (std::uint32_t pass = 0; pass < count; ++pass) {
    PassLayout& layout = layouts[pass];
    if (layout.has_feedback || layout.image.role != Role::Target) continue;
    auto& pool = pools[kind_of(layout.image)];
    layout.shared_image = !pool.empty() && pool.begin()->first < pass
                              ? pool.extract(pool.begin()).mapped()
                              : images++;
    // The blit after the last pass reads that pass's image.
    pool.emplace(keep_all || pass + 1 == count ? count : graph.last_reader(pass, count),
                 layout.shared_image);
  }
}

}  // namespace

bool samples_linearly(const PassSettings& settings, const ChainOptions& options) {
  return settings.filter == Filter::Unspecified ? options.smooth
                                                : settings.filter == Filter::Linear;
}

std::vector<PassLayout> lay_out_formats(const CompiledPreset<AnyTarget>& compiled,
                                        const ChainGraph& graph, std::uint32_t active_passes,
                                        const DeviceTraits& device, const ChainOptions& options) {
  const auto passes = std::span(compiled.preset.passes).first(active_passes);
  std::vector<PassLayout> layouts(active_passes);
  for (std::uint32_t pass = 0; pass < active_passes; ++pass) {
    PlannedImage& image = layouts[pass].image;
    const bool is_last = pass + 1 == active_passes;
    const bool wants_mipmaps = !options.no_mipmaps && reflect::output_has_mipmaps(passes, pass);
    layouts[pass].has_feedback = graph.has_feedback(pass, active_passes);
    const bool is_direct = is_last && can_draw_to_output(compiled.preset, pass) &&
                           !layouts[pass].has_feedback && !options.inspect_passes;
    image.role = is_direct ? Role::Output : Role::Target;
    const Format wanted = requested_format(compiled.preset, pass);
    image.format = usable_format(wanted, false, device);
    // A less precise format is chosen only if the image is really filtered.
    if (!can_filter(image.format, device) &&
        (wants_mipmaps || (is_last && options.smooth) ||
         is_read_linearly(compiled, graph.readers_of(pass, active_passes), options)))
      image.format = usable_format(wanted, true, device);
    // The count of levels depends on the size, so until that is known, 2 means "has mipmaps".
    image.levels = wants_mipmaps && can_filter(image.format, device) ? 2 : 1;
  }
  return layouts;
}

Result<std::vector<PassLayout>> lay_out(const CompiledPreset<AnyTarget>& compiled,
                                        const ChainGraph& graph, const LayoutKey& key,
                                        const DeviceTraits& device, const ChainOptions& options) {
  std::vector<PassLayout> layouts =
      lay_out_formats(compiled, graph, key.active_passes, device, options);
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
          error(Code::Limit, "the pass would be {}x{} for a {}x{} input; the limit is {} a side",
                width, height, key.input.width, key.input.height, largest));
      failure.pass = static_cast<int>(pass);
      return failure;
    }
    PlannedImage& image = layouts[pass].image;
    source = image.size = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    if (image.levels > 1) image.levels = full_mip_levels(image.size);
  }
  share_images(graph, layouts, options.inspect_passes);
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

}  // namespace halation::runtime
