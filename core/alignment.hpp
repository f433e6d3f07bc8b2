#pragma once

#include <type_traits>

namespace halation {

template <class Number>
constexpr Number round_up(Number offset, std::type_identity_t<Number> alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

}  // namespace halation
