// Turns each frame into a FramePlan. It adds to the layout what changes from frame to frame: which
// images are history and feedback, and the uniforms.
#pragma once

#include <atomic>

#include "runtime/chain_description.hpp"
#include "runtime/plan/layout.hpp"
#include "runtime/plan/uniforms.hpp"

namespace halation::runtime {

class Planner {
 public:
  /// `compiled` must have its `images` decoded.
  Planner(Chain::Compiled compiled, DeviceTraits device, ChainOptions options);

  /// Plans one frame. It allocates nothing unless a size or the active pass count has changed.
  Result<const FramePlan*> plan(const Frame& frame);

  /// Resets the history and the feedback. Call it after a plan that was not carried out in full.
  void forget_images();
  void continue_from(Planner& other);

  const CompiledPreset<AnyTarget>& compiled() const { return *compiled_; }

  /// Describes the chain for a backend. Call it before the first plan.
  ChainDescription describe() const;

  std::vector<std::atomic<float>> parameters;
  std::atomic<std::uint32_t> active_passes;

 private:
  // Where a draw's uniforms go. There is one for each pass, one for the blit and one for history.
  struct DrawSlot {
    std::uint32_t program = 0;
    BindingMap bindings;
    UniformRange uniforms;
    UniformRange push_constants;
  };

  // Programs are numbered as in Step::program.
  std::uint32_t copy_program() const {
    return static_cast<std::uint32_t>(compiled_->passes.size());
  }
  const CompiledPass<AnyTarget>& pass_of(std::uint32_t program) const;

  void add_slot(std::uint32_t program);
  Result<> update_layout(const LayoutKey& key);
  Result<> check_memory(const LayoutKey& key, std::span<const PassLayout> layouts) const;
  PlannedImage history_image(Size input, Format input_format) const;
  void start_persistent_images(const Frame& frame);
  void plan_pass(std::uint32_t pass, const Frame& frame);
  void plan_copy(const DrawSlot& slot, TextureInput source, std::uint32_t target,
                 const Frame& frame);
  void plan_history(const Frame& frame);
  Result<> plan_shown_pass(const Frame& frame);
  void add_draw(const DrawSlot& slot, std::uint32_t pass, std::uint32_t target, Size output_size,
                const Frame& frame);
  void add_input(const TextureBinding& binding, TextureInput input);
  void clear_if_new(std::uint32_t index, const PlannedImage& image);

  std::uint32_t feedback_image(std::uint32_t pass, bool previous) const;
  std::uint32_t output_image(std::uint32_t pass) const;
  TextureInput input_for(TextureSource resolved) const;
  Sampler sampler_of(std::uint32_t pass) const;
  Size size_of(TextureSource resolved) const;

  Chain::Compiled compiled_;
  ChainGraph graph_;
  DeviceTraits device_;
  ChainOptions options_;
  std::vector<DrawSlot> slots_;
  std::array<bool, 32> is_filterable_{};

  // Images are numbered in this order: input, output, textures, one blank image, shared images,
  // feedback pairs, history.
  std::uint32_t blank_image_;
  std::uint32_t first_shared_;
  std::uint32_t first_feedback_;
  std::uint32_t first_history_;
  std::vector<std::uint32_t> history_;  // Newest first. The last is a spare, to be written next.
  bool odd_frame_ = false;

  std::optional<LayoutKey> key_;
  std::vector<PassLayout> layouts_;
  Rect viewport_;
  FramePlan plan_;
};

}  // namespace halation::runtime
