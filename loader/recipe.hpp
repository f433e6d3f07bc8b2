#pragma once

#include <cstdint>

namespace halation::loader {

/// The version of the cache's contents, which is part of the key of every cache entry that the
/// loader makes. Raise it whenever the same inputs would give other bytes: after a change to the
/// preprocessor, a rewrite, an emitter, a manifest or cache_entries.cpp. A golden test fails until
/// that is done; see docs/contributing.md.
///
/// Nothing else about the build is in a key, since a program is valid whichever correct compiler
/// made it. That is what lets a cache move between machines.
inline constexpr std::uint32_t kRecipe = 6;

}  // namespace halation::loader
