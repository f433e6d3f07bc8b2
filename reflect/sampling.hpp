// The rules for whose settings apply when a pass reads a texture. Both the loader, which picks a
// program's variant, and the planner use them.
#pragma once

#include <span>

#include "halation/bindings.hpp"

namespace halation::reflect {

/// Returns `source` in a form that does not depend on who reads it. `Source` becomes the previous
/// pass's output, or for the first pass this frame's input.
constexpr TextureSource resolve_source(TextureSource source, std::uint32_t reader) {
  if (source.kind != TextureSource::Kind::Source) return source;
  if (reader == 0) return {TextureSource::Kind::History, 0};
  return {TextureSource::Kind::PassOutput, reader - 1};
}

/// Returns the pass whose filter and wrap mode apply to a resolved `source`. A preset's texture has
/// settings of its own instead.
constexpr std::uint32_t sampling_pass(TextureSource source) {
  switch (source.kind) {
    case TextureSource::Kind::PassOutput: return source.index + 1;
    case TextureSource::Kind::PassFeedback: return source.index;
    default: return 0;
  }
}

/// Returns whether the output of `pass` gets mipmaps, which the next of `passes` decides.
constexpr bool output_has_mipmaps(std::span<const Pass> passes, std::size_t pass) {
  return pass + 1 < passes.size() && passes[pass + 1].settings.mipmap_input;
}

/// `smooth` is the chain's choice for a pass that names no filter.
constexpr bool samples_linearly(const PassSettings& settings, bool smooth) {
  return settings.filter == Filter::Unspecified ? smooth : settings.filter == Filter::Linear;
}

/// Returns whether the sampler of `pass` blends two mip levels. RetroArch ties that to the
/// mipmap_input of the following pass.
constexpr bool blends_levels(std::span<const Pass> passes, std::size_t pass) {
  return output_has_mipmaps(passes, pass) && passes[pass].settings.filter != Filter::Nearest;
}

}  // namespace halation::reflect
