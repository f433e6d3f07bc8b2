#pragma once

#include "runtime/d3d11/device.hpp"

namespace halation::runtime::d3d11 {

/// Measures the GPU time of each pass.
class Timers {
 public:
  /// Only the first call with any passes counts. With a driver that has no timers, nothing is
  /// measured.
  void create(const Device& device, std::uint32_t passes);

  /// These surround each draw. They ignore a program that is not timed.
  void begin_pass(ID3D11DeviceContext& context, std::uint32_t program);
  void end_pass(ID3D11DeviceContext& context, std::uint32_t program);
  void end_frame(ID3D11DeviceContext& context);

  /// Returns the last frame's times in milliseconds. It uses the immediate context.
  std::vector<double> read(const Device& device) const;
  /// Likewise returns the first pass's time, but only if that takes no waiting.
  std::optional<Milliseconds> poll(const Device& device) const;

 private:
  std::optional<Milliseconds> time_of(const Device& device, std::size_t pass, bool waits) const;

  ComPtr<ID3D11Query> clock_;
  std::vector<ComPtr<ID3D11Query>> stamps_;
  std::uint32_t timed_passes_ = 0;
  bool is_running_ = false;
};

}  // namespace halation::runtime::d3d11
