#include "cli/diff/code.hpp"

#include <set>

#include "core/errors.hpp"
#include "loader/origin.hpp"

namespace halation::cli {
namespace {

// Sources give a pack's code only if they are baked as it was.
CompileOptions options_for(const Preset& preset, const Preset& other) {
  const auto fixed = other.origin->fixed_parameters();
  if (!loader::has_sources(preset) || fixed.empty()) return {};
  const std::set<std::string_view> baked(fixed.begin(), fixed.end());
  CompileOptions options{.bake = true};
  for (const Parameter& parameter : preset.parameters) {
    if (!baked.contains(parameter.name)) options.live_parameters.push_back(parameter.name);
  }
  return options;
}

}  // namespace

CodeComparison::CodeComparison(const Context& context, const Preset& first, const Preset& second)
    : first_(first), second_(second) {
  for (const AnyTarget target : (loader::has_sources(first) ? second : first).packed_targets) {
    const Result<> compiled = compile_both(context, target);
    obstacle_ = compiled ? "" : compiled.error().message;
    if (compiled) break;
  }
}

Result<> CodeComparison::compile_both(const Context& context, AnyTarget target) {
  ASSIGN_OR_RETURN(auto first, context.compile(first_, target, options_for(first_, second_)));
  ASSIGN_OR_RETURN(auto second, context.compile(second_, target, options_for(second_, first_)));
  first_passes_ = std::move(first.passes);
  second_passes_ = std::move(second.passes);
  return {};
}

std::optional<bool> CodeComparison::is_same(std::size_t first_pass, std::size_t second_pass) const {
  if (!obstacle_.empty()) return std::nullopt;
  if (!first_passes_.empty())
    return *first_passes_[first_pass].program == *second_passes_[second_pass].program;
  return first_.origin->shader_digest(first_.passes[first_pass].path) ==
         second_.origin->shader_digest(second_.passes[second_pass].path);
}

}  // namespace halation::cli
