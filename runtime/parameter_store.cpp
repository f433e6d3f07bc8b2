#include "runtime/parameter_store.hpp"

#include "core/errors.hpp"
#include "loader/parameters.hpp"

namespace halation::runtime {

ParameterStore::ParameterStore(Chain::Compiled compiled)
    : compiled_(std::move(compiled)), values_(compiled_->preset.parameters.size()) {
  const std::vector<Parameter>& parameters = compiled_->preset.parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) indices_.emplace(parameters[i].name, i);
  set_all(parameters);
}

Result<std::size_t> ParameterStore::index_of(std::string_view name) const {
  const auto found = indices_.find(name);
  if (found != indices_.end()) return found->second;
  return loader::unknown_parameter(compiled_->preset, name);
}

Result<float> ParameterStore::get(std::string_view name) const {
  ASSIGN_OR_RETURN(const std::size_t index, index_of(name));
  return (*this)[index];
}

Result<> ParameterStore::set(std::string_view name, float value) {
  ASSIGN_OR_RETURN(const std::size_t index, index_of(name));
  RETURN_IF_FAILED(loader::check_parameter_value(name, value));
  if (compiled_->baked[index] && value != (*this)[index]) {
    return error(Code::BakedParameter,
                 "'{}' is baked into the code; to change it, compile or pack the preset with it "
                 "among the live parameters",
                 name);
  }
  values_[index] = value;
  return {};
}

void ParameterStore::set_all(std::span<const Parameter> parameters) {
  for (std::size_t i = 0; i < values_.size(); ++i) values_[i] = parameters[i].value;
}

}  // namespace halation::runtime
