// librashader's C ABI, version 2, at API version 5: the layouts that its clients were compiled for.
#pragma once

#include <cstddef>
#include <cstdint>

#include "halation.h"

#define LIBRA_EXPORT extern "C" HALATION_API

namespace libra {

inline constexpr std::size_t kAbiVersion = 2;
inline constexpr std::size_t kApiVersion = 5;

enum class Errno : std::int32_t {
  Unknown,
  InvalidParameter,
  InvalidString,
  Preset,
  Preprocess,
  ShaderParameter,
  Reflect,
  Runtime
};

// These are opaque to clients, which hold pointers to them and pass the pointers' addresses.
struct Error;
struct Wildcards;
struct Preset;
struct Chain;

struct PresetOptions {
  std::size_t version;
  bool original_aspect_uniforms;
  bool frametime_uniforms;
  bool sensor_uniforms;
};

struct Parameter {
  const char* name;
  const char* description;
  float initial;
  float minimum;
  float maximum;
  float step;
};

struct ParameterList {
  const Parameter* parameters;
  std::uint64_t length;
};

struct Viewport {
  float x;
  float y;
  std::uint32_t width;
  std::uint32_t height;
};

/// Every graphics API has this layout. A client's struct ends with the last field of its version.
struct FrameOptions {
  std::size_t version;
  bool clear_history;
  std::int32_t frame_direction;
  std::uint32_t rotation;  // From version 1.
  std::uint32_t total_subframes;
  std::uint32_t current_subframe;
  float aspect_ratio;  // From version 2.
  float frames_per_second;
  std::uint32_t frametime_delta;  // In milliseconds.
  std::uint32_t color_space;      // From version 4.
  float brightness_nits;
  std::uint32_t expand_gamut;
  float gyroscope[3];  // From version 5.
  float accelerometer[3];
  float accelerometer_rest[3];
};

using GlLoader = const void* (*)(const char*);

struct GlOptions {
  std::size_t version;
  std::uint16_t glsl_version;
  bool use_dsa;
  bool force_no_mipmaps;
  bool disable_cache;
};

struct GlImage {
  std::uint32_t handle;
  std::uint32_t format;
  std::uint32_t width;
  std::uint32_t height;
};

struct VulkanDevice {
  void* physical_device;
  void* instance;
  void* device;
  void* queue;
  void (*entry)();
};

struct VulkanOptions {
  std::size_t version;
  std::uint32_t frames_in_flight;
  bool force_no_mipmaps;
  bool use_dynamic_rendering;
  bool disable_cache;
};

struct VulkanImage {
  std::uint64_t handle;
  std::uint32_t format;
  std::uint32_t width;
  std::uint32_t height;
};

struct MetalOptions {
  std::size_t version;
  bool force_no_mipmaps;
};

// These are the layouts that a C compiler gives librashader 0.11.3's header on a 64-bit system.
#if UINTPTR_MAX == UINT64_MAX
static_assert(sizeof(PresetOptions) == 16 && offsetof(PresetOptions, version) == 0 &&
              offsetof(PresetOptions, original_aspect_uniforms) == 8 &&
              offsetof(PresetOptions, frametime_uniforms) == 9 &&
              offsetof(PresetOptions, sensor_uniforms) == 10);
static_assert(sizeof(Parameter) == 32 && offsetof(Parameter, name) == 0 &&
              offsetof(Parameter, description) == 8 && offsetof(Parameter, initial) == 16 &&
              offsetof(Parameter, minimum) == 20 && offsetof(Parameter, maximum) == 24 &&
              offsetof(Parameter, step) == 28);
static_assert(sizeof(ParameterList) == 16 && offsetof(ParameterList, parameters) == 0 &&
              offsetof(ParameterList, length) == 8);
static_assert(sizeof(Viewport) == 16 && offsetof(Viewport, x) == 0 && offsetof(Viewport, y) == 4 &&
              offsetof(Viewport, width) == 8 && offsetof(Viewport, height) == 12);
static_assert(
    sizeof(FrameOptions) == 88 && offsetof(FrameOptions, version) == 0 &&
    offsetof(FrameOptions, clear_history) == 8 && offsetof(FrameOptions, frame_direction) == 12 &&
    offsetof(FrameOptions, rotation) == 16 && offsetof(FrameOptions, total_subframes) == 20 &&
    offsetof(FrameOptions, current_subframe) == 24 && offsetof(FrameOptions, aspect_ratio) == 28 &&
    offsetof(FrameOptions, frames_per_second) == 32 &&
    offsetof(FrameOptions, frametime_delta) == 36 && offsetof(FrameOptions, color_space) == 40 &&
    offsetof(FrameOptions, brightness_nits) == 44 && offsetof(FrameOptions, expand_gamut) == 48 &&
    offsetof(FrameOptions, gyroscope) == 52 && offsetof(FrameOptions, accelerometer) == 64 &&
    offsetof(FrameOptions, accelerometer_rest) == 76);
static_assert(sizeof(GlOptions) == 16 && offsetof(GlOptions, version) == 0 &&
              offsetof(GlOptions, glsl_version) == 8 && offsetof(GlOptions, use_dsa) == 10 &&
              offsetof(GlOptions, force_no_mipmaps) == 11 &&
              offsetof(GlOptions, disable_cache) == 12);
static_assert(sizeof(GlImage) == 16 && offsetof(GlImage, handle) == 0 &&
              offsetof(GlImage, format) == 4 && offsetof(GlImage, width) == 8 &&
              offsetof(GlImage, height) == 12);
static_assert(sizeof(VulkanDevice) == 40 && offsetof(VulkanDevice, physical_device) == 0 &&
              offsetof(VulkanDevice, instance) == 8 && offsetof(VulkanDevice, device) == 16 &&
              offsetof(VulkanDevice, queue) == 24 && offsetof(VulkanDevice, entry) == 32);
static_assert(sizeof(VulkanOptions) == 16 && offsetof(VulkanOptions, version) == 0 &&
              offsetof(VulkanOptions, frames_in_flight) == 8 &&
              offsetof(VulkanOptions, force_no_mipmaps) == 12 &&
              offsetof(VulkanOptions, use_dynamic_rendering) == 13 &&
              offsetof(VulkanOptions, disable_cache) == 14);
static_assert(sizeof(VulkanImage) == 24 && offsetof(VulkanImage, handle) == 0 &&
              offsetof(VulkanImage, format) == 8 && offsetof(VulkanImage, width) == 12 &&
              offsetof(VulkanImage, height) == 16);
#endif

}  // namespace libra

LIBRA_EXPORT std::size_t libra_instance_abi_version();
LIBRA_EXPORT std::size_t libra_instance_api_version();

LIBRA_EXPORT libra::Errno libra_error_errno(libra::Error* error);
LIBRA_EXPORT std::int32_t libra_error_print(libra::Error* error);
LIBRA_EXPORT std::int32_t libra_error_free(libra::Error** error);
LIBRA_EXPORT std::int32_t libra_error_write(libra::Error* error, char** out);
LIBRA_EXPORT std::int32_t libra_error_free_string(char** out);

LIBRA_EXPORT libra::Error* libra_preset_ctx_create(libra::Wildcards** out);
LIBRA_EXPORT libra::Error* libra_preset_ctx_free(libra::Wildcards** context);
LIBRA_EXPORT libra::Error* libra_preset_ctx_set_core_name(libra::Wildcards** context,
                                                          const char* name);
LIBRA_EXPORT libra::Error* libra_preset_ctx_set_content_dir(libra::Wildcards** context,
                                                            const char* name);
LIBRA_EXPORT libra::Error* libra_preset_ctx_set_param(libra::Wildcards** context, const char* name,
                                                      const char* value);
LIBRA_EXPORT libra::Error* libra_preset_ctx_set_runtime(libra::Wildcards** context,
                                                        std::uint32_t runtime);
LIBRA_EXPORT libra::Error* libra_preset_ctx_set_core_rotation(libra::Wildcards** context,
                                                              std::uint32_t turns);
LIBRA_EXPORT libra::Error* libra_preset_ctx_set_user_rotation(libra::Wildcards** context,
                                                              std::uint32_t turns);
LIBRA_EXPORT libra::Error* libra_preset_ctx_set_screen_orientation(libra::Wildcards** context,
                                                                   std::uint32_t turns);
LIBRA_EXPORT libra::Error* libra_preset_ctx_set_allow_rotation(libra::Wildcards** context,
                                                               bool allowed);
LIBRA_EXPORT libra::Error* libra_preset_ctx_set_view_aspect_orientation(libra::Wildcards** context,
                                                                        std::uint32_t orientation);
LIBRA_EXPORT libra::Error* libra_preset_ctx_set_core_aspect_orientation(libra::Wildcards** context,
                                                                        std::uint32_t orientation);

LIBRA_EXPORT libra::Error* libra_preset_create(const char* filename, libra::Preset** out);
LIBRA_EXPORT libra::Error* libra_preset_create_with_context(const char* filename,
                                                            libra::Wildcards** context,
                                                            libra::Preset** out);
LIBRA_EXPORT libra::Error* libra_preset_create_with_options(const char* filename,
                                                            libra::Wildcards** context,
                                                            libra::PresetOptions* options,
                                                            libra::Preset** out);
LIBRA_EXPORT libra::Error* libra_preset_free(libra::Preset** preset);
LIBRA_EXPORT libra::Error* libra_preset_color_space(libra::Preset** preset, std::uint32_t* out);
LIBRA_EXPORT libra::Error* libra_preset_set_param(libra::Preset** preset, const char* name,
                                                  float value);
LIBRA_EXPORT libra::Error* libra_preset_get_param(libra::Preset* const* preset, const char* name,
                                                  float* value);
LIBRA_EXPORT libra::Error* libra_preset_print(libra::Preset** preset);
LIBRA_EXPORT libra::Error* libra_preset_get_runtime_params(libra::Preset* const* preset,
                                                           libra::ParameterList* out);
LIBRA_EXPORT libra::Error* libra_preset_free_runtime_params(libra::ParameterList list);

/// Declares the functions that have the same arguments on every graphics API.
#define LIBRA_DECLARE_CHAIN_FUNCTIONS(api)                                                        \
  LIBRA_EXPORT libra::Error* libra_##api##_filter_chain_set_param(libra::Chain** chain,           \
                                                                  const char* name, float value); \
  LIBRA_EXPORT libra::Error* libra_##api##_filter_chain_get_param(libra::Chain* const* chain,     \
                                                                  const char* name, float* out);  \
  LIBRA_EXPORT libra::Error* libra_##api##_filter_chain_set_active_pass_count(                    \
      libra::Chain** chain, std::uint32_t count);                                                 \
  LIBRA_EXPORT libra::Error* libra_##api##_filter_chain_get_active_pass_count(                    \
      libra::Chain* const* chain, std::uint32_t* out);                                            \
  LIBRA_EXPORT libra::Error* libra_##api##_filter_chain_free(libra::Chain** chain)

LIBRA_EXPORT libra::Error* libra_gl_filter_chain_create(libra::Preset** preset,
                                                        libra::GlLoader loader,
                                                        const libra::GlOptions* options,
                                                        libra::Chain** out);
LIBRA_EXPORT libra::Error* libra_gl_filter_chain_frame(
    libra::Chain** chain, std::size_t frame_count, libra::GlImage image, libra::GlImage out,
    const libra::Viewport* viewport, const float* mvp, const libra::FrameOptions* options);
LIBRA_DECLARE_CHAIN_FUNCTIONS(gl);

LIBRA_EXPORT libra::Error* libra_vk_filter_chain_create(libra::Preset** preset,
                                                        libra::VulkanDevice vulkan,
                                                        const libra::VulkanOptions* options,
                                                        libra::Chain** out);
LIBRA_EXPORT libra::Error* libra_vk_filter_chain_create_deferred(
    libra::Preset** preset, libra::VulkanDevice vulkan, void* command_buffer,
    const libra::VulkanOptions* options, libra::Chain** out);
LIBRA_EXPORT libra::Error* libra_vk_filter_chain_frame(
    libra::Chain** chain, void* command_buffer, std::size_t frame_count, libra::VulkanImage image,
    libra::VulkanImage out, const libra::Viewport* viewport, const float* mvp,
    const libra::FrameOptions* options);
LIBRA_DECLARE_CHAIN_FUNCTIONS(vk);

// Only the library for Apple's systems has these.
LIBRA_EXPORT libra::Error* libra_mtl_filter_chain_create(libra::Preset** preset, void* queue,
                                                         const libra::MetalOptions* options,
                                                         libra::Chain** out);
LIBRA_EXPORT libra::Error* libra_mtl_filter_chain_create_deferred(
    libra::Preset** preset, void* queue, void* command_buffer, const libra::MetalOptions* options,
    libra::Chain** out);
LIBRA_EXPORT libra::Error* libra_mtl_filter_chain_frame(libra::Chain** chain, void* command_buffer,
                                                        std::size_t frame_count, void* image,
                                                        void* out, const libra::Viewport* viewport,
                                                        const float* mvp,
                                                        const libra::FrameOptions* options);
LIBRA_DECLARE_CHAIN_FUNCTIONS(mtl);
