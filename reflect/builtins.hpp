// The built-in uniforms and textures, which every shader may use.
#pragma once

#include <array>

#include "core/names.hpp"
#include "glsl/std140.hpp"
#include "halation/bindings.hpp"
#include "halation/image.hpp"

namespace halation::reflect {

struct BuiltinUniform {
  std::string_view name;
  UniformType type;
  Builtin builtin;
};

// A built-in's own name comes before its aliases.
inline constexpr BuiltinUniform kBuiltinUniforms[] = {
    {"MVP", UniformType::Mat4, Builtin::MVP},
    {"OutputSize", UniformType::Vec4, Builtin::OutputSize},
    {"FinalViewportSize", UniformType::Vec4, Builtin::FinalViewportSize},
    {"FrameCount", UniformType::Uint, Builtin::FrameCount},
    {"FrameDirection", UniformType::Int, Builtin::FrameDirection},
    {"FrameTimeDelta", UniformType::Uint, Builtin::FrameTimeDelta},
    {"Rotation", UniformType::Uint, Builtin::Rotation},
    {"TotalSubFrames", UniformType::Uint, Builtin::TotalSubFrames},
    {"CurrentSubFrame", UniformType::Uint, Builtin::CurrentSubFrame},
    {"SwapCount", UniformType::Uint, Builtin::SwapCount},
    {"OriginalFPS", UniformType::Float, Builtin::OriginalFPS},
    {"OriginalAspect", UniformType::Float, Builtin::OriginalAspect},
    {"OriginalAspectRotated", UniformType::Float, Builtin::OriginalAspectRotated},
    {"Gyroscope", UniformType::Vec3, Builtin::Gyroscope},
    {"Accelerometer", UniformType::Vec3, Builtin::Accelerometer},
    {"AccelerometerRest", UniformType::Vec3, Builtin::AccelerometerRest},
    {"HDRMode", UniformType::Uint, Builtin::HDRMode},
    {"EnableHDR", UniformType::Float, Builtin::EnableHDR},
    {"BrightnessNits", UniformType::Float, Builtin::BrightnessNits},
    {"PeakNits", UniformType::Float, Builtin::PeakNits},
    {"MinNits", UniformType::Float, Builtin::MinNits},
    {"SubpixelLayout", UniformType::Uint, Builtin::SubpixelLayout},
    {"ExpandGamut", UniformType::Uint, Builtin::ExpandGamut},
    {"Scanlines", UniformType::Float, Builtin::Scanlines},
    {"InverseTonemap", UniformType::Float, Builtin::InverseTonemap},
    {"HDR10", UniformType::Float, Builtin::HDR10},
    {"TonemapOperator", UniformType::Uint, Builtin::TonemapOperator},
    {"SourceHDR", UniformType::Uint, Builtin::SourceHDR},
    {"Passthrough", UniformType::Uint, Builtin::Passthrough},
    {"PaperWhiteNits", UniformType::Float, Builtin::BrightnessNits},
    {"MaxNits", UniformType::Float, Builtin::PeakNits},
};

inline constexpr Named<UniformType> kUniformTypes[] = {
    {UniformType::Float, "float"}, {UniformType::Int, "int"},   {UniformType::Uint, "uint"},
    {UniformType::Vec3, "vec3"},   {UniformType::Vec4, "vec4"}, {UniformType::Mat4, "mat4"},
};

constexpr glsl::Std140Layout layout_of(UniformType type) {
  return glsl::std140_layout(name_of(kUniformTypes, type)).value();
}

/// Returns the value of a uniform such as `SourceSize`.
inline std::array<float, 4> size_uniform(Size size) {
  const auto width = static_cast<float>(size.width);
  const auto height = static_cast<float>(size.height);
  return {width, height, 1 / width, 1 / height};
}

const BuiltinUniform* find_builtin_uniform(std::string_view name);

/// Parses a built-in texture's name, such as "Source" or "PassOutput2".
std::optional<TextureSource> find_builtin_texture(std::string_view name);
/// Returns the texture behind a built-in size, such as "SourceSize" or "PassOutputSize2".
std::optional<TextureSource> find_builtin_size(std::string_view name);

/// Returns the built-in name of `source`, which is valid in any preset.
std::string builtin_name(TextureSource source);
std::string builtin_name(Builtin builtin);

}  // namespace halation::reflect
