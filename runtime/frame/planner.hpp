// Turns each frame into a FramePlan. It keeps the graph of the latest kind of frame, and builds
// another when a size, a program or the count of active passes changes.
#pragma once

#include "runtime/frame/recorder.hpp"
#include "runtime/graph/labels.hpp"
#include "runtime/graph/layout.hpp"
#include "runtime/graph/optimized_draws.hpp"

namespace halation::runtime {

/// What the host has set on a chain, as one frame sees it.
struct Settings {
  explicit Settings(const CompiledPreset<AnyTarget>& compiled);

  std::vector<float> values;  ///< There is one for each parameter.
  std::uint32_t active_passes;
  bool is_menu_open = false;
};

class Planner {
 public:
  /// `compiled` must have its `images`. One that has no pixels needs `add_textures` before a pass
  /// reads it.
  Planner(const Chain::Compiled& compiled, DeviceTraits device, ChainOptions options);

  /// Plans one frame. It allocates nothing while the graph stays the same.
  Result<FramePlan*> plan(const Frame& frame, const Settings& settings);

  /// Makes later frames run `passes`, each of which must read no more than the preset's own does.
  /// In frames of its sizes, `optimized` takes their place.
  void use(const Passes& passes, const std::shared_ptr<const OptimizedDraws>& optimized = nullptr);
  /// Takes those of the preset's `images` that have pixels.
  void add_textures(std::span<const std::shared_ptr<const Image>> images);
  bool has_texture(std::uint32_t index) const;

  /// Returns whether the frame needs its colours converted, and `use_converter` is yet to be
  /// called.
  bool lacks_converter(const Frame& frame, const Settings& settings) const;
  /// Likewise for a reduced input, which the copy program averages only roughly at most factors.
  bool lacks_box_filter(const Frame& frame) const;
  /// Makes `converter` the copy program of all later frames.
  void use_converter(CompiledPass<AnyTarget> converter);

  /// Returns the plan that `passes` would have in a first frame like `frame`, to tell a device what
  /// to build. It has no steps if nothing can be drawn at any size.
  FramePlan rehearse(const Passes& passes, const std::shared_ptr<const OptimizedDraws>& optimized,
                     const Frame& frame, const Settings& settings) const;

  /// Places a diagnostic on the pass and the shader behind one of a plan's programs.
  Diagnostic blame(std::uint32_t program, Diagnostic failure) const;

  /// Resets the history and the feedback. Call it after a plan that was not carried out in full.
  void forget_images() { recorder_.forget_images(); }
  /// Call it after a frame that failed, whose input the next one may claim to repeat.
  void forget_input() { has_drawn_input_ = false; }
  void continue_from(Planner& other);

  /// Returns the graph of the latest frame.
  const RenderGraph& graph() const { return graph_; }
  /// Returns the names of the latest plan's programs and textures.
  const Labels& labels();
  const ChainSetup& setup() const { return chain_; }
  const CompiledPreset<AnyTarget>& compiled() const { return *chain_.compiled; }

 private:
  struct GraphKey {
    FrameKind kind;
    bool has_repeats = false;
    bool draws_clears = false;

    bool operator==(const GraphKey&) const = default;
  };

  bool skips_passes() const;
  bool draws_clears(const Frame& frame) const;
  bool has_converter() const { return programs_.back().program != compiled().copy.program; }
  Result<RenderGraph> build_graph(const GraphKey& key) const;
  Result<RenderGraph> fit_memory(RenderGraph graph) const;
  RenderGraph finish(RenderGraph graph, bool adds_clears) const;
  Result<> plan_steps(const Frame& frame, const Settings& settings);
  Result<> plan_shown_pass(std::uint32_t pass, const Frame& frame, const Settings& settings);

  ChainSetup chain_;
  ColorConversion conversion_;
  Passes programs_;  // The copy program comes last.
  std::shared_ptr<const OptimizedDraws> optimized_;
  std::optional<GraphKey> key_;
  RenderGraph graph_;
  std::optional<Labels> labels_;
  FrameRecorder recorder_;
  bool has_repeats_ = false;  // Once a frame has repeated its input, more are expected to.
  bool has_drawn_input_ = false;
  bool is_rehearsal_ = false;
};

}  // namespace halation::runtime
