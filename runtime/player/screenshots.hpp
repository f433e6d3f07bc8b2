#pragma once

#include <mutex>

#include "core/tasks/task.hpp"
#include "runtime/device/device.hpp"

namespace halation::runtime {

/// Passes a player's requests for screenshots to its device, and finishes each on another thread.
class Screenshots {
 public:
  using Done = std::function<void(const Result<Image>&)>;

  explicit Screenshots(const Context& context) : context_(context) {}
  /// Waits for the files that are being written. Every device must be gone by then.
  ~Screenshots();

  /// Any thread may call it. Player::screenshot describes the arguments.
  void request(const std::string& path, Done done);
  /// Call it before each frame.
  void hand_to(Device& device, const Frame& frame);

 private:
  using Request = std::function<void(Result<Image> picture, bool is_flipped)>;

  std::vector<Request> take_requests();

  Context context_;
  std::mutex mutex_;  // It guards the requests.
  std::vector<Request> requests_;
  std::vector<Task<>> tasks_;
};

}  // namespace halation::runtime
