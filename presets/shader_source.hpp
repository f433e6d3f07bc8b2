// A shader with its includes expanded. It points into the files' text and copies none of it.
#pragma once

#include <span>

#include "presets/shader_file.hpp"

namespace halation::presets {

struct ExpandedChunk {
  const FileChunk* chunk = nullptr;
  std::optional<Stage> stage{};  ///< Unset if the chunk belongs to both stages.
  int inclusion = -1;            ///< An index into ShaderSource::inclusions; -1 in the top file.
};

struct Inclusion {
  const FileChunk* directive = nullptr;
  int parent = -1;
  const TextFile* file = nullptr;  ///< Null for an optional include that is not there.
  bool is_spelt_exactly = true;
};

struct ShaderSource {
  const TextFile* file = nullptr;
  std::vector<ExpandedChunk> chunks{};
  std::vector<Inclusion> inclusions{};
  std::string name{};
  Format format = Format::Unspecified;
  Digest digest{};  ///< The hash of all the text. It covers no resolved path.
  Diagnostics warnings{};
  std::size_t bytes = 0;  ///< The memory that it takes, with every include expanded.

  /// Sets a diagnostic's location to a line of a chunk's file, and its chain to the includes that
  /// led there.
  Diagnostic at_line(const ExpandedChunk& expanded, int line, Diagnostic diagnostic) const;
};

struct IncludeTarget {
  std::string path;  ///< The file; or the first path that was tried, if there is none.
  bool is_spelt_exactly = true;
  std::vector<std::string> missing{};  ///< The paths that were tried and do not exist.
};

/// Finds the file that `#include "written"` means in the file `includer`.
Result<IncludeTarget> find_include(Snapshot& files, const std::string& includer,
                                   std::string_view written);

/// Reads shaders, scanning each file once. Results live as long as the reader. Thread-safe.
class ShaderReader {
 public:
  explicit ShaderReader(Snapshot& files) : files_(files) {}

  const Result<ShaderSource>& read(const std::string& path);

 private:
  friend class Expander;

  Result<const ShaderFile*> scan(const std::string& path);

  Snapshot& files_;
  Memo<std::string, Result<ShaderFile>> scanned_;
  Memo<std::string, Result<ShaderSource>> sources_;
};

/// Returns the passes' parameters, one for each name, in order of first declaration. It fails if
/// two declarations of a name differ.
Result<std::vector<Parameter>> merge_parameters(std::span<const ShaderSource* const> passes);

}  // namespace halation::presets
