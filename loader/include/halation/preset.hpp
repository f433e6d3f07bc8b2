// A preset as it was read, and as it was compiled.
#pragma once

#include <cstring>
#include <map>
#include <memory>
#include <type_traits>

#include "halation/image.hpp"
#include "halation/program.hpp"
#include "halation/settings.hpp"

namespace halation {

struct PresetOrigin;

/// A preset is plain data: you may change a value or a setting, and then compile or save it.
/// Compiling uses a pass's `name` and saving uses its alias, so change the two together.
struct Preset {
  std::string path{};  ///< Empty for a preset that was built in memory.
  std::vector<Pass> passes{};
  std::vector<Texture> textures{};
  std::vector<Parameter> parameters{};  ///< One for each name, in order of first declaration.
  Diagnostics warnings{};
  std::vector<AnyTarget> packed_targets{};  ///< For a preset from a pack, the pack's targets.
  /// Internal to the library. It holds the preset's files as they were read.
  std::shared_ptr<const PresetOrigin> origin{};
  HdrMode hdr_mode = HdrMode::Auto;

  /// Sets a parameter's value. It fails for an unknown name, for a value that is not finite, and
  /// for a change to a parameter that is baked into the preset's pack. The error for an unknown
  /// name suggests a similar name.
  HALATION_CXX_API Result<> set_parameter(std::string_view name, float value);
};

template <class Target>
struct CompiledPass {
  std::shared_ptr<const CompiledProgram<Target>> program{};
  PassInputs inputs{};         ///< What supplies each binding in `program->bindings()`.
  bool is_plain_copy = false;  ///< The pass is known to draw `Source` unchanged.
  bool is_opaque = false;      ///< The pass is known to write an alpha of 1.
};

/// The chain options on which code that emulates Wrap::ClampToBorder depends.
struct BorderEmulation {
  bool smooth = false;
  bool no_mipmaps = false;

  bool operator==(const BorderEmulation&) const = default;
};

template <class Target>
struct CompiledPreset {
  Preset preset{};
  Target target{};
  std::vector<CompiledPass<Target>> passes{};  ///< One for each of the preset's passes.
  /// This pass draws `Source` unchanged. It is used for history, and after a scaled last pass.
  CompiledPass<Target> copy{};
  std::vector<bool> baked{};  ///< For each parameter, whether its value is fixed in the code.
  std::vector<std::shared_ptr<const Image>> images{};  ///< Filled by `decode_textures`.
  /// A chain sets this in its own copy, if its device has DeviceTraits::no_border_clamp.
  std::optional<BorderEmulation> border_emulation{};
};

namespace detail {

template <class To, class From>
CompiledAst<To> convert(const CompiledAst<From>& stage) {
  typename To::Code code;
  code.resize(stage.code.size() * sizeof stage.code[0] / sizeof code[0]);
  std::memcpy(code.data(), stage.code.data(), code.size() * sizeof code[0]);
  return {std::move(code), stage.entry_point, stage.bindings, stage.needs_strict_floats};
}

/// Converts between AnyTarget and the target that it stands for.
template <class To, class From>
CompiledPreset<To> convert(CompiledPreset<From> from, [[maybe_unused]] To target) {
  if constexpr (std::is_same_v<To, From>) {
    return from;
  } else {
    // Passes that shared a program still share it after the conversion.
    std::map<const void*, std::shared_ptr<const CompiledProgram<To>>> programs;
    const auto convert_pass = [&](const CompiledPass<From>& pass) {
      auto& program = programs[pass.program.get()];
      if (!program) {
        program = std::make_shared<const CompiledProgram<To>>(CompiledProgram<To>{
            convert<To>(pass.program->vertex), convert<To>(pass.program->fragment)});
      }
      return CompiledPass<To>{program, pass.inputs, pass.is_plain_copy, pass.is_opaque};
    };
    // This names every member, so it stops compiling when CompiledPreset gains one.
    auto& [preset, old_target, passes, copy, baked, images, border_emulation] = from;
    CompiledPreset<To> to{.preset = std::move(preset),
                          .target = target,
                          .copy = convert_pass(copy),
                          .baked = std::move(baked),
                          .images = std::move(images),
                          .border_emulation = border_emulation};
    for (const auto& pass : passes) to.passes.push_back(convert_pass(pass));
    return to;
  }
}

inline Spirv with_version(Spirv target, int /*version*/) { return target; }
inline Glsl with_version(Glsl target, int version) { return {version, target.es}; }
inline Hlsl with_version(Hlsl /*target*/, int version) { return {version}; }
inline Msl with_version(Msl /*target*/, int version) { return {version}; }
inline Wgsl with_version(Wgsl target, int /*version*/) { return target; }
inline Dxbc with_version(Dxbc /*target*/, int version) { return {version}; }
inline Dxil with_version(Dxil /*target*/, int version) { return {version}; }

/// Converts a result to the caller's target type. The result's version may differ from the
/// requested version: see `alternative_targets`.
template <class Target>
Result<CompiledPreset<Target>> narrow(Result<CompiledPreset<AnyTarget>> any, Target target) {
  if (!any) return any.error();
  const Target actual = with_version(target, any->target.version);
  return convert(*std::move(any), actual);
}

}  // namespace detail
}  // namespace halation
