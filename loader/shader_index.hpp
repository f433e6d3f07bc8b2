// A ShaderSet without its paths, so that it holds wherever the shaders are installed.
#pragma once

#include "loader/shader_set.hpp"

namespace halation {

/// Files are numbered: first the shaders, then includes in order of first appearance.
struct ShaderIndex {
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

Result<ShaderIndex> build_index(std::span<const ShaderSource* const> shaders);

/// Follows each include from `paths` as the expander would. Null if anything has changed.
std::shared_ptr<const ShaderSet> apply_index(ShaderIndex index, Snapshot& files,
                                             const std::vector<std::string>& paths);

std::string encode_index(const ShaderIndex& index);
std::optional<ShaderIndex> decode_index(std::string_view bytes);

}  // namespace halation
