// A headless GPU with its debug layer on, and the hosts that draw on it.
#pragma once

#include "runtime/device/headless.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {

using Color = std::array<int, 4>;

/// Who turns a preset into draws.
enum class Host {
  Vulkan,
  Gl,
  Gles,
  Plan,         ///< A host of the tests' own, on GL, that knows only the C ABI's plan.
  Hlsl,         ///< Vulkan, with the HLSL target's code compiled back to SPIR-V.
  SmallVulkan,  ///< Vulkan, with only what every device has.
  SmallGles,    ///< ES 3.0, likewise.
  D3D11,
  OldD3D11,  ///< Feature level 10.0 and a deferred context, with optimised bytecode.
  D3D12,
  DxbcD3D12,  ///< Direct3D 12, with optimised bytecode.
  Wgpu,       ///< The Rust crate. GL only holds the output between frames.
  Metal,
  SmallMetal,  ///< The imitation's second device, which cannot filter floats of 32 bits.
};

/// Returns every host that this run of the pixel suite covers.
std::vector<Host> hosts();

/// Returns the host that HALATION_TEST_BACKEND names, or else `usual`.
std::vector<Host> chosen_or(std::vector<Host> usual);

#define EVERY_HOST GENERATE(from_range(hosts()))
/// A test that uses this has the tag [backends], which the suites of Direct3D and Metal run too.
#define ANY_BACKEND(...) GENERATE(from_range(chosen_or({__VA_ARGS__})))

/// A different colour for each of `size`'s pixels: red is 10 + 20x, green 10 + 20y, and blue
/// `blue`.
Image gradient(Size size, int blue = 0);
Color pixel(const Image& image, std::uint32_t x, std::uint32_t y);
/// Within one step of 255 in each channel.
bool is_near(Color a, Color b);

class PlanHost;
class WgpuHost;

class TestStage : public Sandbox {
 public:
  explicit TestStage(Host host, bool bgra = false);
  /// Fails the test if the debug layer has said anything, or a Metal object has leaked.
  ~TestStage();

  /// Destroys the device, and opens another.
  void reopen_gpu();

  Chain make_chain(const std::vector<Shader>& passes, std::string_view keys = {},
                   const CompileOptions& options = {});
  /// Makes the chain that `draw` uses.
  void use(const std::vector<Shader>& passes, std::string_view keys = {});

  /// Submits one frame without waiting. The frame's sizes and count are filled in. With
  /// HALATION_TEST_AUTO_BAKE, the first frame after `use` is drawn with its values and sizes baked.
  /// If that variable is "optimized", the optimiser also rewrites every pass that it can.
  void draw(const Image& input, Frame frame = {});
  Image picture() { return must(gpu->read_output()); }
  /// The picture after one frame of a new chain.
  Image render(const std::vector<Shader>& passes, std::string_view keys, const Image& input,
               const Frame& frame = {});

  /// Returns the chain that `use` made, whichever host draws it.
  Chain& chain_in_use();

  Host host() const { return host_; }
  void set_output(Size size, std::uint8_t fill = 0);

  /// Drops what the debug layer has said with this word in it.
  void forgive(std::string_view word);

  /// New chains get these. Many tests read a value from alpha, so the shader's is kept.
  ChainOptions chain_options{.output_alpha = OutputAlpha::Shader};
  std::unique_ptr<headless::Gpu> gpu;
  std::optional<Chain> chain;

 private:
  void submit(const Image& input, const Frame& frame);
  bool is_fully_baked() const;
  void play_until_baked(const Image& input, Frame frame);

  Host host_;
  bool is_bgra_;
  std::vector<std::string> debug_messages_;
  std::unique_ptr<PlanHost> plan_host_;
  std::unique_ptr<WgpuHost> wgpu_host_;
  Size output_{};
  std::uint64_t frames_ = 0;
  bool must_bake_ = false;
};

}  // namespace halation::test
