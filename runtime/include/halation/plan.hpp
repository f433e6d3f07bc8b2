// One frame as a list of plain GPU steps. Carrying it out takes no knowledge of presets.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "halation/image.hpp"
#include "halation/settings.hpp"

namespace halation {

/// In pixels, from the first column and the first row of an image's memory.
struct Rect {
  std::int32_t x = 0;
  std::int32_t y = 0;
  Size size{};

  bool operator==(const Rect&) const = default;
};

enum class ColorSpace {
  Sdr,
  Hdr10,
  ScRgb,
  PqScRgb,  ///< HDR10's encoding in a floating-point output.
};

/// What the host knows of one frame. Only the two sizes are needed.
struct Frame {
  Size input_size{};
  Size output_size{};
  std::optional<Rect> viewport{};  ///< Nothing for the whole output. Other pixels are left alone.
  Format input_format = Format::R8G8B8A8_UNORM;  ///< History is kept in it. For BGRA, say RGBA.

  std::uint64_t frame_count = 0;
  bool rewinding = false;
  bool clear_history = false;  ///< Forget earlier frames, feedback too.
  std::uint32_t rotation = 0;  ///< Quarter turns, counter-clockwise.
  bool flip = false;           ///< Put the picture's top in the last row, as a GL window wants.
  /// Column-major, from the unit square to clip space. Takes the place of turning and flipping.
  std::optional<std::array<float, 16>> mvp{};

  std::uint32_t total_subframes = 1;
  std::uint32_t current_subframe = 1;
  std::uint32_t swap_count = 0;
  std::uint32_t frame_time_delta = 16667;  ///< In microseconds.
  float original_fps = 60;
  float original_aspect = 0;  ///< 0 for the input's width over its height.
  std::array<float, 3> gyroscope{};
  std::array<float, 3> accelerometer{};
  std::array<float, 3> accelerometer_rest{};

  ColorSpace color_space = ColorSpace::Sdr;  ///< The output's.
  float brightness_nits = 200;
  float peak_nits = 1000;
  float min_nits = 0;
  std::uint32_t subpixel_layout = 0;
  std::uint32_t expand_gamut = 0;
  std::uint32_t tonemap_operator = 0;
  bool scanlines = false;
  bool inverse_tonemap = false;
  bool hdr10 = false;
  bool source_hdr = false;
  bool passthrough = false;

  /// Runs no pass, and instead fills the output with what this one drew last.
  /// Needs ChainOptions::inspect_passes.
  std::optional<std::uint32_t> show_pass{};

  /// Sets the pixels outside the viewport to zero. A Vulkan output may then come in any layout.
  bool clear_output = false;
  /// The output is an sRGB image that encodes what is drawn to it. Only desktop OpenGL needs this.
  bool srgb_output = false;
};

/// What a GPU layer can do.
struct DeviceTraits {
  std::uint32_t largest_side = 16384;
  std::uint32_t uniform_alignment = 256;
  std::vector<Format> unrenderable_formats{};
  std::vector<Format> unfilterable_formats{};  ///< Integer formats need no mention.
  bool no_border_clamp = false;
  bool clip_y_is_up = false;    ///< The first row is at y = +1, as in Direct3D and Metal.
  bool uses_clip_quad = false;  ///< Draw inner passes with Quad::Clip, as RetroArch does on Vulkan.
};

struct PlannedImage {
  enum class Role {
    Unused,   ///< Anything held for this index may be freed.
    Input,    ///< The host's.
    Output,   ///< The host's.
    Texture,  ///< Holds the preset's texture `texture`, with mipmaps if `levels` is above 1.
    Target,   ///< Keep it between frames; make it anew whenever its description changes.
  };

  Role role = Role::Unused;
  Size size{};
  Format format = Format::R8G8B8A8_UNORM;
  std::uint32_t levels = 1;
  std::uint32_t texture = 0;

  bool operator==(const PlannedImage&) const = default;
};

enum class MipFilter { Off, Nearest, Linear };

/// The border is transparent black.
struct Sampler {
  bool linear = false;
  MipFilter mip = MipFilter::Off;
  Wrap wrap = Wrap::ClampToEdge;

  bool operator==(const Sampler&) const = default;
};

struct TextureInput {
  std::uint32_t image = 0;
  std::uint32_t slot = 0;
  std::uint32_t sampler_slot = 0;
  Sampler sampler{};
};

/// A range of FramePlan::uniform_bytes. Its size is 0 if the program has no such block.
struct UniformRange {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  std::uint32_t slot = 0;
};

enum class Quad { Unit, Clip };

/// Two triangle strips, Unit and then Clip, of four vertices: x, y, u, v.
inline constexpr std::array<float, 32> kQuadVertices{
    0,  0,  0, 0, 1,  0, 1, 0, 0, 1,  0, 1, 1, 1, 1, 1,  // Unit
    -1, -1, 0, 0, -1, 1, 0, 1, 1, -1, 1, 0, 1, 1, 1, 1,  // Clip
};

struct Step {
  enum class Kind {
    Clear,   ///< Set every level of `image` to zero. It is the output only with `clear_output`.
    Draw,    ///< Set `scissor` of level 0 to zero and draw a quad there, with no blending.
    Mipmap,  ///< Make each level of `image` from the one before, linearly.
  };

  Kind kind = Kind::Clear;
  std::uint32_t image = 0;

  // For Draw alone.
  std::uint32_t program = 0;  ///< A pass; or the count of passes, for the copy program.
  Rect viewport{};
  Rect scissor{};  ///< The viewport's part of the image; all of it with `clear_output`.
  Quad quad = Quad::Unit;
  UniformRange uniforms{};
  UniformRange push_constants{};
  std::uint32_t first_input = 0;  ///< Into FramePlan::inputs.
  std::uint32_t input_count = 0;
};

struct FramePlan {
  static constexpr std::uint32_t kInput = 0;
  static constexpr std::uint32_t kOutput = 1;

  std::vector<PlannedImage> images{};
  std::vector<Step> steps{};  ///< Empty while there is nothing to draw, or nowhere to draw it.
  std::vector<TextureInput> inputs{};
  std::vector<std::uint8_t> uniform_bytes{};
  bool clears_output = false;  ///< No pixel of the output is kept, so none needs to be loaded.
};

}  // namespace halation
