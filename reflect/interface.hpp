// What a shader asks of any preset that uses it.
#pragma once

#include <map>

#include "core/bytes.hpp"
#include "halation/bindings.hpp"
#include "halation/result.hpp"

namespace halation {

struct ShaderInterface {
  struct Member {
    std::string name{};
    UniformType type = UniformType::Float;
    bool is_own_parameter = false;  ///< The shader has a `#pragma parameter` of this name.
  };

  std::vector<Member> members{};        ///< Those that `main` reaches, even if to no effect.
  std::vector<std::string> samplers{};  ///< All that are declared.
  bool has_both_vertex_inputs = true;
  /// Fragment inputs that the vertex stage lacks. The cache keeps these, and packs do not.
  std::vector<std::string> unwritten_inputs{};
};

/// Parameter values to turn into constants, by name.
using BakedValues = std::map<std::string, float>;

/// Marks a diagnostic as being about the shader's declaration of `name`. Until whoever holds the
/// source has looked that up, the name stands in for the source line.
inline Diagnostic about(std::string_view name, Diagnostic diagnostic) {
  diagnostic.source_line = name;
  return diagnostic;
}

void fields(auto& archive, MaybeConst<ShaderInterface::Member> auto& member) {
  archive(member.name, member.is_own_parameter);
  archive.enumeration(member.type, UniformType::Mat4);
}

void fields(auto& archive, MaybeConst<ShaderInterface> auto& interface) {
  archive(interface.members, interface.samplers, interface.has_both_vertex_inputs);
}

}  // namespace halation
