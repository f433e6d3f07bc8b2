#include "runtime/device/image_table.hpp"

#include <algorithm>
#include <map>

namespace halation::runtime {
namespace {

bool is_target(const ImageRequest& request) {
  return request.description.role == PlannedImage::Role::Target;
}

}  // namespace

bool ImageTable::holds_texture(std::size_t number) const {
  return number < images_.size() && images_[number].request.pixels != nullptr;
}

std::vector<std::pair<std::size_t, ImageRequest>> ImageTable::missing_textures(
    const FramePlan& plan) const {
  std::vector<std::pair<std::size_t, ImageRequest>> missing;
  for (std::size_t number = 0; number < plan.images.size(); ++number) {
    const PlannedImage& image = plan.images[number];
    if (image.role == PlannedImage::Role::Texture && !holds_texture(number))
      missing.emplace_back(number, ImageRequest{image, plan.textures[image.texture].get()});
  }
  return missing;
}

void ImageTable::add_texture(std::size_t number, const ImageRequest& request, Handle texture) {
  if (holds_texture(number)) return;
  images_.resize(std::max(images_.size(), number + 1));
  images_[number] = {request, std::move(texture)};
}

// Retired images are reused, since only a successful frame can free them. So a chain that ran out
// of memory while growing can return to its old size without allocating.
Result<> ImageTable::update(const FramePlan& plan, std::uint64_t frame) {
  const std::uint32_t in_flight = backend_.frames_in_flight();
  retired_.remove_if([&](const Retired& each) { return frame >= each.since + in_flight; });
  for (const auto& [number, request] : missing_textures(plan)) {
    ASSIGN_OR_RETURN(Handle texture, backend_.make_image(request));
    add_texture(number, request, std::move(texture));
  }
  images_.resize(std::max(images_.size(), plan.images.size()));

  std::vector<std::pair<std::size_t, ImageRequest>> changes;
  for (std::size_t number = FramePlan::kOutput + 1; number < plan.images.size(); ++number) {
    ImageRequest wanted{plan.images[number]};
    if (number == FramePlan::kLayer && is_target(wanted))
      wanted.host_format = backend_.layer_format();
    if (images_[number].request != wanted && !holds_texture(number))
      changes.emplace_back(number, wanted);
  }
  // MSVC allocates even for an empty list or map.
  if (changes.empty()) return {};

  std::list<Retired> made;
  std::map<Retired*, std::size_t> swaps;
  for (const auto& [number, wanted] : changes) {
    if (in_flight == 0) images_[number] = {};
    const auto old = std::ranges::find_if(retired_, [&, &request = wanted](Retired& each) {
      return each.image.request == request && !swaps.contains(&each);
    });
    Retired& replacement = old != retired_.end() ? *old : made.emplace_back();
    if (old == retired_.end() && is_target(wanted)) {
      ASSIGN_OR_RETURN(replacement.image.handle, backend_.make_image(wanted));
      replacement.image.request = wanted;
    }
    swaps[&replacement] = number;
  }
  for (const auto& [replacement, number] : swaps) {
    std::swap(images_[number], replacement->image);
    replacement->since = frame;
  }
  retired_.splice(retired_.end(), made);
  return {};
}

void ImageTable::add_labels(const FramePlan& plan, const Labels& labels) {
  for (std::uint32_t number = 0; number < plan.images.size(); ++number) {
    Entry& image = images_[number];
    if (!image.handle || image.has_label) continue;
    const std::string label = labels.of_image(plan, number);
    image.has_label = !label.empty();
    if (image.has_label) backend_.label_image(image.handle, label);
  }
}

void ImageTable::swap_targets(ImageTable& other) {
  images_.resize(std::max(images_.size(), other.images_.size()));
  other.images_.resize(images_.size());
  for (std::size_t number = 0; number < images_.size(); ++number) {
    Entry& ours = images_[number];
    Entry& theirs = other.images_[number];
    if (!is_target(theirs.request)) continue;
    std::swap(ours, theirs);
    backend_.adopt_image(ours.handle);
    if (theirs.handle) other.backend_.adopt_image(theirs.handle);
  }
}

}  // namespace halation::runtime
