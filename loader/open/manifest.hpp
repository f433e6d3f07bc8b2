// A ShaderSet without its paths, so that it holds wherever the shaders are installed.
#pragma once

#include "loader/open/shader_set.hpp"

namespace halation {

/// Files are numbered: first the shaders, then includes in order of first appearance.
struct Manifest {
  struct Include {
    std::uint32_t includer = 0;
    std::string written{};
    std::optional<std::uint32_t> file{};  ///< Nothing for an optional one that was not there.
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

Result<Manifest> build_manifest(std::span<const ShaderSource* const> shaders);

/// Follows each include from `paths` as the expander would. Null if anything has changed.
std::shared_ptr<const ShaderSet> apply_manifest(Manifest index, Snapshot& files,
                                                const std::vector<std::string>& paths);

std::string encode_manifest(const Manifest& index);
std::optional<Manifest> decode_manifest(std::string_view bytes);

}  // namespace halation
