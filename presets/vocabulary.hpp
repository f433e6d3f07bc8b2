// The words that presets and pragmas use for each setting.
#pragma once

#include "core/names.hpp"
#include "halation/settings.hpp"

namespace halation::presets {

/// In a preset, each of these keys is followed by a pass's index.
inline constexpr const char* kPassKeys[] = {
    "shader",
    "filter_linear",
    "wrap_mode",
    "scale_type",
    "scale_type_x",
    "scale_type_y",
    "scale",
    "scale_x",
    "scale_y",
    "srgb_framebuffer",
    "float_framebuffer",
    "rgb10_framebuffer",
    "mipmap_input",
    "frame_count_mod",
    "alias",
};

inline constexpr Named<Filter> kFilters[] = {
    {Filter::Unspecified, "unspecified"}, {Filter::Nearest, "nearest"}, {Filter::Linear, "linear"}};

inline constexpr Named<Wrap> kWraps[] = {
    {Wrap::ClampToBorder, "clamp_to_border"},
    {Wrap::ClampToEdge, "clamp_to_edge"},
    {Wrap::Repeat, "repeat"},
    {Wrap::MirroredRepeat, "mirrored_repeat"},
};

inline constexpr Named<ScaleType> kScaleTypes[] = {
    {ScaleType::Source, "source"},
    {ScaleType::Viewport, "viewport"},
    {ScaleType::Absolute, "absolute"},
    {ScaleType::Original, "original"},
};

inline constexpr const char* kHdrModeKey = "hdr_mode";
inline constexpr Named<HdrMode> kHdrModes[] = {
    {HdrMode::Auto, "auto"}, {HdrMode::Sdr, "0"}, {HdrMode::Hdr10, "1"}, {HdrMode::ScRgb, "2"}};

}  // namespace halation::presets
