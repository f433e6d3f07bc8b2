#pragma once

namespace halation::os {

/// Loads a shared library, which then stays loaded, and returns its function `name`. Returns null
/// if either is missing.
void* find_function(const char* library, const char* name);

}  // namespace halation::os
