// All that a preset needs to know of its shaders short of compiling them.
#pragma once

#include "loader/state.hpp"

namespace halation {

struct ShaderSummary {
  Digest digest{};
  std::string name{};
  Format format = Format::Unspecified;
};

struct ShaderSet {
  std::map<std::string, ShaderSummary> shaders;  ///< By path.
  std::vector<Parameter> parameters;
  Diagnostics warnings;
  std::vector<std::string> paths;  ///< All that were tried.
};

/// Hears of each shader whose includes had to be expanded.
using ShaderListener = std::function<void(const Digest&)>;

/// `paths` are distinct, in the order of their passes. Where the cache knows these shaders, this
/// only checks that each of their includes still leads to the same content.
Result<std::shared_ptr<const ShaderSet>> read_shader_set(ContextState& context, Sources& sources,
                                                         const std::vector<std::string>& paths,
                                                         const ShaderListener& listener);

}  // namespace halation
