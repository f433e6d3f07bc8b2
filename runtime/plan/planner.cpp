#include "runtime/plan/planner.hpp"

#include <algorithm>
#include <cstring>
#include <set>
#include <stdexcept>

#include "core/alignment.hpp"
#include "core/errors.hpp"
#include "core/limits.hpp"
#include "presets/formats.hpp"
#include "reflect/sampling.hpp"
#include "runtime/plan/formats.hpp"

namespace halation::runtime {
namespace {

using Kind = TextureSource::Kind;
using Role = PlannedImage::Role;

constexpr std::uint32_t kFirstTexture = 2;

bool is_empty(Size size) { return size.width == 0 || size.height == 0; }

Rect clipped(Rect rect, Size bounds) {
  const auto clip = [](std::int32_t start, std::uint32_t length, std::uint32_t bound) {
    const auto first = std::clamp<std::int64_t>(start, 0, bound);
    const auto end = std::clamp<std::int64_t>(std::int64_t{start} + length, 0, bound);
    return std::pair{static_cast<std::int32_t>(first), static_cast<std::uint32_t>(end - first)};
  };
  const auto [x, width] = clip(rect.x, rect.size.width, bounds.width);
  const auto [y, height] = clip(rect.y, rect.size.height, bounds.height);
  return {x, y, {width, height}};
}

}  // namespace

Planner::Planner(Chain::Compiled compiled, DeviceTraits device, ChainOptions options)
    : parameters(compiled->preset.parameters.size()),
      active_passes(static_cast<std::uint32_t>(compiled->passes.size())),
      compiled_(std::move(compiled)),
      graph_(*compiled_),
      device_(std::move(device)),
      options_(options),
      blank_image_(kFirstTexture + static_cast<std::uint32_t>(compiled_->preset.textures.size())),
      first_shared_(blank_image_ + 1),
      first_feedback_(first_shared_ + active_passes),
      first_history_(first_feedback_ + 2 * active_passes) {
  for (std::size_t i = 0; i < parameters.size(); ++i)
    parameters[i] = compiled_->preset.parameters[i].value;
  for (const auto& format : presets::kFormats)
    is_filterable_.at(static_cast<std::size_t>(format.value)) = can_filter(format.value, device_);
  const std::uint32_t depth = graph_.history_depth();
  for (std::uint32_t i = 0; depth > 0 && i <= depth; ++i) history_.push_back(first_history_ + i);
  plan_.images.resize(first_history_ + history_.size());

  for (std::uint32_t program = 0; program <= copy_program(); ++program) add_slot(program);
  add_slot(copy_program());
  for (const Edge& edge : graph_.edges()) {
    const auto [kind, index] = edge.source;
    if (kind != Kind::Texture) continue;
    const Size size = compiled_->images[index]->size;
    const std::uint32_t levels =
        compiled_->preset.textures[index].mipmap ? full_mip_levels(size) : 1;
    plan_.images[kFirstTexture + index] = {Role::Texture, size, Format::R8G8B8A8_UNORM, levels,
                                           index};
  }
}

void Planner::add_slot(std::uint32_t program) {
  DrawSlot& slot =
      slots_.emplace_back(DrawSlot{program, pass_of(program).program->bindings(), {}, {}});
  const auto reserve = [&](const std::optional<BufferBinding>& block) {
    if (!block) return UniformRange{};
    const std::size_t offset =
        round_up(plan_.uniform_bytes.size(), std::max(device_.uniform_alignment, 16U));
    plan_.uniform_bytes.resize(offset + block->size);
    return UniformRange{static_cast<std::uint32_t>(offset), block->size, block->slot};
  };
  slot.uniforms = reserve(slot.bindings.uniforms);
  slot.push_constants = reserve(slot.bindings.push_constants);
}

const CompiledPass<AnyTarget>& Planner::pass_of(std::uint32_t program) const {
  return program == copy_program() ? compiled_->copy : compiled_->passes[program];
}

ChainDescription Planner::describe() const {
  ChainDescription chain{.target = compiled_->target,
                         .programs = {},
                         .expected_draws = {},
                         .images = plan_.images,
                         .textures = compiled_->images,
                         .uniform_bytes = plan_.uniform_bytes.size(),
                         .timed_programs = options_.inspect_passes ? copy_program() : 0};
  for (std::uint32_t number = 0; number <= copy_program(); ++number) {
    const auto& code = pass_of(number).program;
    const auto alike = std::ranges::find(chain.programs, code, &ChainDescription::Program::code);
    chain.programs.push_back(
        {code, static_cast<std::uint32_t>(alike - chain.programs.begin()),
         static_cast<std::uint32_t>(std::ranges::count(slots_, number, &DrawSlot::program)),
         number < copy_program() ? compiled_->preset.passes[number].path : ""});
  }

  std::set<ChainDescription::Draw> draws;
  const auto expect = [&](std::uint32_t program, Format format) {
    draws.insert({chain.programs[program].canonical_program, format});
  };
  const auto layouts = lay_out_formats(*compiled_, graph_, copy_program(), device_, options_);
  for (std::uint32_t pass = 0; pass < layouts.size(); ++pass) {
    const PlannedImage& image = layouts[pass].image;
    expect(pass, image.role == Role::Output ? Format::Unspecified : image.format);
  }
  if (layouts.back().image.role != Role::Output) expect(copy_program(), Format::Unspecified);
  if (!history_.empty()) expect(copy_program(), Format::R8G8B8A8_UNORM);
  chain.expected_draws.assign(draws.begin(), draws.end());
  return chain;
}

Result<const FramePlan*> Planner::plan(const Frame& frame) {
  plan_.steps.clear();
  plan_.inputs.clear();
  viewport_ = frame.viewport.value_or(Rect{0, 0, frame.output_size});
  for (const Size size : {frame.input_size, frame.output_size, viewport_.size}) {
    const std::uint32_t largest = std::min(device_.largest_side, limits::kImageSide);
    if (std::max(size.width, size.height) <= largest) continue;
    return error(Code::Limit, "an input, output or viewport of {}x{} passes the limit of {} a side",
                 size.width, size.height, largest);
  }
  if (frame.clear_history) forget_images();
  plan_.clears_output = frame.clear_output;
  if (is_empty(frame.output_size)) return &plan_;
  plan_.images[FramePlan::kOutput] = {
      Role::Output, frame.output_size,
      frame.srgb_output ? Format::R8G8B8A8_SRGB : Format::Unspecified};
  if (is_empty(frame.input_size) || is_empty(clipped(viewport_, frame.output_size).size)) {
    if (frame.clear_output)
      plan_.steps.push_back({.image = FramePlan::kOutput, .scissor = {0, 0, frame.output_size}});
    return &plan_;
  }
  plan_.images[FramePlan::kInput] = {Role::Input, frame.input_size, frame.input_format};
  if (frame.show_pass) {
    RETURN_IF_FAILED(plan_shown_pass(frame));
    return &plan_;
  }

  const Size viewport =
      frame.rotation % 2 == 0 ? viewport_.size : Size{viewport_.size.height, viewport_.size.width};
  RETURN_IF_FAILED(update_layout({frame.input_size, viewport, active_passes, frame.input_format}));
  odd_frame_ = !odd_frame_;
  start_persistent_images(frame);
  const auto count = static_cast<std::uint32_t>(layouts_.size());
  for (std::uint32_t pass = 0; pass < count; ++pass) plan_pass(pass, frame);
  if (count == 0 || layouts_.back().image.role != Role::Output) {
    const std::uint32_t last = count == 0 ? FramePlan::kInput : output_image(count - 1);
    plan_copy(slots_[copy_program()], {.image = last, .sampler = {options_.smooth}},
              FramePlan::kOutput, frame);
  }
  plan_history(frame);
  return &plan_;
}

Result<> Planner::update_layout(const LayoutKey& key) {
  if (key_ == key) return {};
  ASSIGN_OR_RETURN(std::vector<PassLayout> layouts,
                   lay_out(*compiled_, graph_, key, device_, options_));
  RETURN_IF_FAILED(check_memory(key, layouts));
  layouts_ = std::move(layouts);
  key_ = key;
  std::fill(plan_.images.begin() + first_shared_, plan_.images.begin() + first_feedback_,
            PlannedImage{});
  for (std::uint32_t pass = 0; pass < copy_program(); ++pass) {
    if (pass < layouts_.size() && layouts_[pass].has_feedback) continue;
    plan_.images[feedback_image(pass, false)] = plan_.images[feedback_image(pass, true)] = {};
  }
  return {};
}

Result<> Planner::check_memory(const LayoutKey& key, std::span<const PassLayout> layouts) const {
  std::uint64_t bytes =
      bytes_of(layouts) + history_.size() * bytes_of(history_image(key.input, key.input_format));
  for (const PlannedImage& image : plan_.images)
    bytes += image.role == Role::Texture ? bytes_of(image) : 0;
  const std::uint64_t budget =
      options_.memory_budget > 0 ? options_.memory_budget : limits::kChainBudget;
  if (bytes <= budget) return {};
  return in_file(
      compiled_->preset.path,
      error(Code::Limit,
            "from {}x{} to {}x{}, the chain's images would take {} MiB, over the budget of {} "
            "MiB; the chain's memory_budget (--memory-budget) raises it",
            key.input.width, key.input.height, key.viewport.width, key.viewport.height,
            round_up(bytes, limits::kMebibyte) / limits::kMebibyte, budget / limits::kMebibyte));
}

PlannedImage Planner::history_image(Size input, Format input_format) const {
  const bool is_filtered = samples_linearly(compiled_->preset.passes.front().settings, options_);
  return {Role::Target, input, usable_format(input_format, is_filtered, device_)};
}

void Planner::clear_if_new(std::uint32_t index, const PlannedImage& image) {
  if (plan_.images[index].role != Role::Unused) return;
  plan_.images[index] = image;
  plan_.steps.push_back({Step::Kind::Clear, index});
}

// Creates any missing history and feedback images at the current sizes, and clears them to zero.
void Planner::start_persistent_images(const Frame& frame) {
  for (std::size_t age = 0; age + 1 < history_.size(); ++age) {
    clear_if_new(history_[age], {Role::Target, frame.input_size});
  }
  for (std::uint32_t pass = 0; pass < layouts_.size(); ++pass) {
    if (layouts_[pass].has_feedback) clear_if_new(feedback_image(pass, true), layouts_[pass].image);
  }
  if (layouts_.size() < copy_program()) clear_if_new(blank_image_, {Role::Target, {1, 1}});
}

void Planner::plan_pass(std::uint32_t pass, const Frame& frame) {
  const PlannedImage& image = layouts_[pass].image;
  const std::uint32_t target = output_image(pass);
  if (target != FramePlan::kOutput) plan_.images[target] = image;
  const DrawSlot& slot = slots_[pass];
  add_draw(slot, pass, target, image.size, frame);
  for (const Edge& edge : graph_.inputs_of(pass))
    add_input(slot.bindings.textures[edge.texture], input_for(edge.source));
  if (image.levels > 1) plan_.steps.push_back({Step::Kind::Mipmap, target});
}

void Planner::plan_copy(const DrawSlot& slot, TextureInput source, std::uint32_t target,
                        const Frame& frame) {
  add_draw(slot, 0, target, plan_.images[target].size, frame);
  for (const TextureBinding& binding : slot.bindings.textures) add_input(binding, source);
}

// Copies the input into the history. A draw is used rather than a transfer, since it accepts any
// input format and needs no further usage flags on the host's image.
void Planner::plan_history(const Frame& frame) {
  if (history_.empty()) return;
  std::ranges::rotate(history_, history_.end() - 1);
  plan_.images[history_.front()] = history_image(frame.input_size, frame.input_format);
  plan_copy(slots_.back(), {FramePlan::kInput}, history_.front(), frame);
}

Result<> Planner::plan_shown_pass(const Frame& frame) {
  const std::uint32_t pass = frame.show_pass.value_or(0);
  if (!options_.inspect_passes || pass >= layouts_.size() ||
      plan_.images[output_image(pass)].role == Role::Unused) {
    return error(Code::BadArgument,
                 "pass {} cannot be shown: it needs inspect_passes, and a frame in which it ran",
                 pass);
  }
  if (sample_type_of(layouts_[pass].image.format) != SampleType::Float) {
    return error(Code::Unsupported, "pass {} holds integers, which have no colours to show", pass);
  }
  plan_copy(slots_[copy_program()], {output_image(pass)}, FramePlan::kOutput, frame);
  return {};
}

void Planner::add_draw(const DrawSlot& slot, std::uint32_t pass, std::uint32_t target,
                       Size output_size, const Frame& frame) {
  const bool is_final = target == FramePlan::kOutput;
  const BuiltinInputs facts{frame, is_final ? final_mvp(frame, device_) : inner_mvp(device_),
                            output_size, viewport_.size,
                            compiled_->preset.passes[pass].settings.frame_count_mod};
  const auto fill = [&](const std::optional<BufferBinding>& block, UniformRange range,
                        const std::vector<UniformSource>& sources) {
    for (std::size_t i = 0; block && i < sources.size(); ++i) {
      std::uint8_t* out = &plan_.uniform_bytes[range.offset + block->members[i].offset];
      const UniformSource& source = sources[i];
      if (source.kind == UniformSource::Kind::Parameter) {
        const float value = parameters[source.parameter].load(std::memory_order_relaxed);
        std::memcpy(out, &value, sizeof value);
      } else if (source.kind == UniformSource::Kind::TextureSize) {
        write_size(out, size_of(reflect::resolve_source(source.texture, pass)));
      } else {
        write_builtin(out, source.builtin, facts);
      }
    }
  };
  const PassInputs& inputs = pass_of(slot.program).inputs;
  fill(slot.bindings.uniforms, slot.uniforms, inputs.uniforms);
  fill(slot.bindings.push_constants, slot.push_constants, inputs.push_constants);

  const Rect viewport = is_final ? viewport_ : Rect{0, 0, output_size};
  plan_.steps.push_back(
      {Step::Kind::Draw, target, slot.program, viewport,
       is_final && frame.clear_output ? Rect{0, 0, frame.output_size}
                                      : clipped(viewport, plan_.images[target].size),
       device_.uses_clip_quad && !is_final ? Quad::Clip : Quad::Unit, slot.uniforms,
       slot.push_constants, static_cast<std::uint32_t>(plan_.inputs.size())});
}

void Planner::add_input(const TextureBinding& binding, TextureInput input) {
  const PlannedImage& image = plan_.images[input.image];
  Sampler& sampler = input.sampler;
  if (image.levels == 1) sampler.mip = MipFilter::Off;
  if (!is_filterable_[static_cast<std::size_t>(image.format)]) sampler.linear = false;
  if (sampler.wrap == Wrap::ClampToBorder && device_.no_border_clamp)
    sampler.wrap = Wrap::ClampToEdge;
  plan_.inputs.push_back({input.image, binding.slot, binding.sampler_slot, sampler});
  ++plan_.steps.back().input_count;
}

std::uint32_t Planner::feedback_image(std::uint32_t pass, bool previous) const {
  return first_feedback_ + 2 * pass + (odd_frame_ != previous ? 1 : 0);
}

std::uint32_t Planner::output_image(std::uint32_t pass) const {
  const PassLayout& layout = layouts_[pass];
  if (layout.image.role == Role::Output) return FramePlan::kOutput;
  return layout.has_feedback ? feedback_image(pass, false) : first_shared_ + layout.shared_image;
}

// RetroArch ties the filter between levels to the next pass's mipmap_input, not to the reader's.
Sampler Planner::sampler_of(std::uint32_t pass) const {
  const std::vector<Pass>& passes = compiled_->preset.passes;
  const PassSettings& settings = passes[pass].settings;
  const bool blends_levels =
      settings.filter != Filter::Nearest &&
      reflect::output_has_mipmaps(std::span(passes).first(layouts_.size()), pass);
  return {samples_linearly(settings, options_),
          blends_levels ? MipFilter::Linear : MipFilter::Nearest, settings.wrap};
}

TextureInput Planner::input_for(TextureSource resolved) const {
  const auto [kind, index] = resolved;
  const auto of_pass = [&](std::uint32_t image) {
    return TextureInput{.image = image, .sampler = sampler_of(reflect::sampling_pass(resolved))};
  };
  switch (kind) {
    case Kind::Source: throw std::logic_error("a texture's source was not resolved");
    case Kind::History: return of_pass(index == 0 ? FramePlan::kInput : history_[index - 1]);
    case Kind::PassOutput: return of_pass(output_image(index));
    case Kind::PassFeedback:
      return of_pass(index < layouts_.size() ? feedback_image(index, true) : blank_image_);
    case Kind::Texture: break;
  }
  const Texture& texture = compiled_->preset.textures[index];
  return {.image = kFirstTexture + index,
          .sampler = {texture.linear, texture.linear ? MipFilter::Linear : MipFilter::Nearest,
                      texture.wrap}};
}

// A shader may read a texture's size without sampling it, in which case its image may not exist.
Size Planner::size_of(TextureSource resolved) const {
  const auto [kind, index] = resolved;
  if (kind == Kind::Texture) return compiled_->images[index]->size;
  if (kind == Kind::PassFeedback && index < layouts_.size() && !layouts_[index].has_feedback)
    return layouts_[index].image.size;
  return plan_.images[input_for(resolved).image].size;
}

void Planner::forget_images() {
  std::fill(plan_.images.begin() + blank_image_, plan_.images.end(), PlannedImage{});
}

void Planner::continue_from(Planner& other) {
  active_passes = other.active_passes.load();
  odd_frame_ = other.odd_frame_;
  key_.reset();
  forget_images();
  plan_.images.resize(std::max(plan_.images.size(), other.plan_.images.size()));
  std::copy(other.plan_.images.begin() + first_feedback_,
            other.plan_.images.begin() + first_history_, plan_.images.begin() + first_feedback_);

  // Baking may have changed how far back the passes look.
  const std::size_t wanted = history_.size();
  history_.clear();
  for (std::size_t age = 0; age + 1 < std::min(wanted, other.history_.size()); ++age) {
    history_.push_back(other.history_[age]);
    plan_.images[history_.back()] = other.plan_.images[history_.back()];
  }
  for (std::uint32_t index = first_history_; history_.size() < wanted; ++index) {
    if (std::ranges::count(history_, index) == 0) history_.push_back(index);
  }
  other.forget_images();
}

}  // namespace halation::runtime
