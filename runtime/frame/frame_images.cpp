#include "runtime/frame/frame_images.hpp"

#include <algorithm>

namespace halation::runtime {
namespace {

using Kind = GraphImage::Kind;

constexpr std::uint32_t kFirstTexture = FramePlan::kLayer + 1;

// After this many frames, feedback that keeps 95% a frame is within half a step of 8 bits.
constexpr std::uint32_t kSettlingFrames = 120;

}  // namespace

FrameImages::FrameImages(FramePlan& plan, const CompiledPreset<AnyTarget>& compiled,
                         std::uint32_t history_depth)
    : plan_(plan),
      first_black_(kFirstTexture + static_cast<std::uint32_t>(compiled.preset.textures.size())),
      first_feedback_(first_black_ + 2),
      first_history_(first_feedback_ + 2 * static_cast<std::uint32_t>(compiled.passes.size())),
      first_scratch_(first_history_) {
  while (history_depth > 0 && history_.size() <= history_depth)
    history_.push_back(first_scratch_++);
  plan_.images.resize(first_scratch_);
}

void FrameImages::adopt(const RenderGraph& graph) {
  std::vector<PlannedImage> images(plan_.images.size());
  std::copy_n(plan_.images.begin(), first_feedback_, images.begin());
  images[FramePlan::kLayer] = {};
  for (const std::uint32_t number : history_) images[number] = plan_.images[number];
  for (const Node& node : graph.nodes) {
    const GraphImage& output = graph.output_of(node);
    const std::uint32_t number = number_of(output, 0);
    images.resize(std::max<std::size_t>(images.size(), number + 1));
    if (output.kind != Kind::Feedback) continue;
    for (const std::uint32_t each : {number, number_of(output, 1)})
      images[each] = plan_.images[each];
  }
  plan_.images = std::move(images);
}

// A paused frame takes the last one's place. So it draws to the same feedback images, and takes the
// last input out of the history, where the spare image still holds the oldest one.
void FrameImages::start_frame(const RenderGraph& graph, bool is_paused) {
  if (!is_paused || settling_frames_ > 0) is_odd_frame_ = !is_odd_frame_;
  settling_frames_ = is_paused && settling_frames_ > 0 ? settling_frames_ - 1 : 0;
  if (is_paused && !history_.empty()) std::ranges::rotate(history_, history_.begin() + 1);

  // A running game replaces the zeros of new images within moments, but a pause would leave them in
  // the picture.
  const Size picture = graph.images[graph.picture].description.size;
  for (std::size_t age = 0; age + 1 < history_.size(); ++age) {
    has_short_history_ |= is_paused && !exists(history_[age]);
    if (!has_short_history_) clear_if_new(history_[age], {PlannedImage::Role::Target, picture});
  }
  for (const GraphImage& image : graph.images) {
    if (image.kind == Kind::Layer) plan_.images[FramePlan::kLayer] = image.description;
    if (image.kind == Kind::Feedback && clear_if_new(number_of(image, 1), image.description) &&
        is_paused)
      settling_frames_ = kSettlingFrames;
  }
}

std::uint32_t FrameImages::to_read(const RenderGraph& graph, ImageRef source) {
  const GraphImage& image = graph.images[source.image];
  if (image.kind == Kind::History) {
    for (std::size_t age = source.age; age-- > 0;) {
      if (exists(history_[age])) return history_[age];
    }
    return to_read(graph, {graph.picture});
  }
  const std::uint32_t number = number_of(image, source.age);
  if (image.kind == Kind::Texture) plan_.images[number] = image.description;
  if (image.kind == Kind::Black) clear_if_new(number, image.description, image.index == 1);
  return number;
}

std::uint32_t FrameImages::to_write(const RenderGraph& graph, ImageId image) {
  const GraphImage& written = graph.images[image];
  if (written.kind == Kind::History) std::ranges::rotate(history_, history_.end() - 1);
  const std::uint32_t number = number_of(written, 0);
  if (written.kind != Kind::Output) plan_.images[number] = written.description;
  return number;
}

std::uint32_t FrameImages::number_of(const GraphImage& image, std::uint32_t age) const {
  switch (image.kind) {
    case Kind::Input: return FramePlan::kInput;
    case Kind::Output: return FramePlan::kOutput;
    case Kind::Layer: return FramePlan::kLayer;
    case Kind::Texture: return kFirstTexture + image.index;
    case Kind::Black: return first_black_ + image.index;
    case Kind::History: return history_[age];
    case Kind::Feedback:
      return first_feedback_ + 2 * image.index + (is_odd_frame_ != (age > 0) ? 1 : 0);
    case Kind::Scratch: break;
  }
  return first_scratch_ + image.index;
}

bool FrameImages::exists(std::uint32_t number) const {
  return plan_.images[number].role != PlannedImage::Role::Unused;
}

bool FrameImages::clear_if_new(std::uint32_t number, const PlannedImage& image, bool is_opaque) {
  if (exists(number)) return false;
  plan_.images[number] = image;
  plan_.steps.push_back({.kind = Step::Kind::Clear, .image = number, .clears_opaque = is_opaque});
  return true;
}

void FrameImages::forget() {
  std::fill(plan_.images.begin() + first_black_, plan_.images.end(), PlannedImage{});
  has_short_history_ = false;
  settling_frames_ = 0;
}

void FrameImages::continue_from(const FrameImages& other) {
  forget();
  is_odd_frame_ = other.is_odd_frame_;
  has_short_history_ = other.has_short_history_;
  settling_frames_ = other.settling_frames_;
  first_scratch_ = std::max(first_scratch_, other.first_scratch_);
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
  for (std::uint32_t number = first_history_; history_.size() < wanted; ++number) {
    if (std::ranges::count(history_, number) == 0) history_.push_back(number);
  }
}

}  // namespace halation::runtime
