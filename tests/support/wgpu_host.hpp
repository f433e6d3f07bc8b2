// Carries out plans with the Rust crate, through rust/test-host, which must be on the library path.
#pragma once

#include <memory>
#include <stdexcept>

#include "core/os/find_function.hpp"
#include "halation.h"
#include "tests/support/array_input.hpp"

namespace halation::test {

class WgpuHost {
 public:
  /// Returns whether wgpu takes a stage's code. If not, it prints why.
  static bool takes(const std::string& code) {
    return find<bool(const char*)>("wgpu_host_takes")(code.c_str());
  }

  /// Draws over `output`, and returns whether that worked.
  bool draw(const halation_plan& plan, Array input, std::uint32_t layer, Image& output) const {
    return find<bool(void*, const halation_plan&, const Pixels&, std::uint32_t, const Pixels&)>(
        "wgpu_host_draw")(renderer_.get(), plan, {input.pixels.data(), input.size, input.layers},
                          layer, {output.pixels.data(), output.size, 1});
  }

  halation_device_traits traits{};

 private:
  struct Pixels {
    std::uint8_t* bytes;
    Size size;
    std::uint32_t layers;
  };

  template <class Signature>
  static Signature* find(const char* name) {
    void* const function = os::find_function("libtest_host.so", name);
    if (function == nullptr)
      throw std::runtime_error("libtest_host.so is missing; use scripts/test-rust");
    return reinterpret_cast<Signature*>(function);
  }

  std::shared_ptr<void> renderer_{find<void*(halation_device_traits&)>("wgpu_host_create")(traits),
                                  find<void(void*)>("wgpu_host_free")};
};

}  // namespace halation::test
