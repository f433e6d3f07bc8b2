// Runs a compiled preset, frame after frame. docs/backends.md gives each backend's contract.
#pragma once

#include "halation/context.hpp"
#include "halation/plan.hpp"

namespace halation {

/// Says what a chain writes to the output's alpha channel. Many shaders leave any value there.
enum class OutputAlpha {
  Opaque,         ///< Every pixel that is drawn or cleared gets an alpha of 1.
  Shader,         ///< The last pass's alpha. Cleared pixels are transparent.
  ShaderOnBlack,  ///< The last pass's alpha. Cleared pixels are opaque.
};

struct ChainOptions {
  bool smooth = false;  ///< Filter linearly in passes that name no filter, and in the final blit.
  bool no_mipmaps = false;  ///< Ignore `mipmap_input`.
  /// Keep every pass's output and measure its GPU time. This costs memory. See Frame::show_pass.
  bool inspect_passes = false;
  /// Limits the bytes that the chain's own images may take on the device. 0 means 3 GiB. A frame
  /// that needs more fails with the error `limit`.
  std::uint64_t memory_budget = 0;
  /// Leave out the passes that nobody reads, that only copy, or that would draw what they drew
  /// before, and the textures that only such passes sample. The picture stays the same.
  bool skip_passes = false;
  /// Compile the current values and sizes into the programs, and do so again when they have
  /// changed. Parameters can still be set at any time. This implies `skip_passes`.
  bool auto_bake = false;
  /// With `auto_bake`, a frame goes on with a parameter's old value until the programs for its new
  /// one are built, rather than wait for them.
  bool never_wait = false;
  OutputAlpha output_alpha = OutputAlpha::Opaque;
  /// Write the last pass's colours as they are, even if the frame has another colour space.
  bool no_color_conversion = false;
};

/// The handles are untyped, so that this header does not need Vulkan's.
struct VulkanDevice {
  void (*get_instance_proc_addr)() = nullptr;  ///< vkGetInstanceProcAddr, cast to this type.
  void* instance = nullptr;
  void* physical_device = nullptr;
  void* device = nullptr;
  /// When a frame is drawn, the one this many draws before it must have finished on the GPU.
  std::uint32_t frames_in_flight = 3;
  /// Gives the VkFormat that outputs will have. If it is 0 or turns out wrong, the first frame has
  /// to build a pipeline.
  std::uint32_t output_format = 0;
};

struct VulkanImage {
  std::uint64_t image = 0;   ///< VkImage.
  std::uint32_t format = 0;  ///< VkFormat.
  std::uint64_t view = 0;    ///< A VkImageView that replaces the default view; or 0.
};

struct VulkanTargets {
  void* command_buffer = nullptr;  ///< Must be recording, outside any render pass.
  VulkanImage input{};             ///< Must be in SHADER_READ_ONLY_OPTIMAL, and is left so.
  VulkanImage output{};            ///< Must be in COLOR_ATTACHMENT_OPTIMAL, and is left so.
};

/// The GL context must be current for every call that creates, prepares, draws or destroys a chain.
struct GlDevice {
  std::function<void*(const char* name)> get_proc_address{};
};

struct GlTargets {
  std::uint32_t input_texture = 0;
  std::uint32_t output_framebuffer = 0;  ///< 0 is the window.
  std::uint32_t output_texture = 0;      ///< If not 0, it is drawn to instead of the framebuffer.
  /// The whole input is stretched to the frame's size. Otherwise another size is an error.
  bool stretches_input = false;
};

/// The objects are untyped, so that this header does not need Direct3D's.
struct D3D11Device {
  void* device = nullptr;  ///< An ID3D11Device of feature level 10.0 or higher.
  /// A frame leaves the context's state as it has set it, rather than put yours back.
  bool no_state_restore = false;
};

struct D3D11Targets {
  void* context = nullptr;  ///< An ID3D11DeviceContext; or null for the immediate one.
  void* input = nullptr;    ///< An ID3D11ShaderResourceView.
  void* output = nullptr;   ///< An ID3D11RenderTargetView.
};

struct D3D12Device {
  void* device = nullptr;  ///< An ID3D12Device.
  /// When a frame is drawn, the one this many draws before it must have finished on the GPU.
  std::uint32_t frames_in_flight = 3;
  /// Gives the DXGI_FORMAT that outputs will have. If it is 0 or turns out wrong, the first frame
  /// has to build a pipeline.
  std::uint32_t output_format = 0;
};

struct D3D12Targets {
  /// A direct ID3D12GraphicsCommandList that is recording. A frame sets its own descriptor heaps.
  void* command_list = nullptr;
  void* input = nullptr;   ///< An ID3D12Resource in PIXEL_SHADER_RESOURCE, and left so.
  void* output = nullptr;  ///< An ID3D12Resource in RENDER_TARGET, and left so.
  /// These give the DXGI_FORMAT of each view; or 0 for the resource's own.
  std::uint32_t input_format = 0;
  std::uint32_t output_format = 0;
  /// These optional CPU descriptors replace the default views. Their heaps must not be visible to
  /// shaders. With an output view and its format, `output` may be null.
  std::size_t input_view = 0;
  std::size_t output_view = 0;
};

/// The objects are untyped, so that this header does not need Metal's. In Objective-C, cast each
/// with
/// `(__bridge void*)`.
struct MetalDevice {
  void* device = nullptr;  ///< An id<MTLDevice>.
  /// Gives the MTLPixelFormat that outputs will have. If it is 0 or turns out wrong, the first
  /// frame has to build a pipeline.
  std::uint32_t output_format = 0;
};

struct MetalTargets {
  /// An id<MTLCommandBuffer> that retains its references, and has no open encoder.
  void* command_buffer = nullptr;
  void* input = nullptr;   ///< An id<MTLTexture> that shaders can read.
  void* output = nullptr;  ///< An id<MTLTexture> that is a render target.
};

/// These return the target to compile for on a Direct3D device. That is HLSL, whose bytecode the
/// chain compiles and caches. If `preset` is from a pack, they prefer the bytecode that it holds.
HALATION_CXX_API Result<AnyTarget> d3d11_target(const D3D11Device& device,
                                                const Preset* preset = nullptr);
HALATION_CXX_API Result<AnyTarget> d3d12_target(const D3D12Device& device,
                                                const Preset* preset = nullptr);

/// Returns every GLSL version that the current GL context accepts, highest first. Pass these as
/// CompileOptions::alternative_targets, so that a cache made for a lower version is used.
HALATION_CXX_API Result<std::vector<AnyTarget>> gl_runnable_targets(const GlDevice& device);

/// Returns the highest GLSL version, up to 450, that the current GL context accepts. If `preset` is
/// from a pack, it prefers the highest accepted version that the pack holds.
HALATION_CXX_API Result<AnyTarget> gl_target(const GlDevice& device,
                                             const Preset* preset = nullptr);

/// Returns the colour space that the preset's last pass writes when the output is HDR.
HALATION_CXX_API ColorSpace color_space_of(const Preset& preset);

/// Converts a compiled preset to the form that Chain::create takes. Several chains may share it.
template <class Target>
std::shared_ptr<const CompiledPreset<AnyTarget>> share(CompiledPreset<Target> compiled) {
  const AnyTarget target = compiled.target;
  return std::make_shared<const CompiledPreset<AnyTarget>>(
      detail::convert(std::move(compiled), target));
}

namespace runtime {
class Backend;
class ChainState;
class HostTargets;
}  // namespace runtime

/// Runs a compiled preset. Parameters, the menu's state and the active pass count may be set from
/// any thread. Make all other calls from one thread at a time.
class HALATION_CXX_API Chain {
 public:
  using Compiled = std::shared_ptr<const CompiledPreset<AnyTarget>>;

  /// Creates a chain that draws with Vulkan, from a preset compiled to SPIR-V. Its pipelines are
  /// built in the background.
  static Result<Chain> create(const Context& context, Compiled compiled, const VulkanDevice& device,
                              const ChainOptions& options = {});
  /// Creates a chain that draws with OpenGL, from a preset compiled to a GLSL version that the
  /// current GL context accepts.
  static Result<Chain> create(const Context& context, Compiled compiled, const GlDevice& device,
                              const ChainOptions& options = {});
  /// These create a chain that draws with Direct3D, from a preset compiled to HLSL or to bytecode.
  /// Its programs are built in the background.
  static Result<Chain> create(const Context& context, Compiled compiled, const D3D11Device& device,
                              const ChainOptions& options = {});
  static Result<Chain> create(const Context& context, Compiled compiled, const D3D12Device& device,
                              const ChainOptions& options = {});
  /// Creates a chain that draws with Metal, from a preset compiled to MSL 2.3 or lower. Its
  /// pipelines are built in the background.
  static Result<Chain> create(const Context& context, Compiled compiled, const MetalDevice& device,
                              const ChainOptions& options = {});
  /// Creates a chain for any target that draws nothing itself. The host executes each `plan`.
  static Result<Chain> create(const Context& context, Compiled compiled, const DeviceTraits& device,
                              const ChainOptions& options = {});

  Chain(Chain&& other) noexcept;
  Chain& operator=(Chain&& other) noexcept;
  /// On Vulkan and Direct3D 12, destroy a chain only after the GPU has finished its frames.
  ~Chain();

  /// Lets go of a device that was lost, without deleting anything on it. The chain can then only be
  /// destroyed or assigned to. See docs/player.md.
  void abandon();

  /// Advances pipeline and texture creation by a small step. Call it once a frame while another
  /// chain draws, until `is_ready`; otherwise the first draw blocks to do this work. After an
  /// error, the chain cannot be used.
  Result<> prepare();
  /// Blocks until the chain is ready, and until any baking that has begun has ended.
  Result<> prepare_all();
  bool is_ready() const;

  /// These draw one frame. A chain that was ready still works after a failed draw, but may have
  /// lost its history and feedback.
  Result<> draw(const Frame& frame, const VulkanTargets& targets);
  Result<> draw(const Frame& frame, const GlTargets& targets);
  Result<> draw(const Frame& frame, const D3D11Targets& targets);
  Result<> draw(const Frame& frame, const D3D12Targets& targets);
  Result<> draw(const Frame& frame, const MetalTargets& targets);
  /// Advances the chain by one frame, and returns the steps that draw it. Execute every plan, since
  /// later ones rely on its images. The plan is valid until the next call.
  Result<const FramePlan*> plan(const Frame& frame);

  /// Takes over the history, the feedback and the active pass count of `other`, as is needed after
  /// baking. Both must run the same passes on the same device, though only the counts of passes and
  /// textures are checked. Parameter values are not moved, and `other` starts afresh. On Vulkan
  /// and Direct3D 12, destroy either chain only when the frames of both have finished. A host that
  /// executes plans keeps its Target images.
  Result<> continue_from(Chain& other);

  /// Sets a parameter's value for the frames that follow. Changing a baked parameter is an error.
  Result<> set_parameter(std::string_view name, float value);
  Result<float> parameter(std::string_view name) const;
  /// Tells a chain with `auto_bake` that the player may be about to change parameters. While this
  /// is set, drawing and preparing build the unbaked programs, and may wait for the driver.
  void set_menu_open(bool is_open);
  /// Returns whether the last frame was drawn with its values and sizes baked by `auto_bake`, in
  /// every pass that can be baked.
  bool is_fully_baked() const;
  /// Runs only the first `count` passes. With 0, the input is shown unchanged.
  void set_active_passes(std::uint32_t count);
  std::uint32_t active_passes() const;

  /// Returns each pass's GPU time in the last frame, in milliseconds, or an empty list if the
  /// driver has no timers. It needs ChainOptions::inspect_passes, and that frame must have
  /// finished.
  std::vector<double> pass_times();

  const CompiledPreset<AnyTarget>& compiled() const;

 private:
  friend class runtime::ChainState;

  explicit Chain(std::unique_ptr<runtime::ChainState> state);
  static Result<Chain> create_with(const Context& context, Compiled compiled,
                                   Result<std::unique_ptr<runtime::Backend>> backend,
                                   const ChainOptions& options);
  Result<> draw_to(const Frame& frame, const runtime::HostTargets& targets);

  std::unique_ptr<runtime::ChainState> state_;
};

}  // namespace halation
