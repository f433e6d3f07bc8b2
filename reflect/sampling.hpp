#pragma once

#include "halation/bindings.hpp"

namespace halation {

/// Returns the pass whose filter and wrap mode apply when the pass `reader` samples `source`. A
/// preset's texture has settings of its own instead.
constexpr std::uint32_t sampling_pass(TextureSource source, std::uint32_t reader) {
  switch (source.kind) {
    case TextureSource::Kind::Source: return reader;
    case TextureSource::Kind::PassOutput: return source.index + 1;
    case TextureSource::Kind::PassFeedback: return source.index;
    default: return 0;
  }
}

}  // namespace halation
