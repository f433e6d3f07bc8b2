#include "loader/stored_program.hpp"

#include <algorithm>

#include "core/limits.hpp"

namespace halation::loader {

bool is_well_formed(const StoredProgram& stored) {
  // Each parameter, each built-in and each texture's size may be a member.
  constexpr std::size_t kMostNames = limits::kParameters + 4096;
  const BindingMap bindings = stored.program.bindings();
  const std::size_t longest_list =
      std::max({stored.shader_interface.members.size(), stored.shader_interface.samplers.size(),
                stored.shader_interface.unwritten_inputs.size(),
                bindings.uniforms ? bindings.uniforms->members.size() : 0,
                bindings.push_constants ? bindings.push_constants->members.size() : 0,
                bindings.inputs.size()});
  return longest_list <= kMostNames && targets::is_well_formed(stored.program);
}

}  // namespace halation::loader
