// A manifest is what the cache keeps of a preset's shaders: every #include as it is written, and
// the digest of the file that it found. It holds no absolute path, so the shaders can move.
#pragma once

#include "loader/open/shader_set.hpp"

namespace halation::loader {

/// Files are numbered: first the shaders, then includes in order of first appearance.
struct Manifest {
  struct Include {
    std::uint32_t includer = 0;
    std::string written{};
    std::optional<std::uint32_t> file{};  ///< Empty if an optional include was missing.
    bool is_spelt_exactly = true;
  };
  struct Warning {
    std::uint32_t file = 0;
    int line = 0;
    std::string code{};
    std::string message{};
  };

  std::vector<Digest> files;
  std::vector<Include> includes;
  std::vector<ShaderSummary> shaders;
  std::vector<Parameter> parameters;
  std::vector<Warning> warnings;
};

Result<Manifest> build_manifest(std::span<const presets::ShaderSource* const> shaders);

/// Follows each include from `paths` as the expander would. Returns null if anything has changed.
std::shared_ptr<ShaderSet> apply_manifest(Manifest manifest, Snapshot& files,
                                          const std::vector<std::string>& paths);

}  // namespace halation::loader
