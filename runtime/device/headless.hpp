// A host without a window: one device, one input image and one output image. An offscreen player,
// `render`, the tests and the benchmarks draw through it.
#pragma once

#include "core/errors.hpp"
#include "core/names.hpp"
#include "halation/player.hpp"
#include "runtime/device/backend.hpp"

namespace halation::headless {

enum class Api { Vulkan, Gl, Gles, D3D11, D3D12, Metal };

inline constexpr Named<Api> kApis[] = {{Api::Vulkan, "vulkan"}, {Api::Gl, "gl"},
                                       {Api::Gles, "gles"},     {Api::D3D11, "d3d11"},
                                       {Api::D3D12, "d3d12"},   {Api::Metal, "metal"}};

struct GpuOptions {
  /// If set, Vulkan's validation layer (with synchronisation checks) or GL's debug output is turned
  /// on, and its messages are appended here until the device is destroyed.
  std::vector<std::string>* debug_messages = nullptr;
  bool bgra = false;  ///< Except on OpenGL, keep the input and the output as BGRA.
  /// Set this if VK_INSTANCE_LAYERS turns the validation layer on, since Wine refuses it by name.
  bool has_layer_already = false;
  void* vulkan_loader = nullptr;  ///< A `vkGetInstanceProcAddr` to use instead of the system's.
  /// On Direct3D 11, ask for feature level 10.0, and draw on a deferred context.
  bool is_oldest = false;
  std::uint32_t device = 0;  ///< Counts the API's devices, of which the first is the best.
};

/// The device's handles. Only those of the API in use are set.
struct Handles {
  VulkanDevice vulkan{};
  void* vulkan_queue = nullptr;
  GlDevice gl{};
  D3D11Device d3d11{};
  D3D12Device d3d12{};
  MetalDevice metal{};
  void* metal_queue = nullptr;
};

/// One frame's images. Only those of the API in use are set.
struct Targets {
  VulkanTargets vulkan{};
  GlTargets gl{};
  D3D11Targets d3d11{};
  D3D12Targets d3d12{};
  MetalTargets metal{};
};

/// The pixels of an output, top row first and without padding.
struct Pixels {
  Size size{};
  Format format = Format::R8G8B8A8_UNORM;
  std::vector<std::uint8_t> bytes{};
};

/// Returns pixels whose bytes are all `fill`.
Pixels filled(Size size, Format format, std::uint8_t fill = 0);

/// A copy of the output that is under way.
struct Readback {
  std::size_t slot = 0;
  Size size{};
  Format format = Format::R8G8B8A8_UNORM;
};

/// Reads mapped memory whose rows are `pitch` bytes apart.
using RowReader = std::function<void(const std::uint8_t* rows, std::size_t pitch)>;

/// While the sizes stay the same, uploading, submitting and reading rows allocate nothing.
class Gpu {
 public:
  static Result<std::unique_ptr<Gpu>> open(Api api, const GpuOptions& options = {});
  virtual ~Gpu() = default;

  Api api() const { return api_; }
  AnyTarget target() const { return targets_.front(); }
  const std::vector<AnyTarget>& runnable_targets() const { return targets_; }
  /// Returns the target to compile `preset` for, which for a pack is one that it holds.
  AnyTarget target_for(const Preset& preset) const;
  bool is_gl() const { return api_ == Api::Gl || api_ == Api::Gles; }
  const std::string& name() const { return name_; }
  const Handles& handles() const { return handles_; }

  Result<> set_input(const Image& image);
  /// Replaces the output image. Its format is R8G8B8A8_UNORM, or has four channels of 32 bits.
  Result<> reset_output(const Pixels& pixels);
  /// Calls `record` to draw one frame, and submits it without waiting.
  virtual Result<> submit(const std::function<Result<>(const Targets&)>& record) = 0;
  virtual void wait() = 0;
  /// Starts to copy the output, so that the next frame can be submitted before this one is read.
  /// Only the last two copies can be finished.
  Result<Readback> begin_read();
  /// These wait for a copy. The rows are in the device's own order of channels.
  virtual Result<> finish_read(const Readback& copy, const RowReader& read) = 0;
  Result<Pixels> finish_read(const Readback& copy);

  /// Makes the output an 8-bit image of this size, and sets every byte of it to `fill`.
  Result<> set_output(Size size, std::uint8_t fill = 0);
  Result<Pixels> read_pixels();
  /// Reads an 8-bit output.
  Result<Image> read_output();
  Result<> draw(Chain& chain, const Frame& frame);

  virtual runtime::NewBackend create_backend() const = 0;
  virtual runtime::HostTargets own_targets(const Targets& targets) const = 0;

  // These call the public overloads of the API in use. Draw only from within `submit`.
  virtual Result<Chain> create_chain(const Context& context, CompiledPreset<AnyTarget> compiled,
                                     const ChainOptions& options = {}) const = 0;
  virtual Result<> attach(Player& player, const Handles& handles) const = 0;
  virtual Result<> draw(Chain& chain, const Frame& frame, const Targets& targets) const = 0;
  virtual Result<> draw(Player& player, const Frame& frame, const Targets& targets) const = 0;

 protected:
  /// Two slots serve `begin_read`, and the third serves `read_pixels`.
  static constexpr std::size_t kReadSlots = 3;

  explicit Gpu(Api api, bool is_bgra = false) : api_(api), is_bgra_(is_bgra) {}
  /// Asks a backend on the opened device which targets it takes.
  Result<> find_targets();
  bool is_bgra(Format format) const { return is_bgra_ && format == Format::R8G8B8A8_UNORM; }

  /// The image is in the device's own order of channels.
  virtual Result<> upload_input(const Image& image) = 0;
  virtual Result<> make_output(const Pixels& pixels) = 0;
  virtual Result<> copy_output(const Readback& copy) = 0;

  Api api_;
  std::vector<AnyTarget> targets_;
  std::string name_;
  Handles handles_;
  std::vector<std::string>* debug_messages_ = nullptr;

 private:
  bool is_bgra_;
  Readback next_read_;
};

/// The base of one API's Gpu. The arguments point to that API's members of Handles and Targets, and
/// to its `create_backend`.
template <auto kDevice, auto kTargets, auto kCreateBackend>
class GpuOf : public Gpu {
 public:
  using Gpu::Gpu;

  runtime::NewBackend create_backend() const override { return kCreateBackend(handles_.*kDevice); }
  runtime::HostTargets own_targets(const Targets& targets) const override {
    return targets.*kTargets;
  }

  Result<Chain> create_chain(const Context& context, CompiledPreset<AnyTarget> compiled,
                             const ChainOptions& options) const override {
    return Chain::create(context, share(std::move(compiled)), handles_.*kDevice, options);
  }
  Result<> attach(Player& player, const Handles& handles) const override {
    return player.attach(handles.*kDevice);
  }
  Result<> draw(Chain& chain, const Frame& frame, const Targets& targets) const override {
    return chain.draw(frame, targets.*kTargets);
  }
  Result<> draw(Player& player, const Frame& frame, const Targets& targets) const override {
    return player.draw(frame, targets.*kTargets);
  }
};

/// Waits for the GPU when destroyed. Declare it after a chain, so that the chain outlives its
/// frames.
class WaitOnExit {
 public:
  explicit WaitOnExit(Gpu& gpu) : gpu_(gpu) {}
  ~WaitOnExit() { gpu_.wait(); }

 private:
  Gpu& gpu_;
};

inline Diagnostic no_such_device(std::uint32_t index) {
  return error(Code::GpuError, "the backend has no device {}", index);
}

/// Returns the size of one row without padding.
std::size_t row_bytes(Size size, Format format);

/// Returns the names in kApis as a list in words.
std::string api_names();

/// Returns the first Gpu that `open` gives, in the order of kApis, or else every API's cause.
template <class Open>
auto first_that_works(Open open) -> decltype(open(Api{})) {
  std::string causes;
  for (const auto& [api, name] : kApis) {
    auto opened = open(api);
    if (opened) return opened;
    if (opened.error().code != Code::Unsupported)
      causes += fmt::format("; {}: {}", name, opened.error().message);
  }
  return error(Code::GpuError, "no backend works{}", causes);
}

/// Returns `image` shifted right by `pixels`, wrapping round at the edge.
Image scrolled(Image image, std::uint64_t pixels);

Result<std::unique_ptr<Gpu>> open_vulkan(const GpuOptions& options);
Result<std::unique_ptr<Gpu>> open_gl(Api api, const GpuOptions& options);
Result<std::unique_ptr<Gpu>> open_d3d11(const GpuOptions& options);
Result<std::unique_ptr<Gpu>> open_d3d12(const GpuOptions& options);
Result<std::unique_ptr<Gpu>> open_metal(const GpuOptions& options);

}  // namespace halation::headless
