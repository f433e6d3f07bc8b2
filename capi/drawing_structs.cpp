#include "capi/drawing_structs.hpp"

#include "presets/formats.hpp"

namespace halation::capi {
namespace {

Rect rect_of(halation_rect c) { return {c.x, c.y, {c.width, c.height}}; }

}  // namespace

Result<Frame> read_frame(const halation_frame* frame) {
  REQUIRE_GIVEN(frame);
  ASSIGN_OR_RETURN(const halation_frame c, read_struct(frame));
  if (c.input_format > number(presets::kLastFormat) ||
      c.color_space > HALATION_COLOR_SPACE_PQ_SCRGB) {
    return error(Code::BadArgument, "the frame's input format or colour space is out of range");
  }
  Frame read{.input_size = {c.input_width, c.input_height},
             .output_size = {c.output_width, c.output_height},
             .frame_count = c.frame_count,
             .rewinding = c.rewinding,
             .clear_history = c.clear_history,
             .rotation = c.rotation,
             .flip = c.flip,
             .swap_count = c.swap_count,
             .original_aspect = c.original_aspect,
             .gyroscope = std::to_array(c.gyroscope),
             .accelerometer = std::to_array(c.accelerometer),
             .accelerometer_rest = std::to_array(c.accelerometer_rest),
             .color_space = static_cast<ColorSpace>(c.color_space),
             .min_nits = c.min_nits,
             .subpixel_layout = c.subpixel_layout,
             .expand_gamut = c.expand_gamut,
             .tonemap_operator = c.tonemap_operator,
             .scanlines = c.scanlines,
             .inverse_tonemap = c.inverse_tonemap,
             .hdr10 = c.hdr10,
             .source_hdr = c.source_hdr,
             .passthrough = c.passthrough,
             .clear_output = c.clear_output,
             .srgb_output = c.srgb_output,
             .repeats_input = c.repeats_input,
             .paused = c.paused,
             .input_flipped = c.input_flipped,
             .native_size = {c.native_width, c.native_height},
             .input_swaps_red_blue = c.input_swaps_red_blue,
             .input_is_opaque = c.input_is_opaque};
  if (c.input_layer != 0 && !c.input_is_array)
    return error(Code::BadArgument, "a frame with an input_layer must set input_is_array");
  if (c.input_is_array) read.input_layer = c.input_layer;
  if (c.input_crop != nullptr) read.input_crop = rect_of(*c.input_crop);
  set_unless_zero(read.input_format, static_cast<Format>(c.input_format));
  set_unless_zero(read.total_subframes, c.total_subframes);
  set_unless_zero(read.current_subframe, c.current_subframe);
  set_unless_zero(read.frame_time_delta, c.frame_time_delta);
  set_unless_zero(read.original_fps, c.original_fps);
  set_unless_zero(read.brightness_nits, c.brightness_nits);
  set_unless_zero(read.peak_nits, c.peak_nits);
  if (c.viewport != nullptr) read.viewport = rect_of(*c.viewport);
  if (c.mvp != nullptr) std::copy_n(c.mvp, 16, read.mvp.emplace().begin());
  if (c.show_pass != nullptr) read.show_pass = *c.show_pass;
  return read;
}

Result<DeviceTraits> read_device(const halation_device_traits* device) {
  ASSIGN_OR_RETURN(const auto c, read_struct(device));
  DeviceTraits read{.no_border_clamp = c.no_border_clamp,
                    .clip_y_is_up = c.clip_y_is_up,
                    .uses_clip_quad = c.uses_clip_quad,
                    .no_layer_views = c.no_layer_views,
                    .no_mipmap_generation = c.no_mipmap_generation,
                    .no_scissored_clear = c.no_scissored_clear,
                    .runs_any_program = c.runs_any_program,
                    .compiles_at_first_draw = c.compiles_at_first_draw};
  set_unless_zero(read.largest_side, c.largest_side);
  set_unless_zero(read.uniform_alignment, c.uniform_alignment);
  for (const auto& format : presets::kFormats) {
    if ((c.unrenderable_formats >> number(format.value) & 1) != 0)
      read.unrenderable_formats.push_back(format.value);
    if ((c.unfilterable_formats >> number(format.value) & 1) != 0)
      read.unfilterable_formats.push_back(format.value);
  }
  return read;
}

Result<ChainOptions> read_options(const halation_chain_options* given) {
  ASSIGN_OR_RETURN(const auto c, read_struct(given));
  if (c.output_alpha > HALATION_ALPHA_SHADER_ON_BLACK)
    return error(Code::BadArgument, "the chain's output_alpha is out of range");
  return ChainOptions{.smooth = c.smooth,
                      .no_mipmaps = c.no_mipmaps,
                      .inspect_passes = c.inspect_passes,
                      .memory_budget = c.memory_budget,
                      .skip_passes = c.skip_passes,
                      .auto_bake = c.auto_bake,
                      .never_wait = c.never_wait,
                      .output_alpha = static_cast<OutputAlpha>(c.output_alpha),
                      .no_color_conversion = c.no_color_conversion};
}

}  // namespace halation::capi
