#include "runtime/plan/needless_passes.hpp"

#include <algorithm>

#include "runtime/plan/formats.hpp"

namespace halation::runtime {
namespace {

using Kind = TextureSource::Kind;
using Role = PlannedImage::Role;

// How often something changes while the values and sizes stay the same.
enum class Rate { Never, EachInput, EachFrame, EachSubframe };

Rate rate_of(const UniformSource& source) {
  if (source.kind != UniformSource::Kind::Builtin) return Rate::Never;
  switch (source.builtin) {
    case Builtin::FrameCount: return Rate::EachFrame;
    case Builtin::FrameTimeDelta:
    case Builtin::CurrentSubFrame:
    case Builtin::SwapCount:
    case Builtin::Gyroscope:
    case Builtin::Accelerometer: return Rate::EachSubframe;
    default: return Rate::Never;
  }
}

Rate rate_of(const Edge& edge, std::span<const Rate> earlier_passes) {
  if (edge.crosses_frames()) return Rate::EachSubframe;
  if (edge.source.kind == Kind::PassOutput) return earlier_passes[edge.source.index];
  return edge.source.kind == Kind::History ? Rate::EachInput : Rate::Never;
}

}  // namespace

void skip_unread_passes(const ChainGraph& graph, std::span<PassLayout> layouts) {
  for (PassLayout& layout : layouts)
    layout.is_drawn = layout.has_feedback || &layout == &layouts.back();
  for (auto pass = static_cast<std::uint32_t>(layouts.size()); pass-- > 0;) {
    for (const Edge& edge : graph.inputs_of(pass)) {
      if (layouts[pass].is_drawn && edge.source.kind == Kind::PassOutput)
        layouts[edge.source.index].is_drawn = true;
    }
  }
}

// The first pass stays, since the format of the host's image is not known for certain.
void skip_copies(std::span<const CompiledPass<AnyTarget>> passes, const Preset& preset,
                 const ChainOptions& options, std::span<PassLayout> layouts) {
  for (std::size_t pass = 1; pass < layouts.size(); ++pass) {
    PassLayout& layout = layouts[pass];
    if (!passes[pass].is_plain_copy || layout.has_feedback ||
        layout.image != layouts[pass - 1].image)
      continue;
    // A filter gives a pixel's neighbours a weight of zero, and zero times infinity is a NaN.
    const bool is_filtered =
        samples_linearly(preset.passes[pass].settings, options) || layout.image.levels > 1;
    if (is_filtered && is_floating_point(layout.image.format)) continue;
    layout.is_drawn = false;
    layout.owner = layouts[pass - 1].owner;
  }
}

void keep_steady_outputs(std::span<const CompiledPass<AnyTarget>> passes, const ChainGraph& graph,
                         bool has_repeats, std::span<PassLayout> layouts) {
  const Rate fastest = has_repeats ? Rate::EachSubframe : Rate::EachInput;
  std::vector<Rate> rates;
  const auto read_at = [&](std::size_t pass, Rate rate) {
    if (rates[pass] < rate) layouts[layouts[pass].owner].is_kept = true;
  };
  for (std::uint32_t pass = 0; pass < layouts.size(); ++pass) {
    Rate rate = layouts[pass].image.role == Role::Output ? fastest : Rate::Never;
    for (const auto* block : {&passes[pass].inputs.uniforms, &passes[pass].inputs.push_constants}) {
      for (const UniformSource& source : *block) rate = std::max(rate, rate_of(source));
    }
    for (const Edge& edge : graph.inputs_of(pass)) rate = std::max(rate, rate_of(edge, rates));
    rates.push_back(std::min(rate, fastest));
    for (const Edge& edge : graph.inputs_of(pass)) {
      if (layouts[pass].is_drawn && edge.source.kind == Kind::PassOutput)
        read_at(edge.source.index, rates[pass]);
    }
  }
  if (!layouts.empty()) read_at(layouts.size() - 1, fastest);
}

}  // namespace halation::runtime
