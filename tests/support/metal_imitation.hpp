// What the tests can ask of the imitation of Metal in tests/metal.
#pragma once

#include <cstddef>

#include "core/os/find_function.hpp"

namespace halation::test {

/// Returns null unless the imitation is on the library path.
template <class Signature>
Signature* imitation_function(const char* name) {
  return reinterpret_cast<Signature*>(os::find_function("libmetal_imitation.so", name));
}

/// Returns 0 without the imitation.
inline std::size_t live_metal_objects() {
  static const auto kCount = imitation_function<std::size_t()>("imitation_live_objects");
  return kCount != nullptr ? kCount() : 0;
}

}  // namespace halation::test
