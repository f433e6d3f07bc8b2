// From two compiled stages to one shader that any target can start from.
#pragma once

#include <set>

#include "reflect/interface.hpp"
#include "spirv/editor.hpp"

namespace halation {

struct LinkedStage {
  spirv::Editor module;
  BindingMap bindings;  ///< As for SPIR-V.
};

struct LinkedShader {
  LinkedStage vertex;
  LinkedStage fragment;
  ShaderInterface interface;
};

/// `own_parameters` are those that the shader declares. Errors are `about` a name.
Result<LinkedShader> link(const spirv::Words& vertex, const spirv::Words& fragment,
                          const std::set<std::string_view>& own_parameters,
                          const BakedValues& baked = {});

}  // namespace halation
