// Decides which components pass from the vertex stage to the fragment stage, and at which
// locations.
#pragma once

#include <set>

#include "halation/spirv.hpp"

namespace halation::reflect {

/// A scalar or a vector within a variable that a stage declares as a varying.
struct VaryingPart {
  spirv::Id variable = 0;
  std::vector<int> path{};  ///< The indices that lead to it; none if it is the whole variable.
  spirv::Type scalar{};
  spirv::Word count = 1;
  std::set<spirv::Decoration> qualifiers{};
  std::uint64_t first_component = 0;  ///< This is `4 * location + component`.
};

/// Lists a stage's inputs or outputs, apart from the built-in ones, by location.
Result<std::vector<VaryingPart>> list_varyings(const spirv::Module& module,
                                               spirv::StorageClass storage_class);

struct VaryingComponent {
  const VaryingPart* part = nullptr;
  spirv::Word index = 0;
};

/// A scalar or a vector that both linked stages declare.
struct LinkedVarying {
  spirv::Word location = 0;
  std::vector<VaryingComponent> inputs{};  ///< They have one scalar type and the same qualifiers.
  /// One for each input. A null `part` means that the input reads as zero.
  std::vector<VaryingComponent> outputs{};

  const VaryingPart& first_input() const { return *inputs.front().part; }
};

/// Matches each input with the outputs of the same components, and numbers the locations from 0.
/// Inputs share a location only if a small device could not take them otherwise, and never those
/// of the variables in `kept_apart`. An input that no output overlaps is left out.
std::vector<LinkedVarying> lay_out_varyings(std::span<const VaryingPart> outputs,
                                            std::span<const VaryingPart> inputs,
                                            const std::set<spirv::Id>& kept_apart);

/// Returns whether any output overlaps `input`.
bool is_written(const VaryingPart& input, std::span<const VaryingPart> outputs);

}  // namespace halation::reflect
