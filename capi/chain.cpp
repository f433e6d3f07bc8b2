// The C functions for chains, on every backend.
#include "capi/handles.hpp"
#include "capi/plan_view.hpp"
#include "presets/formats.hpp"
#include "targets/languages.hpp"

using namespace halation;
using namespace halation::capi;

struct halation_chain {
  mutable Chain chain;  // It is mutable because the C API marks its thread-safe setters `const`.
  PlanView plan;
};

namespace {

template <class Value>
void set_unless_zero(Value& field, Value given) {
  if (given != Value{}) field = given;
}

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
             .srgb_output = c.srgb_output};
  set_unless_zero(read.input_format, static_cast<Format>(c.input_format));
  set_unless_zero(read.total_subframes, c.total_subframes);
  set_unless_zero(read.current_subframe, c.current_subframe);
  set_unless_zero(read.frame_time_delta, c.frame_time_delta);
  set_unless_zero(read.original_fps, c.original_fps);
  set_unless_zero(read.brightness_nits, c.brightness_nits);
  set_unless_zero(read.peak_nits, c.peak_nits);
  if (c.viewport != nullptr)
    read.viewport = {c.viewport->x, c.viewport->y, {c.viewport->width, c.viewport->height}};
  if (c.mvp != nullptr) std::copy_n(c.mvp, 16, read.mvp.emplace().begin());
  if (c.show_pass != nullptr) read.show_pass = *c.show_pass;
  return read;
}

Result<VulkanDevice> read_device(const halation_vulkan_device* device) {
  REQUIRE_GIVEN(device);
  ASSIGN_OR_RETURN(const auto c, read_struct(device));
  VulkanDevice read{c.get_instance_proc_addr, c.instance, c.physical_device, c.device};
  set_unless_zero(read.frames_in_flight, c.frames_in_flight);
  read.output_format = c.output_format;
  return read;
}

Result<GlDevice> read_device(const halation_gl_device* device) {
  ASSIGN_OR_RETURN(const auto c, read_struct(device));
  if (c.get_proc_address == nullptr) return null_argument("get_proc_address");
  return GlDevice{[c](const char* name) { return c.get_proc_address(c.user, name); }};
}

Result<DeviceTraits> read_device(const halation_device_traits* device) {
  ASSIGN_OR_RETURN(const auto c, read_struct(device));
  DeviceTraits read{.no_border_clamp = c.no_border_clamp,
                    .clip_y_is_up = c.clip_y_is_up,
                    .uses_clip_quad = c.uses_clip_quad};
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

template <class Device>
halation_error* create_chain(const halation_context* context, const halation_compiled* compiled,
                             const Device* device, const halation_chain_options* options,
                             halation_chain** out) {
  return guarded_create(out, [&]() -> HandleResult<halation_chain> {
    REQUIRE_GIVEN(context);
    REQUIRE_GIVEN(compiled);
    ASSIGN_OR_RETURN(const auto host, read_device(device));
    ASSIGN_OR_RETURN(const auto c, read_struct(options));
    ASSIGN_OR_RETURN(Chain chain, Chain::create(context->context, compiled->value, host,
                                                {.smooth = c.smooth,
                                                 .no_mipmaps = c.no_mipmaps,
                                                 .inspect_passes = c.inspect_passes,
                                                 .memory_budget = c.memory_budget}));
    return std::make_unique<halation_chain>(halation_chain{std::move(chain), {}});
  });
}

// Like `guarded`, but checks `chain` for null and passes its Chain to `body`.
template <class Body>
halation_error* with_chain(const halation_chain* chain, Body&& body) {
  return guarded([&]() -> Result<> {
    REQUIRE_GIVEN(chain);
    return body(chain->chain);
  });
}

}  // namespace

halation_error* halation_chain_create_vulkan(const halation_context* context,
                                             const halation_compiled* compiled,
                                             const halation_vulkan_device* device,
                                             const halation_chain_options* options,
                                             halation_chain** out) {
  return create_chain(context, compiled, device, options, out);
}

halation_error* halation_chain_create_gl(const halation_context* context,
                                         const halation_compiled* compiled,
                                         const halation_gl_device* device,
                                         const halation_chain_options* options,
                                         halation_chain** out) {
  return create_chain(context, compiled, device, options, out);
}

halation_error* halation_chain_create_custom(const halation_context* context,
                                             const halation_compiled* compiled,
                                             const halation_device_traits* device,
                                             const halation_chain_options* options,
                                             halation_chain** out) {
  return create_chain(context, compiled, device, options, out);
}

void halation_chain_free(halation_chain* chain) { delete chain; }

halation_error* halation_gl_target(const halation_gl_device* device, const halation_preset* preset,
                                   const char** out) {
  return guarded([&]() -> Result<> {
    REQUIRE_GIVEN(out);
    ASSIGN_OR_RETURN(const GlDevice host, read_device(device));
    ASSIGN_OR_RETURN(const AnyTarget target,
                     gl_target(host, preset != nullptr ? &preset->value : nullptr));
    *out = targets::names_up_to(target).front();
    return {};
  });
}

halation_error* halation_gl_runnable_targets(const halation_gl_device* device,
                                             const char* const** out, size_t* count) {
  return guarded([&]() -> Result<> {
    REQUIRE_GIVEN(out);
    REQUIRE_GIVEN(count);
    ASSIGN_OR_RETURN(const GlDevice host, read_device(device));
    ASSIGN_OR_RETURN(const std::vector<AnyTarget> runnable, gl_runnable_targets(host));
    const auto names = targets::names_up_to(runnable.front());
    *out = names.data();
    *count = names.size();
    return {};
  });
}

halation_error* halation_chain_draw_vulkan(halation_chain* chain, const halation_frame* frame,
                                           const halation_vulkan_targets* targets) {
  return with_chain(chain, [&](Chain& self) -> Result<> {
    ASSIGN_OR_RETURN(const Frame read, read_frame(frame));
    ASSIGN_OR_RETURN(const auto c, read_struct(targets));
    return self.draw(read, VulkanTargets{c.command_buffer,
                                         {c.input_image, c.input_format, c.input_view},
                                         {c.output_image, c.output_format, c.output_view}});
  });
}

halation_error* halation_chain_draw_gl(halation_chain* chain, const halation_frame* frame,
                                       const halation_gl_targets* targets) {
  return with_chain(chain, [&](Chain& self) -> Result<> {
    ASSIGN_OR_RETURN(const Frame read, read_frame(frame));
    ASSIGN_OR_RETURN(const auto c, read_struct(targets));
    return self.draw(read, GlTargets{c.input_texture, c.output_framebuffer, c.output_texture});
  });
}

halation_error* halation_chain_plan(halation_chain* chain, const halation_frame* frame,
                                    const halation_plan** out) {
  return with_chain(chain, [&](Chain& self) -> Result<> {
    REQUIRE_GIVEN(out);
    *out = nullptr;
    ASSIGN_OR_RETURN(const Frame read, read_frame(frame));
    ASSIGN_OR_RETURN(const FramePlan* plan, self.plan(read));
    *out = chain->plan.describe(*plan, self.compiled());
    return {};
  });
}

halation_error* halation_chain_prepare(halation_chain* chain, bool* ready) {
  return with_chain(chain, [&](Chain& self) -> Result<> {
    if (ready == nullptr) return self.prepare_all();
    RETURN_IF_FAILED(self.prepare());
    *ready = self.is_ready();
    return {};
  });
}

halation_error* halation_chain_continue_from(halation_chain* chain, halation_chain* other) {
  return with_chain(chain, [&](Chain& self) -> Result<> {
    REQUIRE_GIVEN(other);
    return self.continue_from(other->chain);
  });
}

halation_error* halation_chain_set_parameter(const halation_chain* chain, const char* name,
                                             float value) {
  return with_chain(chain, [&](Chain& self) -> Result<> {
    REQUIRE_GIVEN(name);
    return self.set_parameter(name, value);
  });
}

halation_error* halation_chain_parameter(const halation_chain* chain, const char* name,
                                         float* out) {
  return with_chain(chain, [&](Chain& self) -> Result<> {
    REQUIRE_GIVEN(name);
    REQUIRE_GIVEN(out);
    ASSIGN_OR_RETURN(*out, self.parameter(name));
    return {};
  });
}

halation_error* halation_chain_set_active_passes(const halation_chain* chain, uint32_t count) {
  return with_chain(chain, [&](Chain& self) {
    self.set_active_passes(count);
    return Result<>();
  });
}

uint32_t halation_chain_active_passes(const halation_chain* chain) {
  return chain != nullptr ? chain->chain.active_passes() : 0;
}

halation_error* halation_chain_pass_time(halation_chain* chain, uint32_t pass,
                                         double* milliseconds) {
  return with_chain(chain, [&](Chain& self) -> Result<> {
    REQUIRE_GIVEN(milliseconds);
    const std::vector<double> times = self.pass_times();
    if (pass >= times.size())
      return error(
          Code::BadArgument,
          "pass {} has no time: it needs inspect_passes, a frame, and a driver with timers", pass);
    *milliseconds = times[pass];
    return {};
  });
}
