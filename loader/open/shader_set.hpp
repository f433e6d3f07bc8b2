// Reads what a preset needs to know about its shaders without compiling them.
#pragma once

#include "loader/context_state.hpp"
#include "loader/open/sources.hpp"

namespace halation::loader {

struct ShaderSummary {
  Digest digest{};
  std::string name{};
  Format format = Format::Unspecified;
};

struct ShaderSet {
  std::map<std::string, ShaderSummary> shaders;  ///< Keyed by path.
  std::vector<Parameter> parameters;
  Diagnostics warnings;
  std::vector<std::string> paths;  ///< Every path that was tried, even if no file was there.
  Digest manifest_key;             ///< The cache keeps the set's manifest under this key.
};

/// Called with each shader's digest, but only if the cache has no matching manifest.
using ShaderListener = std::function<void(const Digest&)>;

/// Reads the shaders at `paths`, which are distinct and in pass order. If the cache has a manifest
/// for them, this only checks that each include still leads to the same content.
Result<std::shared_ptr<const ShaderSet>> read_shader_set(ContextState& context, Sources& sources,
                                                         const std::vector<std::string>& paths,
                                                         const ShaderListener& listener);

}  // namespace halation::loader
