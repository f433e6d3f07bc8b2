// Finds the bytecode for HLSL in the cache, or else compiles it. Loads and Direct3D's chains share
// these entries.
#pragma once

#include <array>
#include <span>

#include "loader/services.hpp"
#include "targets/bytecode/bytecode.hpp"
#include "targets/target_program.hpp"

namespace halation::loader {

struct Bytecode {
  std::string vertex;
  std::string fragment;
  bool is_optimized = true;
};

struct BytecodeOptions {
  AnyTarget target;
  /// Where optimised code is not in the cache, unoptimised code will do.
  bool is_urgent = false;
  bool is_cached = true;  ///< If not, new code is kept out of the cache.
  std::function<bool()> is_cancelled;
};

/// Returns the bytecode of each program. All stages compile in parallel, and equal ones only once.
std::vector<Result<Bytecode>> compile_bytecode(const Services& services,
                                               std::span<const targets::AnyProgram* const> programs,
                                               const BytecodeOptions& options);

/// Returns the keys of a program's optimised stages.
std::array<Digest, 2> bytecode_keys(const targets::AnyProgram& program, AnyTarget target);

}  // namespace halation::loader
