// Runs a compiled preset, frame after frame. docs/embedding.md gives each backend's contract.
#pragma once

#include "halation/context.hpp"
#include "halation/plan.hpp"

namespace halation {

struct ChainOptions {
  bool smooth = false;      ///< The filter for passes that name none, and for the last blit.
  bool no_mipmaps = false;  ///< Ignore `mipmap_input`.
  /// Keep every pass's picture and time it, at a cost in memory. See Frame::show_pass.
  bool inspect_passes = false;
  /// The bytes that the chain's own images may take on the device; 0 for 3 GiB. A frame that needs
  /// more is refused with the error `limit`.
  std::uint64_t memory_budget = 0;
};

/// Handles are untyped, so that this header needs none of Vulkan's.
struct VulkanDevice {
  void (*get_instance_proc_addr)() = nullptr;  ///< vkGetInstanceProcAddr, cast.
  void* instance = nullptr;
  void* physical_device = nullptr;
  void* device = nullptr;
  /// When a frame is drawn, the one this many draws before it must have finished on the GPU.
  std::uint32_t frames_in_flight = 3;
  /// The VkFormat that outputs will have. With 0, or another, the first frame builds a pipeline.
  std::uint32_t output_format = 0;
};

struct VulkanImage {
  std::uint64_t image = 0;   ///< VkImage.
  std::uint32_t format = 0;  ///< VkFormat.
  std::uint64_t view = 0;    ///< A VkImageView to use instead of a plain one of `image`; or 0.
};

struct VulkanTargets {
  void* command_buffer = nullptr;  ///< Recording, outside any render pass.
  VulkanImage input{};             ///< In SHADER_READ_ONLY_OPTIMAL, and left so.
  VulkanImage output{};            ///< In COLOR_ATTACHMENT_OPTIMAL, and left so.
};

/// The context must be current for every call that creates, prepares, draws or destroys.
struct GlDevice {
  std::function<void*(const char* name)> get_proc_address{};
};

struct GlTargets {
  std::uint32_t input_texture = 0;
  std::uint32_t output_framebuffer = 0;  ///< 0 is the window.
  std::uint32_t output_texture = 0;      ///< If not 0, it is drawn to instead.
};

/// The highest GLSL, up to 450, that the current context takes. For a `preset` from a pack, the
/// highest that the pack holds too.
HALATION_CXX_API Result<AnyTarget> gl_target(const GlDevice& device,
                                             const Preset* preset = nullptr);

/// The colour space that the preset's last pass writes when the output is HDR.
HALATION_CXX_API ColorSpace color_space_of(const Preset& preset);

/// A compiled preset of any target as chains take it. Several chains may hold the same one.
template <class Target>
std::shared_ptr<const CompiledPreset<AnyTarget>> share(CompiledPreset<Target> compiled) {
  const AnyTarget target = compiled.target;
  return std::make_shared<const CompiledPreset<AnyTarget>>(
      detail::convert(std::move(compiled), target));
}

/// Parameters and the active pass count may be set from any thread; all else is for one at a time.
class HALATION_CXX_API Chain {
 public:
  using Compiled = std::shared_ptr<const CompiledPreset<AnyTarget>>;

  /// For SPIR-V. Pipelines build in the background.
  static Result<Chain> create(const Context& context, Compiled compiled, const VulkanDevice& device,
                              const ChainOptions& options = {});
  /// For a GLSL that the context takes.
  static Result<Chain> create(const Context& context, Compiled compiled, const GlDevice& device,
                              const ChainOptions& options = {});
  /// For a host that carries out the plan itself, on any target.
  static Result<Chain> create(const Context& context, Compiled compiled, const DeviceTraits& device,
                              const ChainOptions& options = {});

  Chain(Chain&& other) noexcept;
  Chain& operator=(Chain&& other) noexcept;
  /// On Vulkan, only after the GPU has finished the chain's frames.
  ~Chain();

  /// Does a little of the driver's work. Call it once a frame while another chain draws, until
  /// `is_ready`. Without it, the first frame waits. An error is final.
  Result<> prepare();
  /// Does all of that work now.
  Result<> prepare_all();
  bool is_ready() const;

  /// A chain that was ready still works after a failed draw, but may have lost its history and
  /// feedback.
  Result<> draw(const Frame& frame, const VulkanTargets& targets);
  Result<> draw(const Frame& frame, const GlTargets& targets);
  /// Moves on by one frame, so every plan must be carried out. Valid until the next call.
  Result<const FramePlan*> plan(const Frame& frame);

  /// Takes over history, feedback and the active pass count from a chain of the same passes on the
  /// same device, as after baking. Only the counts of passes and textures are checked. Parameter
  /// values stay behind, and `other` starts afresh; on Vulkan, free either only when the frames of
  /// both have finished. A host that carries out plans keeps its Target images.
  Result<> continue_from(Chain& other);

  Result<> set_parameter(std::string_view name, float value);
  Result<float> parameter(std::string_view name) const;
  /// Runs only the first `count` passes; with 0, the input is shown as it is.
  void set_active_passes(std::uint32_t count);
  std::uint32_t active_passes() const;

  /// Each pass's GPU time in the last frame, in milliseconds; empty if the driver cannot tell.
  /// Needs ChainOptions::inspect_passes, and that frame must have finished.
  std::vector<double> pass_times();

  const CompiledPreset<AnyTarget>& compiled() const;

 private:
  struct State;
  explicit Chain(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace halation
