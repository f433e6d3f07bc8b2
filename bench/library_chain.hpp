// Draws with any library that has librashader's C ABI, so that one host measures both sides.
#pragma once

#include <chrono>

#include "capi/librashader/abi.hpp"
#include "runtime/device/headless.hpp"

namespace halation::bench {

using Clock = std::chrono::steady_clock;

double milliseconds_since(Clock::time_point start);
double median(std::vector<double> values);

/// Opens `api`, which is "vulkan" or "gl".
Result<std::unique_ptr<headless::Gpu>> open_gpu(const std::string& api);
Result<Image> read_image(const std::string& path);

/// The library's chain is left to the end of the process.
class LibraryChain {
 public:
  static Result<LibraryChain> load(const std::string& library, const headless::Gpu& gpu,
                                   const std::string& preset);

  /// Of `frame`, it uses the sizes, the count and the time since the last one.
  Result<> draw(const Frame& frame, const headless::Targets& targets);
  Result<> multiply_parameter(const std::string& name, float factor);

 private:
  std::string library_;
  bool is_vulkan_ = false;
  libra::Chain* chain_ = nullptr;
  // Finding a function takes longer than recording a light frame.
  decltype(&libra_vk_filter_chain_frame) draw_vulkan_ = nullptr;
  decltype(&libra_gl_filter_chain_frame) draw_gl_ = nullptr;
};

}  // namespace halation::bench
