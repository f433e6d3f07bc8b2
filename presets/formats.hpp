// The one table of image formats.
#pragma once

#include <algorithm>

#include "core/names.hpp"
#include "halation/settings.hpp"

namespace halation::presets {

struct FormatInfo {
  Format value;
  std::string_view name;  ///< This is its spelling in `#pragma format`.
  std::uint32_t bytes_per_pixel;
  SampleType sample_type;
  /// The format to try on a device that lacks this one. It has the same sample type.
  Format fallback;
};

namespace format_table {

using enum Format;
using enum SampleType;

/// The rows are in the order of the enumeration, without Unspecified.
inline constexpr FormatInfo kFormats[] = {
    {R8_UNORM, "R8_UNORM", 1, Float, R8G8B8A8_UNORM},
    {R8_UINT, "R8_UINT", 1, Uint, R32G32B32A32_UINT},
    {R8_SINT, "R8_SINT", 1, Int, R32G32B32A32_SINT},
    {R8G8_UNORM, "R8G8_UNORM", 2, Float, R8G8B8A8_UNORM},
    {R8G8_UINT, "R8G8_UINT", 2, Uint, R32G32B32A32_UINT},
    {R8G8_SINT, "R8G8_SINT", 2, Int, R32G32B32A32_SINT},
    {R8G8B8A8_UNORM, "R8G8B8A8_UNORM", 4, Float, R8G8B8A8_UNORM},
    {R8G8B8A8_UINT, "R8G8B8A8_UINT", 4, Uint, R32G32B32A32_UINT},
    {R8G8B8A8_SINT, "R8G8B8A8_SINT", 4, Int, R32G32B32A32_SINT},
    {R8G8B8A8_SRGB, "R8G8B8A8_SRGB", 4, Float, R8G8B8A8_UNORM},
    {A2B10G10R10_UNORM_PACK32, "A2B10G10R10_UNORM_PACK32", 4, Float, R16G16B16A16_SFLOAT},
    {A2B10G10R10_UINT_PACK32, "A2B10G10R10_UINT_PACK32", 4, Uint, R16G16B16A16_UINT},
    {R16_UINT, "R16_UINT", 2, Uint, R32G32B32A32_UINT},
    {R16_SINT, "R16_SINT", 2, Int, R32G32B32A32_SINT},
    {R16_SFLOAT, "R16_SFLOAT", 2, Float, R16G16B16A16_SFLOAT},
    {R16G16_UINT, "R16G16_UINT", 4, Uint, R32G32B32A32_UINT},
    {R16G16_SINT, "R16G16_SINT", 4, Int, R32G32B32A32_SINT},
    {R16G16_SFLOAT, "R16G16_SFLOAT", 4, Float, R16G16B16A16_SFLOAT},
    {R16G16B16A16_UINT, "R16G16B16A16_UINT", 8, Uint, R32G32B32A32_UINT},
    {R16G16B16A16_SINT, "R16G16B16A16_SINT", 8, Int, R32G32B32A32_SINT},
    {R16G16B16A16_SFLOAT, "R16G16B16A16_SFLOAT", 8, Float, R8G8B8A8_UNORM},
    {R32_UINT, "R32_UINT", 4, Uint, R32G32B32A32_UINT},
    {R32_SINT, "R32_SINT", 4, Int, R32G32B32A32_SINT},
    {R32_SFLOAT, "R32_SFLOAT", 4, Float, R16_SFLOAT},
    {R32G32_UINT, "R32G32_UINT", 8, Uint, R32G32B32A32_UINT},
    {R32G32_SINT, "R32G32_SINT", 8, Int, R32G32B32A32_SINT},
    {R32G32_SFLOAT, "R32G32_SFLOAT", 8, Float, R16G16_SFLOAT},
    {R32G32B32A32_UINT, "R32G32B32A32_UINT", 16, Uint, R32G32B32A32_UINT},
    {R32G32B32A32_SINT, "R32G32B32A32_SINT", 16, Int, R32G32B32A32_SINT},
    {R32G32B32A32_SFLOAT, "R32G32B32A32_SFLOAT", 16, Float, R16G16B16A16_SFLOAT},
};

}  // namespace format_table

using format_table::kFormats;

inline constexpr Format kLastFormat = std::end(kFormats)[-1].value;
static_assert(std::ranges::is_sorted(kFormats, {}, &FormatInfo::value) &&
              std::size(kFormats) == static_cast<std::size_t>(kLastFormat));

/// Returns a format's row. Unspecified stands for the default format, R8G8B8A8_UNORM.
constexpr const FormatInfo& info_of(Format format) {
  if (format == Format::Unspecified) format = Format::R8G8B8A8_UNORM;
  return kFormats[static_cast<std::size_t>(format) - 1];
}

constexpr bool has_alpha(Format format) {
  const std::string_view name = info_of(format).name;
  return name.substr(0, name.find('_')).find('A') != std::string_view::npos;
}

}  // namespace halation::presets
