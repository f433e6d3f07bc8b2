// The uniforms and textures that a compiled shader needs, and where their values come from.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "halation/settings.hpp"

namespace halation {

enum class UniformType { Float, Int, Uint, Vec3, Vec4, Mat4 };

struct UniformMember {
  std::string name{};  ///< The name that the shader's author wrote.
  UniformType type = UniformType::Float;
  std::uint32_t offset = 0;

  bool operator==(const UniformMember&) const = default;
};

/// A block of uniforms. It holds only the members that the program uses, packed by std140's rules
/// in their declared order, and has the same layout in both stages.
struct BufferBinding {
  enum class Kind { Buffer, PushConstants };

  Kind kind = Kind::Buffer;
  std::string code_name{};  ///< The block's name in the generated code.
  std::uint32_t slot = 0;   ///< Binding in set 0, binding point, `b` register or buffer index.
  std::uint32_t size = 0;   ///< In bytes, and a multiple of 16.
  std::vector<UniformMember> members{};

  bool operator==(const BufferBinding&) const = default;
};

struct TextureBinding {
  std::string name{};       ///< The name that the shader's author wrote.
  std::string code_name{};  ///< The name in the generated code.
  std::uint32_t slot = 0;   ///< Binding in set 0, texture unit, `t` register or texture index.
  std::uint32_t sampler_slot = 0;  ///< `s` register or sampler index; elsewhere equal to `slot`.
  SampleType sample_type = SampleType::Float;
  /// The code may sample the texture. If not, it only fetches or gathers texels, or reads the size.
  bool is_filtered = true;

  bool operator==(const TextureBinding&) const = default;
};

/// Location 0 is the position and 1 the texture coordinate. In HLSL, the semantic is TEXCOORDn.
struct VertexInput {
  std::string code_name{};
  std::uint32_t location = 0;

  bool operator==(const VertexInput&) const = default;
};

/// Lists everything that must be bound for one stage.
struct BindingMap {
  std::optional<BufferBinding> uniforms{};
  /// The shader's push constant block. On every target but SPIR-V, the block becomes a buffer.
  std::optional<BufferBinding> push_constants{};
  std::vector<TextureBinding> textures{};
  std::vector<VertexInput> inputs{};

  bool operator==(const BindingMap&) const = default;
};

/// The built-in uniforms, named as in shaders. Later releases may add more.
enum class Builtin {
  MVP,
  OutputSize,
  FinalViewportSize,
  FrameCount,
  FrameDirection,
  FrameTimeDelta,
  Rotation,
  TotalSubFrames,
  CurrentSubFrame,
  SwapCount,
  OriginalFPS,
  OriginalAspect,
  OriginalAspectRotated,
  Gyroscope,
  Accelerometer,
  AccelerometerRest,
  HDRMode,
  EnableHDR,
  BrightnessNits,
  PeakNits,
  MinNits,
  SubpixelLayout,
  ExpandGamut,
  Scanlines,
  InverseTonemap,
  HDR10,
  TonemapOperator,
  SourceHDR,
  Passthrough,
};

struct TextureSource {
  enum class Kind {
    Source,        ///< The previous pass's output; for pass 0, the input.
    History,       ///< The input from `index` frames ago; 0 is the current input.
    PassOutput,    ///< The output of pass `index`.
    PassFeedback,  ///< What pass `index` drew in the previous frame.
    Texture,       ///< The preset's texture `index`.
  };

  Kind kind = Kind::Source;
  std::uint32_t index = 0;

  bool operator==(const TextureSource&) const = default;
};

struct UniformSource {
  enum class Kind { Builtin, Parameter, TextureSize };

  Kind kind = Kind::Builtin;
  Builtin builtin = Builtin::MVP;  ///< For Builtin.
  std::uint32_t parameter = 0;     ///< For Parameter: an index into Preset::parameters.
  TextureSource texture{};         ///< For TextureSize.

  bool operator==(const UniformSource&) const = default;
};

/// Gives the source of each member of a pass's two uniform blocks, and of each of its textures.
struct PassInputs {
  std::vector<UniformSource> uniforms{};
  std::vector<UniformSource> push_constants{};
  std::vector<TextureSource> textures{};

  bool operator==(const PassInputs&) const = default;
};

}  // namespace halation
