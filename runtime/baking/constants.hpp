// Says which values and sizes become constants in each pass.
#pragma once

#include "reflect/interface.hpp"
#include "runtime/frame/planner.hpp"

namespace halation::runtime {

/// Compares by bits, since a shader can tell 0 from -0.
bool is_same_value(float left, float right);

/// What is baked into a whole chain.
struct Constants {
  /// There is one for each parameter, which is unset if the programs do not depend on it. The
  /// preset's own programs have none.
  std::vector<std::optional<float>> values{};
  std::optional<FrameSizes> sizes{};

  bool has_values_of(const Settings& settings) const;
  bool allows(const FrameSizes& frame) const { return !sizes || *sizes == frame; }
};

/// What is baked into one pass. Equal ones give the same program.
struct PassConstants {
  /// Each value is given as its parameter's index and its bits.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> values{};
  reflect::BakedSizes sizes{};

  bool operator==(const PassConstants&) const = default;
};

/// Knows the sizes that stay the same for as long as a frame's do.
struct SteadySizes {
  FrameSizes frame;
  std::vector<Size> passes;
  std::vector<Size> textures{};

  /// Returns the value of one of a pass's uniforms, if it is such a size.
  std::optional<Size> find(const UniformSource& source, std::uint32_t pass) const;
};

/// Returns the share of `constants` that each pass reads. It fails if a pass would be too large.
Result<std::vector<PassConstants>> constants_by_pass(const CompiledPreset<AnyTarget>& compiled,
                                                     const Constants& constants,
                                                     const DeviceTraits& device);

}  // namespace halation::runtime
