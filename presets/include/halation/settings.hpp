// The settings in a preset: its passes, textures and parameters.
#pragma once

#include <cstdint>
#include <string>

namespace halation {

enum class Filter { Unspecified, Nearest, Linear };
enum class Wrap { ClampToBorder, ClampToEdge, Repeat, MirroredRepeat };
enum class ScaleType { Source, Viewport, Absolute, Original };

/// The preset's `hdr_mode` key: how the last pass encodes its colours.
enum class HdrMode {
  Auto,   ///< The last pass's format decides.
  Sdr,    ///< SDR, whatever the format.
  Hdr10,  ///< HDR10, with a last pass in A2B10G10R10_UNORM_PACK32.
  ScRgb,  ///< scRGB, with a last pass in R16G16B16A16_SFLOAT.
};

/// The type of the values that a shader reads from an image.
enum class SampleType { Float, Int, Uint };

/// The names are those of `#pragma format`.
enum class Format {
  Unspecified,
  R8_UNORM,
  R8_UINT,
  R8_SINT,
  R8G8_UNORM,
  R8G8_UINT,
  R8G8_SINT,
  R8G8B8A8_UNORM,
  R8G8B8A8_UINT,
  R8G8B8A8_SINT,
  R8G8B8A8_SRGB,
  A2B10G10R10_UNORM_PACK32,
  A2B10G10R10_UINT_PACK32,
  R16_UINT,
  R16_SINT,
  R16_SFLOAT,
  R16G16_UINT,
  R16G16_SINT,
  R16G16_SFLOAT,
  R16G16B16A16_UINT,
  R16G16B16A16_SINT,
  R16G16B16A16_SFLOAT,
  R32_UINT,
  R32_SINT,
  R32_SFLOAT,
  R32G32_UINT,
  R32G32_SINT,
  R32G32_SFLOAT,
  R32G32B32A32_UINT,
  R32G32B32A32_SINT,
  R32G32B32A32_SFLOAT,
};

struct Scale {
  ScaleType type = ScaleType::Source;
  float value = 1;  ///< A factor, or a number of pixels if the type is Absolute.

  bool operator==(const Scale&) const = default;
};

/// Holds the values of one pass's keys in the preset.
struct PassSettings {
  Filter filter = Filter::Unspecified;
  Wrap wrap = Wrap::ClampToBorder;
  /// The pass has a scale type. Otherwise the scales and the framebuffer flags are ignored.
  bool scaled = false;
  Scale scale_x{};
  Scale scale_y{};
  bool srgb_framebuffer = false;
  bool float_framebuffer = false;
  bool rgb10_framebuffer = false;
  bool mipmap_input = false;
  std::uint32_t frame_count_mod = 0;
  std::string alias{};

  bool operator==(const PassSettings&) const = default;
};

struct Pass {
  std::string path{};
  PassSettings settings{};
  std::string name{};                   ///< The alias, or else the shader's `#pragma name`.
  Format format = Format::Unspecified;  ///< The shader's `#pragma format`.

  bool operator==(const Pass&) const = default;
};

struct Texture {
  std::string name{};
  std::string path{};
  bool linear = true;
  bool mipmap = false;
  Wrap wrap = Wrap::ClampToBorder;

  bool operator==(const Texture&) const = default;
};

struct Parameter {
  std::string name{};
  std::string label{};
  /// The value that the preset sets, even outside the range; otherwise `initial`.
  float value = 0;
  float initial = 0;
  float minimum = 0;
  float maximum = 0;
  float step = 0;

  bool operator==(const Parameter&) const = default;
};

}  // namespace halation
