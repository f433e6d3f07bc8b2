// Follows textures from their variables to the instructions that read them.
#pragma once

#include "spirv/editor.hpp"

namespace halation::spirv {

/// A set of texture slots, in which bit N stands for binding N.
using Slots = std::uint32_t;

inline bool is_projective_sample(Op op) {
  return op == Op::OpImageSampleProjImplicitLod || op == Op::OpImageSampleProjExplicitLod;
}
inline bool is_implicit_sample(Op op) {
  return op == Op::OpImageSampleImplicitLod || op == Op::OpImageSampleProjImplicitLod;
}
inline bool is_sample(Op op) {
  return op == Op::OpImageSampleImplicitLod || op == Op::OpImageSampleExplicitLod ||
         is_projective_sample(op);
}

/// Returns whether a type is a pointer to a combined texture and sampler.
bool is_texture_pointer(const Editor& module, Id type);

/// Returns, for each id, the textures that the id may be or point to. A function's parameter may be
/// any texture that some call passes.
std::vector<Slots> trace_textures(const Editor& module);

/// Returns the positions in the code of the samples that take derivatives and that a loop repeats,
/// directly or through calls.
std::vector<std::size_t> implicit_samples_in_loops(const Editor& module);

}  // namespace halation::spirv
