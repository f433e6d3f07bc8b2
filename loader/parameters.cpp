#include "loader/parameters.hpp"

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "loader/origin.hpp"

namespace halation::loader {

Diagnostic unknown_parameter(const Preset& preset, std::string_view name) {
  return error(Code::UnknownParameter, "no shader of this preset has a parameter '{}'{}", name,
               suggestion(name, names_in(preset.parameters)));
}

Result<> check_parameter_value(std::string_view name, float value) {
  if (std::isfinite(value)) return {};
  return error(Code::BadValue, "the value of '{}' must be a finite number", name);
}

std::vector<std::uint32_t> parameters_read_by(const CompiledPass<AnyTarget>& pass) {
  std::vector<std::uint32_t> parameters;
  for (const auto* block : {&pass.inputs.uniforms, &pass.inputs.push_constants}) {
    for (const UniformSource& source : *block) {
      if (source.kind == UniformSource::Kind::Parameter) parameters.push_back(source.parameter);
    }
  }
  return parameters;
}

std::vector<bool> used_parameters(const CompiledPreset<AnyTarget>& compiled) {
  std::vector<bool> is_used(compiled.preset.parameters.size());
  for (const CompiledPass<AnyTarget>& pass : compiled.passes) {
    for (const std::uint32_t parameter : parameters_read_by(pass)) is_used[parameter] = true;
  }
  return is_used;
}

}  // namespace halation::loader

namespace halation {

Result<> Preset::set_parameter(std::string_view name, float value) {
  const auto found = std::ranges::find(parameters, name, &Parameter::name);
  if (found == parameters.end()) return in_file(path, loader::unknown_parameter(*this, name));
  RETURN_IF_FAILED(loader::check_parameter_value(name, value));
  if (origin && value != found->value && std::ranges::count(origin->fixed_parameters(), name) > 0) {
    return error(Code::BakedParameter,
                 "'{}' is baked into the pack's code; to keep it adjustable, make the pack with "
                 "--live or live_parameters",
                 name);
  }
  found->value = value;
  return {};
}

}  // namespace halation
