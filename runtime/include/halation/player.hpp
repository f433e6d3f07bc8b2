// A Player loads a preset from a path, and draws with it. docs/player.md is the guide.
//
//   halation::Player player(context);
//   player.attach(device);
//   player.load("crt.slangp");
//   player.draw(frame, targets);  // Call this once a frame.
#pragma once

#include "halation/chain.hpp"
#include "halation/menu.hpp"

namespace halation {

struct PlayerOptions {
  ChainOptions chain{};    ///< `auto_bake` is ignored; use `no_baking`.
  bool no_baking = false;  ///< Do not bake automatically.
  bool no_reload = false;  ///< Do not reload a preset when its files change.
  /// For a host that draws no frames while its menu is open. It is called when `update` has work to
  /// do, on any thread, and also from within the player's functions. It should only wake your event
  /// loop. It must not call the player, take a lock that you hold around such calls, or throw.
  std::function<void()> wake{};
};

/// A device that the player opens and owns. It has no window.
struct OffscreenDevice {
  /// The name of a graphics API, as the command's `--backend` takes it. If it is empty, the first
  /// API that works is used.
  std::string backend{};
  /// Each draw returns the frame before it, so that the GPU works while the host does.
  bool delays_frame = false;
};

/// The first four are whole numbers in the machine's byte order, named from the highest bits down,
/// as in libretro and SDL.
enum class PixelFormat {
  Xrgb8888,
  Rgb565,
  Xrgb1555,  ///< libretro calls it 0RGB1555.
  Rgba8888,
  Rgba32,  ///< Four bytes, with red first.
};

/// The host's memory for one frame. A pitch is the bytes from one row to the next, or 0 for rows
/// without padding.
struct PixelTargets {
  const void* input = nullptr;  ///< Null stands for the input of the frame before.
  std::size_t input_pitch = 0;
  PixelFormat input_format = PixelFormat::Xrgb8888;
  void* output = nullptr;  ///< Every pixel is written. Those outside the viewport are black.
  std::size_t output_pitch = 0;
  PixelFormat output_format = PixelFormat::Xrgb8888;
};

struct PlayerStatus {
  std::string path{};  ///< The shown preset's path, or empty if no preset is shown.
  bool is_loading = false;
  float progress = 0;  ///< Goes from 0 to 1 during a load.
  /// The error from the latest load, reload or draw of a preset.
  std::optional<Diagnostic> error{};
  /// Increases whenever another preset is shown or `error` changes. Build your menu again then.
  std::uint64_t revision = 0;
  /// The preset that a saved one refers to, and whose values a reset restores. It is `path`, unless
  /// that file holds only a #reference and parameter values.
  std::string base{};
};

/// Loads presets in the background, and draws with the last preset that worked. While the player
/// has no such preset, it draws the game's picture unshaded.
class HALATION_CXX_API Player {
 public:
  explicit Player(const Context& context, const PlayerOptions& options = {});
  Player(Player&& other) noexcept;
  Player& operator=(Player&& other) noexcept;
  /// Detaches the device as `detach` does, cancels any loads, and waits for them to stop.
  ~Player();

  // Call the functions from here to `plan` from one thread at a time. On OpenGL the context must be
  // current, except for `abandon`.

  /// These attach a device to a player that has none. Compiling starts once the first device is
  /// attached. A preset that was shown on an earlier device is restored with its parameter values.
  Result<> attach(const VulkanDevice& device);
  Result<> attach(const GlDevice& device);
  Result<> attach(const D3D11Device& device);
  Result<> attach(const D3D12Device& device);
  Result<> attach(const MetalDevice& device);
  /// Opens a device of the player's own, for a host that has only pixels. The host's GL context,
  /// if it has one, is never touched, and need not be current for any call.
  Result<> attach(const OffscreenDevice& device);
  /// Attaches a custom host, which executes each `plan`. The plans' code is compiled for `target`.
  Result<> attach(const DeviceTraits& device, AnyTarget target);
  /// Frees the player's GPU objects, and detaches its device. On Vulkan and Direct3D 12, the GPU
  /// must have finished the player's frames.
  void detach();
  /// Detaches a lost device without deleting any GPU object.
  void abandon();

  /// Advances loading by a small step. Each draw does this too, so call `update` only while you are
  /// not drawing frames.
  Result<> update();
  /// Blocks until no load is in progress, and returns PlayerStatus::error, if there is one.
  Result<> wait();

  /// These draw one frame. If the preset fails to draw, the frame is drawn without it, and
  /// PlayerStatus::error has the cause. These functions therefore fail only for an invalid `frame`
  /// or `targets`, or a failing device.
  Result<> draw(const Frame& frame, const VulkanTargets& targets);
  Result<> draw(const Frame& frame, const GlTargets& targets);
  Result<> draw(const Frame& frame, const D3D11Targets& targets);
  Result<> draw(const Frame& frame, const D3D12Targets& targets);
  Result<> draw(const Frame& frame, const MetalTargets& targets);
  Result<> draw(const Frame& frame, const PixelTargets& targets);
  /// Returns a custom host's plan for one frame. The plan is valid until the next call to any
  /// function from `attach` to `plan`.
  Result<const FramePlan*> plan(const Frame& frame);

  // The remaining functions may be called from any thread at any time, and never wait for a load or
  // a frame.

  /// Starts loading a preset, a single shader or a pack, and replaces any load in progress.
  void load(const std::string& path, const OpenOptions& options = {});
  /// Starts loading a preset that you have opened or edited. This preset is not reloaded when its
  /// files change.
  void load(Preset preset);
  /// Cancels the load in progress, and keeps the preset that is shown.
  void cancel();
  /// Unloads the preset, so that the player draws the game's picture unshaded.
  void unload();
  PlayerStatus status() const;
  /// Returns how many milliseconds the GPU took for a recent frame. Timing begins with the first
  /// call, and the first result comes a few frames later. A custom host gets none, nor does a
  /// driver without timers.
  std::optional<double> gpu_time() const;

  /// Copies the viewport of the next frame, and saves it as a PNG unless `path` is empty. `done` is
  /// then called once, on another thread. Without `done`, a failure goes to the context's log. On
  /// Vulkan and Direct3D 12 the copy ends `frames_in_flight` draws later, or on detaching.
  void screenshot(const std::string& path, std::function<void(const Result<Image>&)> done = {});

  /// Sets a parameter's value for drawing and saving. During a load, the value also applies to the
  /// loading preset, and an unknown name is only a warning. The value survives reloads until it is
  /// saved into the preset's own file. It does not survive the next `load`.
  Result<> set_parameter(std::string_view name, float value);
  Result<float> parameter(std::string_view name) const;
  /// Resets the parameters to the shown preset's own values. If the preset's file holds only a
  /// #reference and parameter values, as a saved preset does, the values of the referenced preset
  /// are used instead.
  void reset_parameters();
  /// See Chain::set_menu_open.
  void set_menu_open(bool is_open);

  /// Returns the shown preset's menu, with the current values.
  std::vector<MenuEntry> menu() const;
  /// Returns the shown preset, with the current values. It fails if no preset is shown.
  Result<Preset> preset() const;
  /// These save the shown preset with its current values, as the Context's functions do. During a
  /// `load` they save the loading preset instead, unless `path` is the shown preset's file. They
  /// refuse to overwrite the file of a preset that failed to load.
  Result<SaveForm> save(const std::string& path, SaveForm form = SaveForm::Simple) const;
  Result<std::string> save_text(const std::string& path = {},
                                SaveForm form = SaveForm::Simple) const;

 private:
  struct State;

  Result<> attach_with(Result<std::unique_ptr<runtime::Backend>> backend);
  Result<> draw_to(const Frame& frame, const runtime::HostTargets& targets);

  std::unique_ptr<State> state_;
};

/// A preset, as a list of presets shows it.
struct PresetSummary {
  std::string path{};
  std::string name{};  ///< The path relative to the listed folder, without extensions.
  std::uint32_t pass_count = 0;
  /// The colour space that the preset writes to an HDR output. Sdr means that it does not support
  /// HDR.
  ColorSpace color_space = ColorSpace::Sdr;
  bool uses_subframes = false;  ///< A shader's text reads `CurrentSubFrame`.
  std::optional<Diagnostic>
      error{};  ///< If the preset fails to open, the reason. Only `path` and `name` are then set.
};

/// Returns the presets below a folder, with those in its packs, sorted by path. `folder` may also
/// be a pack. It reads their files and compiles nothing.
HALATION_CXX_API Result<std::vector<PresetSummary>> list_presets(const Context& context,
                                                                 const std::string& folder,
                                                                 const OpenOptions& options = {});

}  // namespace halation
