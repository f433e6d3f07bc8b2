#pragma once

#include <span>

#include "core/errors.hpp"

namespace halation::runtime {

/// How much of a resource a program needs, and how much of it the device has.
struct DeviceLimit {
  std::uint64_t needed;
  const char* unit;
  const char* name;  ///< The limit's name, as the API spells it.
  std::uint64_t available;
};

/// Returns an error that names the first limit that is exceeded.
inline Result<> check_device_limits(std::span<const DeviceLimit> limits) {
  for (const DeviceLimit& limit : limits) {
    if (limit.needed <= limit.available) continue;
    return error(Code::Limit, "the shader needs {} {}, and the device's {} is {}", limit.needed,
                 limit.unit, limit.name, limit.available);
  }
  return {};
}

}  // namespace halation::runtime
