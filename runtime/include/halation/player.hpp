// One object from a preset's path to pixels. docs/embedding.md starts with it.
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
  ChainOptions chain{};    ///< Its `auto_bake` is ignored, in favour of `no_baking`.
  bool no_baking = false;  ///< Run the programs as they were compiled.
  bool no_reload = false;  ///< Do not load a preset again when its files change.
};

struct PlayerStatus {
  std::string path{};  ///< The path of the preset that is shown, or empty for the plain picture.
  bool is_loading = false;
  float progress = 0;  ///< While it is loading, this goes from 0 to 1.
  /// Says why the preset that was last asked for is not shown as its files now stand.
  std::optional<Diagnostic> error{};
  /// It grows whenever another preset is shown, or `error` changes. Build your menu again then.
  std::uint64_t revision = 0;
};

/// Loads presets in the background and draws with the last good one, or else draws the plain
/// picture.
class HALATION_CXX_API Player {
 public:
  explicit Player(const Context& context, const PlayerOptions& options = {});
  Player(Player&& other) noexcept;
  Player& operator=(Player&& other) noexcept;
  /// Does what `detach` does, and waits for the loads that it cancels.
  ~Player();

  // Call the functions from here to `plan` from one thread at a time. On OpenGL the context must be
  // current, except for `abandon`.

  /// These give the player a device, which it must not have yet. Presets are compiled once it has
  /// had one. A preset that was shown on an earlier device comes back with its values.
  Result<> attach(const VulkanDevice& device);
  Result<> attach(const GlDevice& device);
  Result<> attach(const D3D11Device& device);
  Result<> attach(const D3D12Device& device);
  /// The host executes each `plan`, with code for `target`.
  Result<> attach(const DeviceTraits& device, AnyTarget target);
  /// Frees all that it has on the device. On Vulkan and Direct3D 12, the GPU must have finished its
  /// frames.
  void detach();
  /// Lets go of a device that was lost, without deleting anything on it.
  void abandon();

  /// Moves loading on by a small step. Drawing does that too, so call it only while you draw no
  /// frames.
  Result<> update();
  /// Blocks until nothing is loading, and returns the status's error, if there is one.
  Result<> wait();

  /// These draw one frame. If the preset cannot, they draw without it and put the cause in the
  /// status. So they fail only for a wrong frame, wrong targets or a failing device.
  Result<> draw(const Frame& frame, const VulkanTargets& targets);
  Result<> draw(const Frame& frame, const GlTargets& targets);
  Result<> draw(const Frame& frame, const D3D11Targets& targets);
  Result<> draw(const Frame& frame, const D3D12Targets& targets);
  /// The plan is valid until the next call to a function of this group.
  Result<const FramePlan*> plan(const Frame& frame);

  // The rest may be called from any thread at any time, and never wait for a load or a frame.

  /// Starts to load a preset, a shader or a pack, in place of any load that is under way.
  void load(const std::string& path, const OpenOptions& options = {});
  /// Does the same for a preset that you have opened or edited. It is not reloaded on edit.
  void load(Preset preset);
  /// Stops a load, and stays with what is shown.
  void cancel();
  /// Goes back to the plain picture.
  void unload();
  PlayerStatus status() const;

  /// Sets a value for drawing and saving. While another preset loads, it is set in that one too,
  /// and an unknown name is only a warning. A value outlasts reloads until it is saved into the
  /// preset's own file, but it does not outlast a `load`.
  Result<> set_parameter(std::string_view name, float value);
  Result<float> parameter(std::string_view name) const;
  /// Goes back to the values that the shown preset came with. If its file holds only a #reference
  /// and values, as a saved one does, those are the values of the preset that it refers to.
  void reset_parameters();
  /// See Chain::set_menu_open.
  void set_menu_open(bool is_open);

  /// Returns the shown preset's menu, with the current values.
  std::vector<MenuEntry> menu() const;
  /// Returns the shown preset, with the current values. It fails if none is shown.
  Result<Preset> preset() const;
  /// These save the shown preset with its current values, as the Context's functions do. During a
  /// `load` they save the preset that is loading, unless `path` is the shown one's file. They
  /// refuse to write over the file of a preset that has failed to load.
  Result<SaveForm> save(const std::string& path, SaveForm form = SaveForm::Simple) const;
  Result<std::string> save_text(const std::string& path = {},
                                SaveForm form = SaveForm::Simple) const;

 private:
  struct State;

  Result<> attach_with(Result<std::unique_ptr<runtime::Backend>> backend);
  Result<> draw_to(const Frame& frame, const runtime::HostTargets& targets);

  std::unique_ptr<State> state_;
};

/// What a list of presets shows of one.
struct PresetSummary {
  std::string path{};
  std::string name{};  ///< Its path below the folder, without the extension.
  std::uint32_t pass_count = 0;
  /// What it writes to an HDR output. Sdr means that it is not made for HDR.
  ColorSpace color_space = ColorSpace::Sdr;
  bool uses_subframes = false;        ///< A shader's text reads `CurrentSubFrame`.
  std::optional<Diagnostic> error{};  ///< Says why it does not open. Only its names are then set.
};

/// Returns the presets below a folder, sorted by path. It reads their files and compiles nothing.
HALATION_CXX_API Result<std::vector<PresetSummary>> list_presets(const Context& context,
                                                                 const std::string& folder,
                                                                 const OpenOptions& options = {});

}  // namespace halation
