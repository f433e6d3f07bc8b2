#include "runtime/plan/planner.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "core/alignment.hpp"
#include "core/errors.hpp"
#include "core/limits.hpp"
#include "presets/formats.hpp"
#include "reflect/sampling.hpp"
#include "runtime/plan/formats.hpp"
#include "runtime/plan/needless_passes.hpp"
#include "runtime/plan/shared_images.hpp"

namespace halation::runtime {
namespace {

using Kind = TextureSource::Kind;
using Role = PlannedImage::Role;

constexpr std::uint32_t kFirstTexture = 2;

// These are counted from the copy program's first slot, which is the blit's.
constexpr std::uint32_t kHistorySlot = 1;
constexpr std::uint32_t kFirstInputSlot = 2;

// The converter's block holds a matrix and its values, rounded up to a vec4.
constexpr std::uint32_t kConverterBytes = sizeof(Matrix) + 32;
static_assert(sizeof(Matrix) + sizeof(ConverterValues) <= kConverterBytes);

// After this many frames, feedback that keeps 95% a frame is within half a step of 8 bits.
constexpr std::uint32_t kSettlingFrames = 120;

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

Settings::Settings(const CompiledPreset<AnyTarget>& compiled)
    : active_passes(static_cast<std::uint32_t>(compiled.passes.size())) {
  for (const Parameter& parameter : compiled.preset.parameters) values.push_back(parameter.value);
}

Planner::Planner(Chain::Compiled compiled, DeviceTraits device, ChainOptions options)
    : compiled_(std::move(compiled)),
      preset_graph_(compiled_->passes),
      graph_(preset_graph_),
      device_(std::move(device)),
      options_(options),
      conversion_(*compiled_, options),
      blank_image_(kFirstTexture + static_cast<std::uint32_t>(compiled_->preset.textures.size())),
      opaque_image_(blank_image_ + 1),
      first_input_copy_(opaque_image_ + 1),
      first_shared_(first_input_copy_ + std::tuple_size_v<InputImages>),
      first_feedback_(first_shared_ + copy_program()),
      first_history_(first_feedback_ + 2 * copy_program()) {
  for (const auto& format : presets::kFormats)
    is_filterable_.at(static_cast<std::size_t>(format.value)) = can_filter(format.value, device_);
  const std::uint32_t depth = graph_.history_depth();
  for (std::uint32_t i = 0; depth > 0 && i <= depth; ++i) history_.push_back(first_history_ + i);
  plan_.images.resize(first_history_ + history_.size());

  plan_.programs = compiled_->passes;
  plan_.programs.push_back(compiled_->copy);
  plan_.textures = compiled_->images;
  for (std::uint32_t pass = 0; pass < copy_program(); ++pass) add_slot(pass);
  for (std::uint32_t i = 0; i < kFirstInputSlot + kMostInputDraws; ++i) add_slot(copy_program());
  if (lowers_steps()) add_slot(copy_program());
  has_mipmaps_.resize(plan_.textures.size());
  if (!skips_passes()) add_textures(std::vector<PassLayout>(copy_program()));
}

void Planner::add_slot(std::uint32_t program) {
  DrawSlot& slot =
      slots_.emplace_back(DrawSlot{program, plan_.programs[program].program->bindings(), {}, {}});
  const auto reserve = [&](const std::optional<BufferBinding>& block) {
    if (!block) return UniformRange{};
    const std::size_t offset =
        round_up(plan_.uniform_bytes.size(), std::max(device_.uniform_alignment, 16U));
    const std::uint32_t room = program == copy_program() ? kConverterBytes : 0;
    plan_.uniform_bytes.resize(offset + std::max(block->size, room));
    return UniformRange{static_cast<std::uint32_t>(offset), block->size, block->slot};
  };
  slot.uniforms = reserve(slot.bindings.uniforms);
  slot.push_constants = reserve(slot.bindings.push_constants);
}

void Planner::use(const Passes& passes) {
  if (std::ranges::equal(passes, std::span(plan_.programs).first(copy_program()), {},
                         &CompiledPass<AnyTarget>::program, &CompiledPass<AnyTarget>::program))
    return;
  Passes programs = passes;
  programs.push_back(plan_.programs.back());
  use_programs(std::move(programs));
}

bool Planner::lacks_converter(const Frame& frame, const Settings& settings) const {
  return conversion_.source_for(frame, settings.active_passes) &&
         plan_.programs.back().program == compiled_->copy.program;
}

bool Planner::lacks_box_filter(const Frame& frame) const {
  return plan_.programs.back().program == compiled_->copy.program &&
         needs_box_filter(frame, device_);
}

Result<> Planner::use_converter(const CompiledPass<AnyTarget>& converter) {
  // The backends have made room for the preset's copy program, which a pack may have replaced.
  const BindingMap& ours = slots_[copy_program()].bindings;
  const BindingMap theirs = converter.program->bindings();
  if (!ours.uniforms || ours.push_constants || !theirs.uniforms ||
      ours.uniforms->slot != theirs.uniforms->slot ||
      !std::ranges::equal(ours.textures, theirs.textures, {}, &TextureBinding::slot,
                          &TextureBinding::slot))
    return error(Code::BadBinding, "the preset's copy program does not have Halation's bindings");
  Passes programs = plan_.programs;
  programs.back() = converter;
  use_programs(std::move(programs));
  return {};
}

void Planner::use_programs(Passes programs) {
  // All that allocates comes first, so that a failure changes nothing.
  ChainGraph graph(std::span<const CompiledPass<AnyTarget>>(programs).first(copy_program()));
  std::vector<DrawSlot> slots = slots_;
  const auto narrow = [](UniformRange& range, const std::optional<BufferBinding>& block) {
    range = {range.offset, block ? block->size : 0, block ? block->slot : 0};
  };
  for (DrawSlot& slot : slots) {
    slot.bindings = programs[slot.program].program->bindings();
    narrow(slot.uniforms, slot.bindings.uniforms);
    narrow(slot.push_constants, slot.bindings.push_constants);
  }
  graph_ = std::move(graph);
  plan_.programs = std::move(programs);
  slots_ = std::move(slots);
  key_.reset();
}

std::vector<FramePlan> Planner::sample_plans(const Passes& passes,
                                             const std::optional<Frame>& frame,
                                             const Settings& settings) const {
  // Many consoles are 256 wide, and some drivers compile other code for a power of two.
  const std::array common{Frame{{320, 240}, {1280, 960}}, Frame{{256, 224}, {1280, 960}},
                          Frame{{256, 224}, {1024, 896}}};
  std::vector<FramePlan> samples;
  for (const Frame& wanted : frame ? std::span(&*frame, 1) : std::span<const Frame>(common)) {
    Planner planner(compiled_, device_, options_);
    Passes programs = passes;
    programs.push_back(plan_.programs.back());
    planner.use_programs(std::move(programs));
    // A copy that is left out at these sizes may have to be drawn at others.
    for (CompiledPass<AnyTarget>& program : planner.plan_.programs) program.is_plain_copy = false;
    for (const Frame& each : {wanted, common.front(), Frame{{1, 1}, {1, 1}}}) {
      if (planner.plan(each, settings) && planner.key_) break;
    }
    samples.push_back(std::move(planner.plan_));
  }
  return samples;
}

ChainDescription Planner::describe() const {
  ChainDescription chain{.target = compiled_->target,
                         .programs = {},
                         .textures = compiled_->images,
                         .uniform_bytes = plan_.uniform_bytes.size(),
                         .timed_programs = options_.inspect_passes ? copy_program() : 0};
  for (std::uint32_t number = 0; number <= copy_program(); ++number) {
    const bool is_copy = number == copy_program();
    const auto& code = (is_copy ? compiled_->copy : compiled_->passes[number]).program;
    chain.programs.push_back(
        {code, static_cast<std::uint32_t>(std::ranges::count(slots_, number, &DrawSlot::program)),
         is_copy ? "" : compiled_->preset.passes[number].path});
  }
  return chain;
}

Result<FramePlan*> Planner::plan(const Frame& frame, const Settings& settings) {
  RETURN_IF_FAILED(plan_steps(frame, settings));
  if (lowers_steps()) lower_steps(frame);
  return &plan_;
}

Result<> Planner::plan_steps(const Frame& frame, const Settings& settings) {
  // A frame that ends early has still seen an input, which the next one may repeat.
  const bool follows_on = std::exchange(has_drawn_input_, false);
  values_ = settings.values;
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
  if (is_empty(frame.output_size)) return {};
  plan_.images[FramePlan::kOutput] = {
      Role::Output, frame.output_size,
      frame.srgb_output ? Format::R8G8B8A8_SRGB : Format::Unspecified};
  if (is_empty(frame.input_size) || is_empty(picture_size(frame)) ||
      is_empty(clipped(viewport_, frame.output_size).size)) {
    if (frame.clear_output) {
      plan_.steps.push_back({.image = FramePlan::kOutput,
                             .scissor = {0, 0, frame.output_size},
                             .clears_opaque = clears_output_opaque(frame)});
    }
    return {};
  }
  plan_.images[FramePlan::kInput] = {Role::Input, frame.input_size, frame.input_format};
  plan_.input_layer = frame.input_layer;
  if (frame.show_pass) return plan_shown_pass(frame);

  ASSIGN_OR_RETURN(const InputCopies copies, input_copies(frame, device_));
  has_repeats_ |= frame.repeats_input;
  const auto converted_from = conversion_.source_for(frame, settings.active_passes);
  RETURN_IF_FAILED(
      update_layout({FrameSizes::of(frame, settings.active_passes), frame.input_format,
                     has_repeats_, input_images(copies, frame.input_format), converted_from}));
  move_on(frame.paused);
  start_persistent_images(picture_size(frame), frame.paused);
  plan_input(copies, frame);
  const auto count = static_cast<std::uint32_t>(layouts_.size());
  for (std::uint32_t pass = 0; pass < count; ++pass) {
    if (layouts_[pass].is_drawn) plan_pass(pass, frame);
  }
  if (count == 0 || layouts_.back().image.role != Role::Output) {
    const std::uint32_t last = count == 0 ? picture_image_ : output_image(count - 1);
    plan_blit({.image = last, .sampler = {options_.smooth}}, converted_from, frame);
  }
  plan_history(frame);
  if (skips_passes()) redraws_.apply(plan_, frame.repeats_input && follows_on, first_feedback_);
  has_drawn_input_ = true;
  return {};
}

Result<> Planner::update_layout(const LayoutKey& key) {
  if (key_ == key) return {};
  ASSIGN_OR_RETURN(std::vector<PassLayout> layouts, lay_out(*compiled_, preset_graph_, key.sizes,
                                                            device_, options_, key.converted_from));
  RETURN_IF_FAILED(check_input_format(key));
  if (skips_passes()) {
    skip_unread_passes(graph_, layouts);
    skip_copies(plan_.programs, compiled_->preset, options_, layouts);
    keep_steady_outputs(plan_.programs, graph_, has_repeats_, layouts);
  }
  share_images(graph_, layouts);
  add_textures(layouts);
  // Keeping images only saves time, so a chain that cannot afford them redraws instead.
  if (skips_passes() && !check_memory(key, layouts)) {
    for (PassLayout& layout : layouts) layout.is_kept = false;
    share_images(graph_, layouts);
  }
  RETURN_IF_FAILED(check_memory(key, layouts));
  has_diverted_pass_ = is_diverted_from_output(key);
  layouts_ = std::move(layouts);
  key_ = key;
  redraws_.reset();
  std::fill(plan_.images.begin() + first_input_copy_, plan_.images.begin() + first_feedback_,
            PlannedImage{});
  for (std::uint32_t pass = 0; pass < copy_program(); ++pass) {
    if (pass < layouts_.size() && layouts_[pass].has_feedback) continue;
    plan_.images[feedback_image(pass, false)] = plan_.images[feedback_image(pass, true)] = {};
  }
  return {};
}

// Returns whether the last pass has an image of its own only so that it can be inspected.
bool Planner::is_diverted_from_output(const LayoutKey& key) const {
  if (!options_.inspect_passes) return false;
  ChainOptions plain = options_;
  plain.inspect_passes = false;
  const auto layouts =
      lay_out(*compiled_, preset_graph_, key.sizes, device_, plain, key.converted_from);
  return layouts && !layouts->empty() && layouts->back().image.role == Role::Output;
}

Result<> Planner::check_input_format(const LayoutKey& key) const {
  if (history_.empty() && key.input_images == InputImages{}) return {};
  return check_keeps_floats(key.input_format, history_image({}, key.input_format).format, device_,
                            compiled_->target);
}

// A texture stays once it is in use, so that a slider cannot have it uploaded again and again.
void Planner::add_textures(std::span<const PassLayout> layouts) {
  for (const Edge& edge : graph_.edges()) {
    const auto [kind, index] = edge.source;
    if (kind != Kind::Texture || edge.reader >= layouts.size() || !layouts[edge.reader].is_drawn)
      continue;
    const Size size = compiled_->images[index]->size;
    const std::uint32_t levels =
        compiled_->preset.textures[index].mipmap ? full_mip_levels(size) : 1;
    plan_.images[kFirstTexture + index] = {Role::Texture, size, Format::R8G8B8A8_UNORM, levels,
                                           index};
  }
}

Result<> Planner::check_memory(const LayoutKey& key, std::span<const PassLayout> layouts) const {
  std::uint64_t bytes =
      bytes_of(layouts) +
      history_.size() * bytes_of(history_image(key.sizes.input, key.input_format));
  for (const PlannedImage& image : key.input_images)
    bytes += image.role == Role::Target ? bytes_of(image) : 0;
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
            key.sizes.input.width, key.sizes.input.height, key.sizes.viewport.width,
            key.sizes.viewport.height, round_up(bytes, limits::kMebibyte) / limits::kMebibyte,
            budget / limits::kMebibyte));
}

PlannedImage Planner::history_image(Size input, Format input_format) const {
  const bool is_filtered = samples_linearly(compiled_->preset.passes.front().settings, options_);
  return {Role::Target, input, usable_format(input_format, is_filtered, device_)};
}

Planner::InputImages Planner::input_images(const InputCopies& copies, Format input_format) const {
  InputImages images;
  if (copies.layer) images[0] = history_image(copies.layer->size, input_format);
  for (std::uint32_t i = 0; i < copies.draw_count; ++i)
    images[1 + i] = history_image(copies.draws[i].size, input_format);
  return images;
}

// A paused frame takes the last one's place. So it draws to the same feedback images, and takes
// the last input out of the history, where the spare image still holds the oldest one.
void Planner::move_on(bool is_paused) {
  if (!is_paused || settling_frames_ > 0) odd_frame_ = !odd_frame_;
  settling_frames_ = is_paused && settling_frames_ > 0 ? settling_frames_ - 1 : 0;
  if (is_paused && !history_.empty()) std::ranges::rotate(history_, history_.begin() + 1);
}

bool Planner::clear_if_new(std::uint32_t index, const PlannedImage& image) {
  if (plan_.images[index].role != Role::Unused) return false;
  plan_.images[index] = image;
  plan_.steps.push_back({Step::Kind::Clear, index});
  return true;
}

// Creates any missing history and feedback images at the current sizes, and clears them to zero. A
// running game replaces those zeros within moments, but a pause would leave them in the picture.
void Planner::start_persistent_images(Size picture, bool is_paused) {
  for (std::size_t age = 0; age + 1 < history_.size(); ++age) {
    has_short_history_ |= is_paused && plan_.images[history_[age]].role == Role::Unused;
    if (!has_short_history_) clear_if_new(history_[age], {Role::Target, picture});
  }
  for (std::uint32_t pass = 0; pass < layouts_.size(); ++pass) {
    if (!layouts_[pass].has_feedback) continue;
    const bool is_new = clear_if_new(feedback_image(pass, true), layouts_[pass].image);
    if (is_new && is_paused) settling_frames_ = kSettlingFrames;
  }
  if (layouts_.size() < copy_program()) clear_if_new(blank_image_, {Role::Target, {1, 1}});
}

void Planner::plan_input(const InputCopies& copies, const Frame& frame) {
  const std::uint32_t first = first_input_copy_;
  std::ranges::copy(input_images(copies, frame.input_format), plan_.images.begin() + first);
  picture_image_ = copies.layer ? first : FramePlan::kInput;
  if (copies.layer) {
    plan_.steps.push_back(
        {.kind = Step::Kind::CopyLayer, .image = first, .viewport = *copies.layer});
  }
  for (std::uint32_t i = 0; i < copies.draw_count; ++i) {
    const InputDraw& draw = copies.draws[i];
    DrawSlot& slot = slots_[copy_program() + kFirstInputSlot + i];
    slot.values = {0, 0, 0, draw.box[0], draw.box[1]};
    plan_copy(slot, {.image = picture_image_, .sampler = {draw.reduces}}, first + 1 + i, frame,
              &draw.mvp);
    picture_image_ = first + 1 + i;
  }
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
                        const Frame& frame, const Matrix* mvp) {
  add_draw(slot, 0, target, plan_.images[target].size, frame, mvp);
  for (const TextureBinding& binding : slot.bindings.textures) add_input(binding, source);
}

void Planner::plan_blit(TextureInput source, std::optional<ColorSpace> converted_from,
                        const Frame& frame) {
  DrawSlot& slot = slots_[copy_program()];
  slot.values =
      converted_from ? ColorConversion::values_for(*converted_from, frame) : ConverterValues{};
  plan_copy(slot, source, FramePlan::kOutput, frame);
}

// Copies the input into the history. A draw is used rather than a transfer, since it accepts any
// input format and needs no further usage flags on the host's image.
void Planner::plan_history(const Frame& frame) {
  if (history_.empty()) return;
  std::ranges::rotate(history_, history_.end() - 1);
  plan_.images[history_.front()] = history_image(picture_size(frame), frame.input_format);
  plan_copy(slots_[copy_program() + kHistorySlot], {picture_image_}, history_.front(), frame);
}

Result<> Planner::plan_shown_pass(const Frame& frame) {
  const std::uint32_t pass = frame.show_pass.value_or(0);
  if (!options_.inspect_passes || pass >= layouts_.size() ||
      plan_.images[output_image(pass)].role == Role::Unused) {
    return error(Code::BadArgument,
                 "pass {} cannot be shown: it needs inspect_passes, and a frame in which it ran",
                 pass);
  }
  if (frame.reruns_shown_pass) return plan_rerun(pass, frame);
  if (sample_type_of(layouts_[pass].image.format) != SampleType::Float) {
    return error(Code::Unsupported, "pass {} holds integers, which have no colours to show", pass);
  }
  plan_blit({output_image(pass)}, std::nullopt, frame);
  return {};
}

Result<> Planner::plan_rerun(std::uint32_t pass, const Frame& frame) {
  const PlannedImage& image = layouts_[pass].image;
  if (!key_ || !layouts_[pass].is_drawn || frame.output_size != image.size) {
    return error(Code::BadArgument,
                 "pass {} can run again only if it ran, and to an output of {}x{}", pass,
                 image.size.width, image.size.height);
  }
  viewport_.size = key_->sizes.viewport;
  // An integer output is cleared in a way of its own.
  if (sample_type_of(image.format) != SampleType::Float)
    plan_.images[FramePlan::kOutput].format = image.format;
  const DrawSlot& slot = slots_[pass];
  add_draw(slot, pass, FramePlan::kOutput, image.size, frame);
  for (const Edge& edge : graph_.inputs_of(pass)) {
    TextureInput input = input_for(edge.source);
    // The frame's own input has since gone to the front of the history.
    if (edge.source.kind == Kind::History && edge.crosses_frames())
      input.image = history_at(edge.source.index);
    add_input(slot.bindings.textures[edge.texture], input);
  }
  return {};
}

void Planner::add_draw(const DrawSlot& slot, std::uint32_t pass, std::uint32_t target,
                       Size output_size, const Frame& frame, const Matrix* mvp) {
  const bool is_rerun = frame.show_pass && frame.reruns_shown_pass;
  const bool is_final = target == FramePlan::kOutput && !is_rerun;
  // Another quad would round the varyings differently, and so change what nearest samples read.
  const bool is_as_final = has_diverted_pass_ && slot.program + 1 == layouts_.size();
  const Matrix usual_mvp = is_final      ? final_mvp(frame, device_)
                           : is_as_final ? final_mvp({}, device_)
                                         : inner_mvp(device_);
  const BuiltinInputs facts{frame, mvp != nullptr ? *mvp : usual_mvp, output_size, viewport_.size,
                            compiled_->preset.passes[pass].settings.frame_count_mod};
  const float* const values = slot.program == copy_program() ? slot.values.data() : values_.data();
  const auto fill = [&](const std::optional<BufferBinding>& block, UniformRange range,
                        const std::vector<UniformSource>& sources) {
    for (std::size_t i = 0; block && i < sources.size(); ++i) {
      std::uint8_t* out = &plan_.uniform_bytes[range.offset + block->members[i].offset];
      const UniformSource& source = sources[i];
      if (source.kind == UniformSource::Kind::Parameter) {
        std::memcpy(out, &values[source.parameter], sizeof(float));
      } else if (source.kind == UniformSource::Kind::TextureSize) {
        write_size(out, size_of(reflect::resolve_source(source.texture, pass)));
      } else {
        write_builtin(out, source.builtin, facts);
      }
    }
  };
  const PassInputs& inputs = plan_.programs[slot.program].inputs;
  fill(slot.bindings.uniforms, slot.uniforms, inputs.uniforms);
  fill(slot.bindings.push_constants, slot.push_constants, inputs.push_constants);

  const Rect viewport = is_final ? viewport_ : Rect{0, 0, output_size};
  plan_.steps.push_back(
      {Step::Kind::Draw, target, slot.program, viewport,
       is_final && frame.clear_output ? Rect{0, 0, frame.output_size}
                                      : clipped(viewport, plan_.images[target].size),
       device_.uses_clip_quad && !is_final && !is_as_final && mvp == nullptr ? Quad::Clip
                                                                             : Quad::Unit,
       slot.uniforms, slot.push_constants, static_cast<std::uint32_t>(plan_.inputs.size())});
  // Clearing to opaque and masking alpha needs no further draw, and no variant of the program.
  Step& step = plan_.steps.back();
  step.clears_opaque = is_final && clears_output_opaque(frame);
  step.masks_alpha = step.clears_opaque && options_.output_alpha == OutputAlpha::Opaque &&
                     !plan_.programs[slot.program].is_opaque;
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

std::uint32_t Planner::history_at(std::size_t age) const {
  for (std::size_t i = age + 1; i-- > 0;) {
    if (plan_.images[history_[i]].role != Role::Unused) return history_[i];
  }
  return picture_image_;
}

std::uint32_t Planner::feedback_image(std::uint32_t pass, bool previous) const {
  return first_feedback_ + 2 * pass + (odd_frame_ != previous ? 1 : 0);
}

std::uint32_t Planner::output_image(std::uint32_t pass) const {
  const PassLayout& layout = layouts_[layouts_[pass].owner];
  if (layout.image.role == Role::Output) return FramePlan::kOutput;
  return layout.has_feedback ? feedback_image(layout.owner, false)
                             : first_shared_ + layout.shared_image;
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
    case Kind::History: return of_pass(index == 0 ? picture_image_ : history_at(index - 1));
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
  if (kind == Kind::PassOutput ||
      (kind == Kind::PassFeedback && index < layouts_.size() && !layouts_[index].has_feedback))
    return layouts_[index].image.size;
  return plan_.images[input_for(resolved).image].size;
}

void Planner::forget_images() {
  std::fill(plan_.images.begin() + blank_image_, plan_.images.end(), PlannedImage{});
  has_mipmaps_.assign(has_mipmaps_.size(), false);
  has_short_history_ = false;
  settling_frames_ = 0;
  redraws_.reset();
}

void Planner::continue_from(Planner& other) {
  odd_frame_ = other.odd_frame_;
  key_.reset();
  forget_images();
  has_short_history_ = other.has_short_history_;
  settling_frames_ = other.settling_frames_;
  plan_.images.resize(std::max(plan_.images.size(), other.plan_.images.size()));
  std::copy(other.plan_.images.begin() + first_feedback_,
            other.plan_.images.begin() + first_history_, plan_.images.begin() + first_feedback_);

  // Baking may have changed how far back the passes look.
  const std::size_t wanted = history_.size();
  history_.clear();
  for (std::size_t age = 0; age < std::min(wanted, other.history_.size()); ++age) {
    history_.push_back(other.history_[age]);
    plan_.images[history_.back()] = other.plan_.images[history_.back()];
  }
  for (std::uint32_t index = first_history_; history_.size() < wanted; ++index) {
    if (std::ranges::count(history_, index) == 0) history_.push_back(index);
  }
  other.forget_images();
}

}  // namespace halation::runtime
