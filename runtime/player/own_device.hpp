#pragma once

#include <functional>
#include <optional>

namespace halation::runtime {

/// A device that a player has opened itself. Through this interface, a program that never opens one
/// links none of their code.
class OwnDevice {
 public:
  virtual ~OwnDevice() = default;
  /// Calls `body` on the device's thread, and waits for it. `body` must not throw.
  virtual void run(const std::function<void()>& body) = 0;
  /// Call it from within `run`.
  virtual void wait_for_gpu() = 0;
};

/// Returns what `body` gives on the device's thread. It allocates nothing.
template <class Body>
auto result_on(OwnDevice& device, const Body& body) {
  std::optional<decltype(body())> result;
  const auto store = [&] { result.emplace(body()); };
  device.run(std::cref(store));
  return std::move(result).value();
}

}  // namespace halation::runtime
