// The words that presets and pragmas use for each setting, and the settings' stored form.
#pragma once

#include "core/bytes.hpp"
#include "core/names.hpp"
#include "halation/settings.hpp"

namespace halation {

/// Each is followed by a pass's index.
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

inline constexpr Named<Format> kFormats[] = {
    {Format::R8_UNORM, "R8_UNORM"},
    {Format::R8_UINT, "R8_UINT"},
    {Format::R8_SINT, "R8_SINT"},
    {Format::R8G8_UNORM, "R8G8_UNORM"},
    {Format::R8G8_UINT, "R8G8_UINT"},
    {Format::R8G8_SINT, "R8G8_SINT"},
    {Format::R8G8B8A8_UNORM, "R8G8B8A8_UNORM"},
    {Format::R8G8B8A8_UINT, "R8G8B8A8_UINT"},
    {Format::R8G8B8A8_SINT, "R8G8B8A8_SINT"},
    {Format::R8G8B8A8_SRGB, "R8G8B8A8_SRGB"},
    {Format::A2B10G10R10_UNORM_PACK32, "A2B10G10R10_UNORM_PACK32"},
    {Format::A2B10G10R10_UINT_PACK32, "A2B10G10R10_UINT_PACK32"},
    {Format::R16_UINT, "R16_UINT"},
    {Format::R16_SINT, "R16_SINT"},
    {Format::R16_SFLOAT, "R16_SFLOAT"},
    {Format::R16G16_UINT, "R16G16_UINT"},
    {Format::R16G16_SINT, "R16G16_SINT"},
    {Format::R16G16_SFLOAT, "R16G16_SFLOAT"},
    {Format::R16G16B16A16_UINT, "R16G16B16A16_UINT"},
    {Format::R16G16B16A16_SINT, "R16G16B16A16_SINT"},
    {Format::R16G16B16A16_SFLOAT, "R16G16B16A16_SFLOAT"},
    {Format::R32_UINT, "R32_UINT"},
    {Format::R32_SINT, "R32_SINT"},
    {Format::R32_SFLOAT, "R32_SFLOAT"},
    {Format::R32G32_UINT, "R32G32_UINT"},
    {Format::R32G32_SINT, "R32G32_SINT"},
    {Format::R32G32_SFLOAT, "R32G32_SFLOAT"},
    {Format::R32G32B32A32_UINT, "R32G32B32A32_UINT"},
    {Format::R32G32B32A32_SINT, "R32G32B32A32_SINT"},
    {Format::R32G32B32A32_SFLOAT, "R32G32B32A32_SFLOAT"},
};

inline constexpr Format kLastFormat = Format::R32G32B32A32_SFLOAT;

void fields(auto& archive, MaybeConst<Scale> auto& scale) {
  archive.enumeration(scale.type, ScaleType::Original);
  archive(scale.value);
}

void fields(auto& archive, MaybeConst<Pass> auto& pass) {
  auto& settings = pass.settings;
  archive(pass.path, pass.name, settings.alias);
  archive.enumeration(pass.format, kLastFormat);
  archive.enumeration(settings.filter, Filter::Linear);
  archive.enumeration(settings.wrap, Wrap::MirroredRepeat);
  archive(settings.scaled, settings.scale_x, settings.scale_y, settings.srgb_framebuffer,
          settings.float_framebuffer, settings.rgb10_framebuffer, settings.mipmap_input,
          settings.frame_count_mod);
}

void fields(auto& archive, MaybeConst<Texture> auto& texture) {
  archive(texture.name, texture.path, texture.linear, texture.mipmap);
  archive.enumeration(texture.wrap, Wrap::MirroredRepeat);
}

void fields(auto& archive, MaybeConst<Parameter> auto& parameter) {
  archive(parameter.name, parameter.label, parameter.value, parameter.initial, parameter.minimum,
          parameter.maximum, parameter.step);
}

}  // namespace halation
