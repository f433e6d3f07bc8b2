// A preset as it was read, and as it was compiled.
#pragma once

#include <cstring>
#include <map>
#include <memory>
#include <type_traits>

#include "halation/image.hpp"
#include "halation/program.hpp"
#include "halation/settings.hpp"

namespace halation {

struct PresetOrigin;

/// Plain data: change a value or a setting, then compile or save it. Compiling goes by a pass's
/// `name` and saving by its alias, so change those together.
struct Preset {
  std::string path{};  ///< Empty for one that was put together in memory.
  std::vector<Pass> passes{};
  std::vector<Texture> textures{};
  std::vector<Parameter> parameters{};  ///< One a name, in order of first appearance.
  Diagnostics warnings{};
  std::vector<AnyTarget> packed_targets{};  ///< For a preset from a pack, all that it can give.
  /// The library's own: the files as they were read.
  std::shared_ptr<const PresetOrigin> origin{};
  HdrMode hdr_mode = HdrMode::Auto;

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

template <class To, class From>
CompiledAst<To> convert(const CompiledAst<From>& stage) {
  typename To::Code code;
  code.resize(stage.code.size() * sizeof stage.code[0] / sizeof code[0]);
  std::memcpy(code.data(), stage.code.data(), code.size() * sizeof code[0]);
  return {std::move(code), stage.entry_point, stage.bindings};
}

/// Between AnyTarget and the target that it stands for.
template <class To, class From>
CompiledPreset<To> convert(CompiledPreset<From> from, [[maybe_unused]] To target) {
  if constexpr (std::is_same_v<To, From>) {
    return from;
  } else {
    // Passes of one shader go on sharing its program.
    std::map<const void*, std::shared_ptr<const CompiledProgram<To>>> programs;
    const auto convert_pass = [&](const CompiledPass<From>& pass) {
      auto& program = programs[pass.program.get()];
      if (!program) {
        program = std::make_shared<const CompiledProgram<To>>(CompiledProgram<To>{
            convert<To>(pass.program->vertex), convert<To>(pass.program->fragment)});
      }
      return CompiledPass<To>{program, pass.inputs};
    };
    CompiledPreset<To> to{
        std::move(from.preset), target, {}, convert_pass(from.copy), std::move(from.baked),
        std::move(from.images)};
    for (const auto& pass : from.passes) to.passes.push_back(convert_pass(pass));
    return to;
  }
}

template <class Target>
Result<CompiledPreset<Target>> narrow(Result<CompiledPreset<AnyTarget>> any, Target target) {
  if (!any) return any.error();
  return convert(*std::move(any), target);
}

}  // namespace detail
}  // namespace halation
