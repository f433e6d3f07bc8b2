// A preset as it was read, and as it was compiled.
#pragma once

#include <cstring>
#include <memory>

#include "halation/image.hpp"
#include "halation/program.hpp"
#include "halation/settings.hpp"

namespace halation {

struct PresetOrigin;

/// Plain data: change a parameter's value, then compile or save it.
struct Preset {
  std::string path{};  ///< Empty for one that was put together in memory.
  std::vector<Pass> passes{};
  std::vector<Texture> textures{};
  std::vector<Parameter> parameters{};  ///< One a name, in order of first appearance.
  Diagnostics warnings{};
  std::vector<AnyTarget> packed_targets{};  ///< For a preset from a pack, all that it can give.
  /// The library's own: the files as they were read.
  std::shared_ptr<const PresetOrigin> origin{};

  /// Fails, with a suggestion, for a name that no shader declares.
  HALATION_CXX_API Result<> set_parameter(std::string_view name, float value);
};

template <class Target>
struct CompiledPass {
  std::shared_ptr<const CompiledProgram<Target>> program{};
  PassInputs inputs{};  ///< For `program->bindings()`.
};

template <class Target>
struct CompiledPreset {
  Preset preset{};
  Target target{};
  std::vector<CompiledPass<Target>> passes{};  ///< One for each of the preset's.
  CompiledPass<Target> copy{};  ///< Draws `Source` unchanged: for history, and a scaled last pass.
  std::vector<bool> baked{};    ///< For each parameter, whether its value is fixed in the code.
  std::vector<std::shared_ptr<const Image>> images{};  ///< The textures, if they were asked for.
};

namespace detail {

template <class Target>
CompiledAst<Target> narrow(const CompiledAst<AnyTarget>& stage) {
  typename Target::Code code;
  code.resize(stage.code.size() / sizeof code[0]);
  std::memcpy(code.data(), stage.code.data(), code.size() * sizeof code[0]);
  return {std::move(code), stage.entry_point, stage.bindings};
}

template <class Target>
Result<CompiledPreset<Target>> narrow(Result<CompiledPreset<AnyTarget>> any, Target target) {
  if (!any) return any.error();
  const auto narrow_pass = [](const CompiledPass<AnyTarget>& pass) {
    return CompiledPass<Target>{
        std::make_shared<const CompiledProgram<Target>>(CompiledProgram<Target>{
            narrow<Target>(pass.program->vertex), narrow<Target>(pass.program->fragment)}),
        pass.inputs};
  };
  CompiledPreset<Target> typed{
      std::move(any->preset), target, {}, narrow_pass(any->copy), std::move(any->baked),
      std::move(any->images)};
  for (const auto& pass : any->passes) typed.passes.push_back(narrow_pass(pass));
  return typed;
}

}  // namespace detail
}  // namespace halation
