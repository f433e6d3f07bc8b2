// Joins a preset with its programs.
#pragma once

#include "loader/programs/program_store.hpp"
#include "reflect/name_resolver.hpp"

namespace halation::loader {

/// Resolves the names of one pass of a preset that has sources.
Result<CompiledPass<AnyTarget>> assemble_one(const Preset& preset, std::uint32_t pass,
                                             AnyTarget target, const ProgramStore& programs,
                                             const reflect::NameResolver& resolver,
                                             Diagnostics& warnings);

/// Resolves every pass's names. Adds all errors and warnings to `diagnostics`, and returns nothing
/// if there was an error. The result's `preset`, `baked` and `images` are left to the caller. With
/// `lenient`, a texture that only a preset could supply is a warning, which suits a lone shader.
std::optional<CompiledPreset<AnyTarget>> assemble(const Preset& preset, AnyTarget target,
                                                  const ProgramStore& programs,
                                                  Diagnostics& diagnostics, bool lenient = false);

/// Returns stored HLSL as a pass's samplers need it, which is what its bytecode is compiled from.
/// Returns null if the pass's names do not resolve, which `assemble` reports.
std::shared_ptr<const targets::AnyProgram> hlsl_of_pass(
    const std::shared_ptr<const StoredProgram>& stored, const Preset& preset, std::uint32_t pass);

/// Fails if bytecode that was compiled for pass `packed_pass` of `packed` would sample wrongly as
/// pass `pass` of `preset`. Bytecode has its textures' mipmaps, and the wrap modes of those that
/// hold integers, compiled in.
Result<> check_same_sampling(const StoredProgram& stored, const Preset& packed,
                             std::uint32_t packed_pass, const Preset& preset, std::uint32_t pass);

}  // namespace halation::loader
