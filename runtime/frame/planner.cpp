#include "runtime/frame/planner.hpp"

#include <algorithm>
#include <utility>

#include "core/alignment.hpp"
#include "core/errors.hpp"
#include "core/limits.hpp"
#include "runtime/graph/formats.hpp"
#include "runtime/graph/inspection.hpp"
#include "runtime/graph/lowering.hpp"
#include "runtime/graph/shared_images.hpp"
#include "runtime/graph/skipping.hpp"

namespace halation::runtime {
namespace {

bool is_empty(Size size) { return size.width == 0 || size.height == 0; }

Result<> check_sides(const Frame& frame, const DeviceTraits& device) {
  const std::uint32_t largest = std::min(device.largest_side, limits::kImageSide);
  for (const Size size : {frame.input_size, frame.output_size, FrameSizes::of(frame, 0).viewport}) {
    if (std::max(size.width, size.height) <= largest) continue;
    return error(Code::Limit, "an input, output or viewport of {}x{} passes the limit of {} a side",
                 size.width, size.height, largest);
  }
  return {};
}

}  // namespace

Settings::Settings(const CompiledPreset<AnyTarget>& compiled)
    : active_passes(static_cast<std::uint32_t>(compiled.passes.size())) {
  for (const Parameter& parameter : compiled.preset.parameters) values.push_back(parameter.value);
}

Planner::Planner(const Chain::Compiled& compiled, DeviceTraits device, ChainOptions options)
    : chain_{compiled, PassGraph(compiled->passes), std::move(device), options},
      conversion_(*compiled, options),
      programs_(compiled->passes),
      recorder_(*compiled, chain_.pass_graph.history_depth(), chain_.device) {
  programs_.push_back(compiled->copy);
}

void Planner::use(const Passes& passes, const std::shared_ptr<const OptimizedDraws>& optimized) {
  if (optimized_ != optimized) {
    optimized_ = optimized;
    key_.reset();
  }
  if (std::ranges::equal(passes, std::span(programs_).first(passes.size()), {},
                         &CompiledPass<AnyTarget>::program, &CompiledPass<AnyTarget>::program))
    return;
  // The copy is made first, so that running out of memory changes nothing.
  Passes programs = passes;
  programs.push_back(programs_.back());
  recorder_.plan().programs = programs;
  programs_ = std::move(programs);
  key_.reset();
}

void Planner::add_textures(std::span<const std::shared_ptr<const Image>> images) {
  for (std::size_t i = 0; i < images.size(); ++i) {
    if (images[i] && !images[i]->pixels.empty()) recorder_.plan().textures[i] = images[i];
  }
}

bool Planner::has_texture(std::uint32_t index) const {
  return !recorder_.plan().textures[index]->pixels.empty();
}

bool Planner::lacks_converter(const Frame& frame, const Settings& settings) const {
  return (frame.input_swaps_red_blue || conversion_.needed_for(frame, settings.active_passes)) &&
         !has_converter();
}

bool Planner::lacks_box_filter(const Frame& frame) const {
  return !has_converter() && reduces_input(frame);
}

void Planner::use_converter(CompiledPass<AnyTarget> converter) {
  programs_.back() = std::move(converter);
  key_.reset();
}

FramePlan Planner::rehearse(const Passes& passes,
                            const std::shared_ptr<const OptimizedDraws>& optimized,
                            const Frame& frame, const Settings& settings) const {
  Planner planner(chain_.compiled, chain_.device, chain_.options);
  planner.is_rehearsal_ = true;
  planner.use(passes, optimized);
  planner.add_textures(recorder_.plan().textures);
  planner.use_converter(programs_.back());
  for (const Frame& each : {frame, Frame{{320, 240}, {1280, 960}}, Frame{{1, 1}, {1, 1}}}) {
    if (planner.plan(each, settings) && planner.key_) break;
  }
  return std::move(planner.recorder_.plan());
}

Diagnostic Planner::blame(std::uint32_t program, Diagnostic failure) const {
  const std::vector<Pass>& passes = compiled().preset.passes;
  std::size_t pass = program;
  const auto node = std::ranges::find(graph_.nodes, program, &Node::program);
  if (program > passes.size() && node != graph_.nodes.end() && !node->source_passes.empty())
    pass = node->source_passes.front();
  if (pass >= passes.size()) return failure;
  failure.pass = static_cast<int>(pass);
  failure.location = {passes[pass].path};
  return failure;
}

const Labels& Planner::labels() {
  if (!labels_) labels_ = Labels::of(compiled().preset, graph_);
  return *labels_;
}

void Planner::continue_from(Planner& other) {
  key_.reset();
  recorder_.continue_from(other.recorder_);
}

Result<FramePlan*> Planner::plan(const Frame& frame, const Settings& settings) {
  RETURN_IF_FAILED(plan_steps(frame, settings));
  return &recorder_.plan();
}

Result<> Planner::plan_steps(const Frame& frame, const Settings& settings) {
  // A frame that ends early has still seen an input, which the next one may repeat.
  const bool follows_on = std::exchange(has_drawn_input_, false);
  RETURN_IF_FAILED(check_sides(frame, chain_.device));
  recorder_.begin(frame);
  if (frame.clear_history) forget_images();
  if (is_empty(frame.output_size)) return {};
  if (is_empty(frame.input_size) || is_empty(picture_size(frame)) ||
      is_empty(visible_viewport(frame).size)) {
    if (!frame.clear_output) return {};
    const bool is_opaque = chain_.options.output_alpha != OutputAlpha::Shader && !frame.show_pass;
    recorder_.plan().steps.push_back({.image = FramePlan::kOutput,
                                      .scissor = {0, 0, frame.output_size},
                                      .clears_opaque = is_opaque});
    return {};
  }
  if (frame.show_pass) return plan_shown_pass(*frame.show_pass, frame, settings);

  ASSIGN_OR_RETURN(const InputCopies copies, input_copies(frame, chain_.device));
  has_repeats_ |= frame.repeats_input;
  const GraphKey key{{FrameSizes::of(frame, settings.active_passes), frame.input_format, copies,
                      conversion_.needed_for(frame, settings.active_passes)},
                     has_repeats_,
                     draws_clears(frame)};
  if (key_ != key) {
    ASSIGN_OR_RETURN(RenderGraph graph, build_graph(key));
    key_.reset();
    recorder_.adopt(graph);
    graph_ = std::move(graph);
    key_ = key;
    labels_.reset();
  }
  recorder_.record_frame(graph_, frame, settings.values);
  if (skips_passes()) recorder_.drop_redraws(frame.repeats_input && follows_on);
  has_drawn_input_ = true;
  return {};
}

bool Planner::skips_passes() const {
  return (chain_.policy.skips_passes || has_repeats_) && chain_.policy.may_change_graph;
}

bool Planner::draws_clears(const Frame& frame) const {
  return chain_.device.no_scissored_clear && !frame.clear_output &&
         visible_viewport(frame).size != frame.output_size;
}

Result<RenderGraph> Planner::build_graph(const GraphKey& key) const {
  ASSIGN_OR_RETURN(RenderGraph graph, lay_out(chain_, programs_, key.kind));
  const bool is_optimized = optimized_ && optimized_->sizes == key.kind.sizes;
  if (is_optimized) graph = with_draws(std::move(graph), *optimized_, chain_, key.kind);
  if (skips_passes()) {
    graph = skip_unread_nodes(std::move(graph));
    // A copy that is left out at a rehearsal's sizes may have to be drawn at others.
    if (!is_rehearsal_ || is_optimized) graph = skip_copies(std::move(graph));
    graph = keep_steady_outputs(std::move(graph), key.has_repeats);
  }
  ASSIGN_OR_RETURN(graph, fit_memory(share_images(std::move(graph))));
  return finish(std::move(graph), key.draws_clears);
}

Result<RenderGraph> Planner::fit_memory(RenderGraph graph) const {
  const std::uint64_t budget =
      chain_.options.memory_budget > 0 ? chain_.options.memory_budget : limits::kChainBudget;
  // Keeping images only saves time, so a chain that cannot afford them redraws instead.
  if (bytes_of(graph) > budget && skips_passes()) {
    for (GraphImage& image : graph.images) image.is_kept = false;
    graph = share_images(std::move(graph));
  }
  const std::uint64_t bytes = bytes_of(graph);
  if (bytes <= budget) return graph;
  const Size input = graph.images[graph.picture].description.size;
  return in_file(
      compiled().preset.path,
      error(Code::Limit,
            "from {}x{} to {}x{}, the chain's images would take {} MiB, over the budget of {} "
            "MiB; the chain's memory_budget (--memory-budget) raises it",
            input.width, input.height, graph.viewport.width, graph.viewport.height,
            round_up(bytes, limits::kMebibyte) / limits::kMebibyte, budget / limits::kMebibyte));
}

RenderGraph Planner::finish(RenderGraph graph, bool adds_clears) const {
  const DeviceTraits& device = chain_.device;
  if (device.no_mipmap_generation) graph = draw_mipmaps(std::move(graph), device);
  if (adds_clears) graph = draw_clears(std::move(graph), device);
  return place_uniforms(std::move(graph), device.uniform_alignment);
}

Result<> Planner::plan_shown_pass(std::uint32_t pass, const Frame& frame,
                                  const Settings& settings) {
  const Node* const node = find_pass(graph_, pass);
  if (!chain_.options.inspect_passes || node == nullptr || !recorder_.has_images()) {
    return error(Code::BadArgument,
                 "pass {} cannot be shown: it needs inspect_passes, and a frame in which it ran",
                 pass);
  }
  if (!frame.reruns_shown_pass) {
    ASSIGN_OR_RETURN(RenderGraph shown, show_output(graph_, *node));
    recorder_.record_nodes(finish(std::move(shown), draws_clears(frame)), frame, settings.values);
    return {};
  }
  const PlannedImage& image = graph_.output_of(*node).description;
  if (frame.output_size != image.size) {
    return error(Code::BadArgument, "pass {} can run again only to an output of {}x{}", pass,
                 image.size.width, image.size.height);
  }
  // An integer output is cleared in a way of its own.
  if (sample_type_of(image.format) != SampleType::Float)
    recorder_.plan().images[FramePlan::kOutput].format = image.format;
  recorder_.record_nodes(finish(rerun_to_output(graph_, *node), false), frame, settings.values);
  return {};
}

}  // namespace halation::runtime
