#include "cli/render/warm_up.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/graph/pass_graph.hpp"

namespace halation::cli {
namespace {

// Flicker and interlacing repeat after 2, 3, 4 or 6 frames, which all divide this.
constexpr std::uint32_t kStride = 12;
constexpr std::size_t kTilesASide = 4;
constexpr double kLevel = 1.0 / 255;
constexpr double kSettled = 0.1 * kLevel;

using Tiles = std::array<double, kTilesASide * kTilesASide * 3>;

// The output's mean colour in each of a few tiles hardly moves with noise or grain.
Result<Tiles> read_tiles(Renderer& renderer) {
  ASSIGN_OR_RETURN(const headless::Pixels pixels, renderer.gpu().read_pixels());
  const FloatImage image = to_floats(pixels);
  const auto [width, height] = image.size;
  const double share = std::min(1.0, kTilesASide * kTilesASide / (1.0 * width * height));
  Tiles tiles{};
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    const std::size_t tile =
        i / width * kTilesASide / height * kTilesASide + i % width * kTilesASide / width;
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const float value = image.pixels[i][channel];
      tiles[tile * 3 + channel] += std::isfinite(value) ? value * share : 0;
    }
  }
  return tiles;
}

Result<> draw_frames(Renderer& renderer, std::uint32_t count) {
  for (std::uint32_t i = 0; i < count; ++i) RETURN_IF_FAILED(renderer.draw());
  return {};
}

// Draws `count` frames, and returns the largest change that they make to `tiles`.
Result<double> change_after(Renderer& renderer, std::uint32_t count, Tiles& tiles) {
  RETURN_IF_FAILED(draw_frames(renderer, count));
  ASSIGN_OR_RETURN(const Tiles next, read_tiles(renderer));
  double change = 0;
  for (std::size_t i = 0; i < tiles.size(); ++i)
    change = std::max(change, std::abs(next[i] - tiles[i]));
  tiles = next;
  return change;
}

// How far a chain looks back.
struct Memory {
  explicit Memory(const Chain& chain) {
    const runtime::PassGraph graph(chain.compiled().passes);
    for (const runtime::Edge& edge : graph.edges()) {
      if (edge.source.kind == TextureSource::Kind::History)
        history = std::max(history, edge.source.index);
    }
    for (std::uint32_t pass = 0; pass < chain.active_passes(); ++pass)
      feedbacks += graph.has_feedback(pass, chain.active_passes()) ? 1 : 0;
  }

  std::uint32_t history = 0;
  std::uint32_t feedbacks = 0;
};

}  // namespace

Result<bool> settle(Renderer& renderer, std::uint32_t most_frames) {
  const Memory memory(renderer.chain());
  // Each pass with feedback may hold the picture back by a frame.
  const std::uint32_t delay = memory.history + memory.feedbacks;
  RETURN_IF_FAILED(draw_frames(renderer, std::min(delay, most_frames)));
  if (memory.feedbacks == 0 || delay > most_frames) return delay <= most_frames;
  ASSIGN_OR_RETURN(Tiles tiles, read_tiles(renderer));
  std::uint32_t left = most_frames - delay;
  for (; left >= kStride; left -= kStride) {
    ASSIGN_OR_RETURN(const double change, change_after(renderer, kStride, tiles));
    if (change <= kSettled) return true;
  }
  RETURN_IF_FAILED(draw_frames(renderer, left));
  return false;
}

Result<bool> needs_warm_up(Renderer& renderer) {
  const Memory memory(renderer.chain());
  const std::uint32_t drawn = renderer.frame().swap_count;
  if (memory.feedbacks == 0 && drawn > memory.history) return false;
  ASSIGN_OR_RETURN(Tiles tiles, read_tiles(renderer));
  // An even count is blind to interlacing.
  const std::uint32_t missing = memory.history - std::min(drawn, memory.history);
  ASSIGN_OR_RETURN(const double change, change_after(renderer, missing / 2 * 2 + 2, tiles));
  return change > kLevel;
}

}  // namespace halation::cli
