// The result of cross-compiling a shader.
#pragma once

#include "halation/program.hpp"

namespace halation::targets {

using AnyProgram = CompiledProgram<AnyTarget>;

/// The fragment code to use instead if any of `samplers` has mipmaps. Its bindings are the same.
struct MipmapVariant {
  std::vector<std::string> samplers;
  std::string fragment_code;
};

/// A shader compiled for one target. It does not depend on the preset.
struct TargetProgram {
  AnyProgram program;
  std::optional<MipmapVariant> with_mipmaps{};
};

/// In HLSL, the specialisation constant with the ID `kFirstWrapConstant + slot` holds the Wrap of
/// the integer texture in that slot. glslang limits a shader's own IDs to below 2048.
inline constexpr std::uint32_t kFirstWrapConstant = 4096;

/// Returns whether a program from storage is within the limits that the runtime relies on.
bool is_well_formed(const AnyProgram& program);

}  // namespace halation::targets
