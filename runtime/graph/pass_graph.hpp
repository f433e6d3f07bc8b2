// Says which of a preset's passes reads which texture, whatever the sizes and the device.
#pragma once

#include <span>

#include "halation/preset.hpp"

namespace halation::runtime {

/// One texture that one pass reads.
struct Edge {
  /// Its kind is never Source, which is resolved to the previous pass's output or to the input.
  TextureSource source;
  std::uint32_t reader = 0;
  std::uint32_t texture = 0;  ///< An index into the texture bindings of the reader's program.

  /// Returns whether what it reads was made in an earlier frame.
  bool crosses_frames() const {
    return source.kind == TextureSource::Kind::PassFeedback ||
           (source.kind == TextureSource::Kind::History && source.index > 0);
  }
};

/// A query that takes `active_passes` ignores the readers after that many passes.
class PassGraph {
 public:
  explicit PassGraph(std::span<const CompiledPass<AnyTarget>> passes);

  /// Returns every edge, ordered by reader.
  std::span<const Edge> edges() const { return edges_; }
  /// Returns the edges into `pass`, in the order of its texture bindings.
  std::span<const Edge> inputs_of(std::uint32_t pass) const;
  /// Returns the edges that read the output of `pass`, in this frame or as feedback in the next.
  std::vector<Edge> readers_of(std::uint32_t pass, std::uint32_t active_passes) const;

  /// Returns whether the output of `pass` must be kept for the next frame.
  bool has_feedback(std::uint32_t pass, std::uint32_t active_passes) const;
  /// Returns how many earlier inputs any pass reads, or asks the size of.
  std::uint32_t history_depth() const { return history_depth_; }

 private:
  std::vector<Edge> edges_;
  // The index of each pass's first edge, followed by the number of edges.
  std::vector<std::size_t> first_edges_;
  std::uint32_t history_depth_ = 0;
};

}  // namespace halation::runtime
