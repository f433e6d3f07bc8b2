#pragma once

namespace halation::os {

/// Loads a shared library, which then stays loaded, and returns its function `name`. Returns null
/// if either is missing. Only the windowless devices link this.
void* find_function(const char* library, const char* name);

}  // namespace halation::os
