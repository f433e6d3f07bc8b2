// A plan describes one frame as a list of simple GPU steps. Executing it takes no knowledge of
// presets.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "halation/image.hpp"
#include "halation/preset.hpp"

namespace halation {

/// Coordinates are in pixels, from the first column and the first row of an image's memory.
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

/// Describes one frame. Only the input and output sizes are required.
struct Frame {
  Size input_size{};  ///< The size of the whole input image, even if `input_crop` takes a part.
  Size output_size{};
  std::optional<Rect> viewport{};  ///< Unset for the whole output. Other pixels are left alone.
  /// History and other copies of the input have this format. For BGRA, give the RGBA format.
  Format input_format = Format::R8G8B8A8_UNORM;

  std::uint64_t frame_count = 0;
  bool rewinding = false;
  bool clear_history = false;  ///< Discard the history and feedback of earlier frames.
  std::uint32_t rotation = 0;  ///< Quarter turns, counter-clockwise.
  bool flip = false;           ///< Put the picture's top in the last row, as a GL window wants.
  /// If set, this column-major matrix maps the unit square to clip space, in place of the rotation
  /// and the flip.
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

  /// The output's colour space. A picture in another one is converted, with SDR's white at
  /// `brightness_nits`.
  ColorSpace color_space = ColorSpace::Sdr;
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

  /// If set, no pass runs, and the output is filled with what the pass at this index drew last. It
  /// needs ChainOptions::inspect_passes.
  std::optional<std::uint32_t> show_pass{};

  /// Clears the pixels outside the viewport to black, so a Vulkan output may start in any layout.
  bool clear_output = false;
  /// The output is an sRGB image that encodes what is drawn to it. Only a window of desktop
  /// OpenGL needs this.
  bool srgb_output = false;
  /// The input holds the same picture as in the last frame, as it does in subframes. Passes that
  /// would draw what they drew then are left out.
  bool repeats_input = false;

  /// Draw the last frame again in its place, so that history and feedback do not move on. Values
  /// and sizes may have changed. Give the same input and `frame_count`. A chain that has no history
  /// and feedback yet builds them from this input.
  bool paused = false;

  // These four say where the game's picture is. They apply in this order.
  std::optional<std::uint32_t> input_layer{};  ///< The input is an array, and this is the layer.
  std::optional<Rect> input_crop{};            ///< Unset for the whole input.
  bool input_flipped = false;                  ///< The picture's bottom row comes first.
  /// An upscaled picture is reduced to this size, so that scanlines fall where the console's did.
  /// A side that is 0, or larger than the picture's, is left as it is.
  Size native_size{};

  /// The pass of `show_pass` runs again, straight to the output, which must have that pass's size
  /// and sample type. A float output then gets the values that the pass's own format would clamp,
  /// and its NaNs. Give the last frame's other fields, and its input, again.
  bool reruns_shown_pass = false;

  bool input_swaps_red_blue = false;  ///< Sampling the input gives blue where red should be.
  /// The input's alpha holds no meaning, as in XRGB8888 and 0RGB1555, and is read as 1.
  bool input_is_opaque = false;
};

/// How a picture is placed in the output.
enum class Fit {
  Aspect,          ///< As large as it can be, in its own shape.
  WholeRows,       ///< Each row gets the same whole number of pixels, and the shape is kept.
  WholeMultiples,  ///< So does each column, which gives the nearest shape that it can.
};

/// Returns a viewport in the middle of the frame's output. It follows the picture's size, and the
/// frame's `original_aspect` and `rotation`. If no whole multiple fits, it falls back on Aspect.
HALATION_CXX_API Rect fit_viewport(const Frame& frame, Fit fit = Fit::Aspect);

struct FramePlan;

/// Describes the capabilities of the GPU layer that executes plans.
struct DeviceTraits {
  std::uint32_t largest_side = 16384;
  std::uint32_t uniform_alignment = 256;
  std::vector<Format> unrenderable_formats{};
  std::vector<Format> unfilterable_formats{};  ///< Integer formats need not be listed.
  bool no_border_clamp = false;
  bool clip_y_is_up = false;    ///< The first row is at y = +1, as in Direct3D and Metal.
  bool uses_clip_quad = false;  ///< Draw inner passes with Quad::Clip, as RetroArch does on Vulkan.
  /// One layer of an array cannot be bound as a 2D image, as in OpenGL and Direct3D 11. A frame
  /// with `input_layer` then starts with a CopyLayer step.
  bool no_layer_views = false;
  /// The API has no call that makes mipmaps. The plan then has no Mipmap step, and draws
  /// each level of its targets and its textures instead. See Step::level.
  bool no_mipmap_generation = false;
  /// Only a whole image can be cleared, as in Direct3D 11 and Metal. Clear before a draw only if
  /// its scissor is the whole level. Before any other, the plan has a draw that writes the black.
  bool no_scissored_clear = false;
  /// The host builds every pipeline from FramePlan::programs, and takes no program for one of the
  /// preset's. A plan may then have more programs, and they may read more than the preset's do.
  bool runs_any_program = false;
  /// If this is set, it is called on a worker thread with a plan like those that will follow. Build
  /// the pipeline of each of its draws, and execute nothing. No frame gets those programs before it
  /// returns, so faster programs can be swapped in during play.
  std::function<Result<>(const FramePlan& rehearsal)> prepare{};
  /// The driver puts off compiling a pipeline until its first draw, as software drivers do. New
  /// programs then come only when a wait is hidden, even with `prepare`.
  bool compiles_at_first_draw = false;
};

struct PlannedImage {
  enum class Role {
    Unused,   ///< Anything held for this index may be freed.
    Input,    ///< The host's input image, or the layer of it that FramePlan names.
    Output,   ///< The host's output image.
    Texture,  ///< Holds FramePlan::textures[texture], with mipmaps if `levels` is above 1.
    Target,   ///< Keep it between frames; recreate it whenever its description changes.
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

/// Holds two triangle strips, Unit and then Clip. Each has four vertices of x, y, u, v.
inline constexpr std::array<float, 32> kQuadVertices{
    0,  0,  0, 0, 1,  0, 1, 0, 0, 1,  0, 1, 1, 1, 1, 1,  // Unit
    -1, -1, 0, 0, -1, 1, 0, 1, 1, -1, 1, 0, 1, 1, 1, 1,  // Clip
};

struct Step {
  enum class Kind {
    Clear,   ///< Clear every level of `image` to black. Only `clear_output` does so to the output.
    Draw,    ///< Clear `scissor` of `level` to black and draw a quad there, with no blending.
    Mipmap,  ///< Make each level of `image` from the one before, linearly.
    /// Copy the rectangle `viewport` of the input's layer to `image`, which has its size.
    CopyLayer,
  };

  Kind kind = Kind::Clear;
  std::uint32_t image = 0;

  // The remaining fields apply only to Draw, unless a kind names them.
  std::uint32_t program = 0;  ///< A pass's index; the number of passes means the copy program.
  Rect viewport{};
  /// The part of the image that the viewport covers. With `clear_output`, the last draw's scissor
  /// is the whole output.
  Rect scissor{};
  Quad quad = Quad::Unit;
  UniformRange uniforms{};
  UniformRange push_constants{};
  std::uint32_t first_input = 0;  ///< An index into FramePlan::inputs.
  std::uint32_t input_count = 0;
  /// This level of `image` is drawn to. It is 0 unless the device has `no_mipmap_generation`. Above
  /// 0, the one input is the same image, which must be bound as a view of the level before alone.
  std::uint32_t level = 0;
  bool clears_opaque = false;  ///< A Clear, or a Draw's clear, sets alpha to 1 rather than 0.
  bool masks_alpha = false;    ///< The draw writes only red, green and blue.
};

struct FramePlan {
  static constexpr std::uint32_t kInput = 0;
  static constexpr std::uint32_t kOutput = 1;
  static constexpr std::uint32_t kLayer = 2;  ///< The image that a CopyLayer step fills.

  std::vector<PlannedImage> images{};
  std::vector<Step> steps{};  ///< Empty while there is nothing to draw, or nowhere to draw it.
  std::vector<TextureInput> inputs{};
  std::vector<std::uint8_t> uniform_bytes{};  ///< Its size may change from frame to frame.
  bool clears_output = false;  ///< No pixel of the output is kept, so none needs to be loaded.
  /// Step::program indexes these. They are the compiled preset's, unless the chain has baked its
  /// own or converts colours. Unless the device has `runs_any_program`, a baked program uses a
  /// subset of the original's uniforms and textures.
  std::vector<CompiledPass<AnyTarget>> programs{};
  /// In a player's plan, a texture that none of `images` holds may have no pixels yet.
  std::vector<std::shared_ptr<const Image>> textures{};
  std::optional<std::uint32_t> input_layer{};  ///< It is the frame's.
  /// Free every image that you hold before you carry out this plan. Only a Player sets it, when
  /// another preset starts to draw.
  bool drops_images = false;
};

}  // namespace halation
