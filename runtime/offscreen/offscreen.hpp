#pragma once

#include "runtime/device/headless.hpp"
#include "runtime/offscreen/device_thread.hpp"
#include "runtime/player/own_device.hpp"

namespace halation::runtime {

class Screen;

/// The device of a player that draws from the host's memory into the host's memory.
class Offscreen final : public OwnDevice {
 public:
  static Result<std::unique_ptr<Offscreen>> open(const OffscreenDevice& device);
  ~Offscreen() override;

  void run(const std::function<void()>& body) override;

  // Call these from within `run`.
  void wait_for_gpu() override { gpu_->wait(); }
  NewBackend create_backend() const { return gpu_->create_backend(); }
  /// It allocates nothing while the sizes stay the same.
  Result<> draw(Screen& screen, Frame frame, const PixelTargets& targets);

 private:
  static Result<std::unique_ptr<Offscreen>> open(headless::Api api, bool delays_frame);
  Result<> upload(Size size, const PixelTargets& targets);
  Result<> download(const PixelTargets& targets);

  std::unique_ptr<DeviceThread> thread_;  // Only OpenGL has one.
  std::unique_ptr<headless::Gpu> gpu_;
  bool delays_frame_ = false;
  Image input_;
  Size output_size_;
  std::optional<headless::Readback> last_frame_;
};

}  // namespace halation::runtime
