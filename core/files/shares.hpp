// Windows logs in to any server that a path names, and so sends it the user's credentials. A path
// from a preset or a shader is therefore checked as text, before the system is asked about it.
#pragma once

#include <span>

#include "halation/result.hpp"

namespace halation {

/// Fails if `path` is on a network share that holds none of the paths in `trusted`. All must be
/// normalized, which on systems other than Windows leaves no path that names a share.
Result<> check_share(const std::string& path, std::span<const std::string> trusted);

}  // namespace halation
