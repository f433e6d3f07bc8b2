#include "runtime/graph/pass_images.hpp"

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "loader/origin.hpp"
#include "loader/pass_format.hpp"
#include "reflect/sampling.hpp"
#include "runtime/graph/formats.hpp"

namespace halation::runtime {
namespace {

using Role = PlannedImage::Role;

constexpr Scale kWholeViewport{ScaleType::Viewport, 1};

bool can_draw_to_output(const Preset& preset, std::size_t pass) {
  const PassSettings& settings = preset.passes[pass].settings;
  return !settings.scaled ||
         (settings.scale_x == kWholeViewport && settings.scale_y == kWholeViewport &&
          loader::requested_format(preset, pass) == Format::Unspecified);
}

bool is_read_linearly(const CompiledPreset<AnyTarget>& compiled, std::span<const Edge> readers,
                      const ChainOptions& options) {
  return std::ranges::any_of(readers, [&](const Edge& edge) {
    const Pass& sampling = compiled.preset.passes[reflect::sampling_pass(edge.source)];
    const CompiledAst<AnyTarget>& stage = compiled.passes[edge.reader].program->fragment;
    return reflect::samples_linearly(sampling.settings, options.smooth) &&
           stage.bindings.textures[edge.texture].is_filtered;
  });
}

Diagnostic in_pass(const Preset& preset, std::uint32_t pass, const Diagnostic& cause) {
  Diagnostic failure = in_file(preset.path, cause);
  failure.pass = static_cast<int>(pass);
  return failure;
}

float scaled_side(Scale scale, std::uint32_t Size::* side, Size source, const FrameSizes& frame) {
  const Size viewport =
      frame.is_turned ? Size{frame.viewport.height, frame.viewport.width} : frame.viewport;
  float base = 1;
  if (scale.type == ScaleType::Source) base = static_cast<float>(source.*side);
  if (scale.type == ScaleType::Viewport) base = static_cast<float>(viewport.*side);
  if (scale.type == ScaleType::Original) base = static_cast<float>(frame.input.*side);
  return std::max(std::round(base * scale.value), 1.0F);
}

}  // namespace

Policy::Policy(const ChainOptions& options, const Preset& preset)
    : bakes(options.auto_bake && loader::has_sources(preset)),
      delays_values(options.never_wait),
      may_change_graph(!options.inspect_passes),
      skips_passes(options.skip_passes || options.auto_bake) {}

Result<std::vector<Size>> pass_sizes(const Preset& preset, const FrameSizes& frame,
                                     const DeviceTraits& device) {
  const auto largest = static_cast<float>(std::min(device.largest_side, limits::kImageSide));
  std::vector<Size> sizes;
  for (std::uint32_t pass = 0; pass < frame.active_passes; ++pass) {
    const PassSettings& settings = preset.passes[pass].settings;
    const Size source = pass == 0 ? frame.input : sizes.back();
    const Scale unscaled = pass + 1 == frame.active_passes ? kWholeViewport : Scale{};
    const float width =
        scaled_side(settings.scaled ? settings.scale_x : unscaled, &Size::width, source, frame);
    const float height =
        scaled_side(settings.scaled ? settings.scale_y : unscaled, &Size::height, source, frame);
    if (!(width <= largest && height <= largest)) {
      return in_pass(
          preset, pass,
          error(Code::Limit, "the pass would be {}x{} for a {}x{} input; the limit is {} a side",
                width, height, frame.input.width, frame.input.height, largest));
    }
    sizes.push_back({static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)});
  }
  return sizes;
}

bool needs_no_image(const ChainSetup& chain, std::uint32_t pass, std::uint32_t active_passes) {
  return pass + 1 == active_passes && can_draw_to_output(chain.compiled->preset, pass) &&
         !chain.pass_graph.has_feedback(pass, active_passes);
}

Result<std::vector<PlannedImage>> pass_images(const ChainSetup& chain, const FrameSizes& frame,
                                              std::optional<Conversion> conversion) {
  const auto& [shared, graph, device, options, policy] = chain;
  const CompiledPreset<AnyTarget>& compiled = *shared;
  ASSIGN_OR_RETURN(const std::vector<Size> sizes, pass_sizes(compiled.preset, frame, device));
  const std::uint32_t count = frame.active_passes;
  const auto passes = std::span(compiled.preset.passes).first(count);
  std::vector<PlannedImage> images;
  for (std::uint32_t pass = 0; pass < count; ++pass) {
    const bool wants_mipmaps = !options.no_mipmaps && reflect::output_has_mipmaps(passes, pass);
    const bool could_be_direct = needs_no_image(chain, pass, count) && !options.inspect_passes;
    const bool is_direct = could_be_direct && !conversion;
    // The converter starts from the picture that an SDR output would have got.
    const Format wanted = could_be_direct && conversion && conversion->from == ColorSpace::Sdr
                              ? Format::Unspecified
                              : loader::requested_format(compiled.preset, pass);
    PlannedImage image{is_direct ? Role::Output : Role::Target, sizes[pass],
                       usable_format(wanted, false, device)};
    // A less precise format is chosen only if the image is really filtered.
    if (!can_filter(image.format, device) &&
        (wants_mipmaps || (pass + 1 == count && options.smooth) ||
         is_read_linearly(compiled, graph.readers_of(pass, count), options)))
      image.format = usable_format(wanted, true, device);
    if (const Result<> kept = check_keeps_floats(wanted, image.format, device, compiled.target);
        !kept && !is_direct)
      return in_pass(compiled.preset, pass, kept.error());
    if (wants_mipmaps && can_filter(image.format, device))
      image.levels = full_mip_levels(image.size);
    images.push_back(image);
  }
  return images;
}

}  // namespace halation::runtime
