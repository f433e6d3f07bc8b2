// Turns each frame into a FramePlan. It adds to the layout what changes from frame to frame: which
// images are history and feedback, and the uniforms.
#pragma once

#include "runtime/chain_description.hpp"
#include "runtime/plan/color_conversion.hpp"
#include "runtime/plan/layout.hpp"
#include "runtime/plan/redraw_filter.hpp"
#include "runtime/plan/uniforms.hpp"

namespace halation::runtime {

using Passes = std::vector<CompiledPass<AnyTarget>>;

/// What the host has set on a chain, as one frame sees it.
struct Settings {
  explicit Settings(const CompiledPreset<AnyTarget>& compiled);

  std::vector<float> values;  ///< There is one for each parameter.
  std::uint32_t active_passes;
  bool is_menu_open = false;
};

class Planner {
 public:
  /// `compiled` must have its `images` decoded.
  Planner(Chain::Compiled compiled, DeviceTraits device, ChainOptions options);

  /// Plans one frame. It allocates nothing unless a size, a program or the active pass count has
  /// changed.
  Result<FramePlan*> plan(const Frame& frame, const Settings& settings);

  /// Makes later frames run `passes`, each of which must read no more than the preset's own does.
  /// The preset's passes still decide the formats, the history and the feedback, so these carry on.
  void use(const Passes& passes);

  /// Returns whether the frame needs its colours converted, and `use_converter` is yet to be
  /// called.
  bool lacks_converter(const Frame& frame, const Settings& settings) const;
  /// Likewise for a reduced input, which the copy program can only average roughly.
  bool lacks_box_filter(const Frame& frame) const;
  /// Makes `converter` the copy program of all later frames.
  Result<> use_converter(const CompiledPass<AnyTarget>& converter);

  /// Returns a first frame's plan for `passes`, to tell a backend what to build. Without a `frame`
  /// it returns one for each of several common sizes. A plan has no steps if nothing can be drawn.
  std::vector<FramePlan> sample_plans(const Passes& passes, const std::optional<Frame>& frame,
                                      const Settings& settings) const;

  /// Resets the history and the feedback. Call it after a plan that was not carried out in full.
  void forget_images();
  /// Call it after a frame that failed, whose input the next one may claim to repeat.
  void forget_input() { has_drawn_input_ = false; }
  void continue_from(Planner& other);

  const CompiledPreset<AnyTarget>& compiled() const { return *compiled_; }

  const DeviceTraits& device() const { return device_; }
  ChainDescription describe() const;

 private:
  // Where a draw's uniforms go. There is one for each pass, and then one for each draw of the
  // copy program: the blit, the history, and the copies of the input. Lowered steps share the last.
  struct DrawSlot {
    std::uint32_t program = 0;
    BindingMap bindings;
    UniformRange uniforms;
    UniformRange push_constants;
    ConverterValues values{};  // A draw of the copy program has these in place of the preset's.
  };

  // The first holds a layer, and the others are drawn to.
  using InputImages = std::array<PlannedImage, 1 + kMostInputDraws>;

  struct LayoutKey {
    FrameSizes sizes;
    Format input_format = Format::Unspecified;
    bool has_repeats = false;
    InputImages input_images{};
    std::optional<ColorSpace> converted_from{};

    bool operator==(const LayoutKey&) const = default;
  };

  // Programs are numbered as in Step::program.
  std::uint32_t copy_program() const {
    return static_cast<std::uint32_t>(compiled_->passes.size());
  }
  bool skips_passes() const {
    return (options_.skip_passes || options_.auto_bake || has_repeats_) && !options_.inspect_passes;
  }

  void add_slot(std::uint32_t program);
  void use_programs(Passes programs);
  Result<> plan_steps(const Frame& frame, const Settings& settings);
  Result<> update_layout(const LayoutKey& key);
  bool is_diverted_from_output(const LayoutKey& key) const;
  Result<> check_input_format(const LayoutKey& key) const;
  void add_textures(std::span<const PassLayout> layouts);
  Result<> check_memory(const LayoutKey& key, std::span<const PassLayout> layouts) const;
  PlannedImage history_image(Size input, Format input_format) const;
  InputImages input_images(const InputCopies& copies, Format input_format) const;
  void move_on(bool is_paused);
  void start_persistent_images(Size picture, bool is_paused);
  void plan_input(const InputCopies& copies, const Frame& frame);
  void plan_pass(std::uint32_t pass, const Frame& frame);
  void plan_copy(const DrawSlot& slot, TextureInput source, std::uint32_t target,
                 const Frame& frame, const Matrix* mvp = nullptr);
  void plan_blit(TextureInput source, std::optional<ColorSpace> converted_from, const Frame& frame);
  void plan_history(const Frame& frame);
  Result<> plan_shown_pass(const Frame& frame);
  Result<> plan_rerun(std::uint32_t pass, const Frame& frame);
  void add_draw(const DrawSlot& slot, std::uint32_t pass, std::uint32_t target, Size output_size,
                const Frame& frame, const Matrix* mvp = nullptr);
  void add_input(const TextureBinding& binding, TextureInput input);
  bool clear_if_new(std::uint32_t index, const PlannedImage& image);
  bool clears_output_opaque(const Frame& frame) const {
    return options_.output_alpha != OutputAlpha::Shader && !frame.show_pass;
  }

  // These are in lowering.cpp.
  bool lowers_steps() const { return device_.no_mipmap_generation || device_.no_scissored_clear; }
  void lower_steps(const Frame& frame);
  void draw_levels(std::uint32_t image, const Frame& frame);
  void draw_black(bool is_opaque, const Frame& frame);

  std::uint32_t history_at(std::size_t age) const;
  std::uint32_t feedback_image(std::uint32_t pass, bool previous) const;
  std::uint32_t output_image(std::uint32_t pass) const;
  TextureInput input_for(TextureSource resolved) const;
  Sampler sampler_of(std::uint32_t pass) const;
  Size size_of(TextureSource resolved) const;

  Chain::Compiled compiled_;
  ChainGraph preset_graph_;
  ChainGraph graph_;  // This is the graph of the passes in use.
  DeviceTraits device_;
  ChainOptions options_;
  ColorConversion conversion_;
  std::vector<DrawSlot> slots_;
  std::array<bool, 32> is_filterable_{};

  // Images are numbered in this order: input, output, textures, a transparent and an opaque black
  // pixel, copies of the input, shared images, feedback pairs, history.
  std::uint32_t blank_image_;
  std::uint32_t opaque_image_;
  std::uint32_t first_input_copy_;
  std::uint32_t first_shared_;
  std::uint32_t first_feedback_;
  std::uint32_t first_history_;
  std::vector<std::uint32_t> history_;  // Newest first. The last is a spare, to be written next.
  bool odd_frame_ = false;
  // A chain that starts during a pause treats the picture as if it had always been there.
  bool has_short_history_ = false;     // The oldest picture stands in for the missing ones.
  std::uint32_t settling_frames_ = 0;  // Feedback moves on in this many more paused frames.
  std::uint32_t picture_image_ = FramePlan::kInput;  // It is the input, or its last copy.

  bool has_diverted_pass_ = false;
  std::optional<LayoutKey> key_;
  std::vector<PassLayout> layouts_;
  bool has_repeats_ = false;  // Once a frame has repeated its input, more are expected to.
  bool has_drawn_input_ = false;
  RedrawFilter redraws_;
  Rect viewport_;
  std::span<const float> values_;
  FramePlan plan_;
  std::vector<Step> unlowered_;
  std::vector<bool> has_mipmaps_;  // Says for each texture whether its levels have been drawn.
};

}  // namespace halation::runtime
