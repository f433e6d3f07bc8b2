#pragma once

#include "runtime/d3d12/device.hpp"

namespace halation::runtime::d3d12 {

/// Measures the GPU time of each pass.
class Timers {
 public:
  /// Only the first call with any passes counts. With a driver that has no timers, nothing is
  /// measured.
  void create(const Device& device, std::uint32_t passes);

  /// These surround each draw. They ignore a program that is not timed.
  void begin_pass(ID3D12GraphicsCommandList& commands, std::uint32_t program) const;
  void end_pass(ID3D12GraphicsCommandList& commands, std::uint32_t program);

  /// Returns the times of the last frame, which must have finished, in milliseconds.
  std::vector<double> read() const;
  /// Returns the latest time of one pass, whose frame must have finished.
  std::optional<Milliseconds> time_of(std::uint32_t pass) const;

 private:
  ComPtr<ID3D12QueryHeap> stamps_;
  ComPtr<ID3D12Resource> results_;
  UINT64 frequency_ = 0;
  std::uint32_t passes_ = 0;
  std::uint32_t timed_passes_ = 0;
};

}  // namespace halation::runtime::d3d12
