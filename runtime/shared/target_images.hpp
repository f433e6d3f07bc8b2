// Keeps a backend's images in step with the plan's. `GpuImage` has a PlannedImage `description`.
#pragma once

#include <algorithm>
#include <list>
#include <map>

#include "core/errors.hpp"
#include "halation/plan.hpp"

namespace halation::runtime {

/// Swaps the elements that hold a Target in `theirs`.
template <class GpuImage>
void swap_targets(std::vector<GpuImage>& ours, std::vector<GpuImage>& theirs) {
  ours.resize(std::max(ours.size(), theirs.size()));
  theirs.resize(ours.size());
  for (std::size_t i = 0; i < ours.size(); ++i) {
    if (theirs[i].description.role == PlannedImage::Role::Target) std::swap(ours[i], theirs[i]);
  }
}

/// Does the same for images that point to what will destroy them, and gives each its new owner's.
template <class GpuImage, class Owner>
void swap_targets(std::vector<GpuImage>& ours, const Owner& our_owner,
                  std::vector<GpuImage>& theirs, const Owner& their_owner) {
  swap_targets(ours, theirs);
  for (GpuImage& image : ours) image.hand_to(our_owner);
  for (GpuImage& image : theirs) image.hand_to(their_owner);
}

/// Keeps replaced images alive until the frames in flight have finished, for APIs that require it.
template <class GpuImage>
class RetiredImages {
 public:
  explicit RetiredImages(std::size_t frames_in_flight) : frames_in_flight_(frames_in_flight) {}

  /// Makes `images` match `planned` for the frame numbered `frame`, and retires those that it
  /// replaces. `make` returns a Result with a new Target image. If one fails, `images` is
  /// unchanged.
  ///
  /// It reuses retired images, since only a successful frame can free them. So a chain that ran out
  /// of memory while growing can return to its old size without allocating.
  template <class Make>
  Result<> update(std::vector<GpuImage>& images, const std::vector<PlannedImage>& planned,
                  std::uint64_t frame, Make make) {
    retired_.remove_if(
        [&](const Retired& each) { return frame >= each.since + frames_in_flight_; });
    images.resize(std::max(images.size(), planned.size()));

    std::list<Retired> made;
    std::map<Retired*, std::size_t> swaps;
    for (std::size_t i = FramePlan::kOutput + 1; i < planned.size(); ++i) {
      if (images[i].description == planned[i]) continue;
      const auto old = std::ranges::find_if(retired_, [&](Retired& each) {
        return each.image.description == planned[i] && !swaps.contains(&each);
      });
      Retired& replacement = old != retired_.end() ? *old : made.emplace_back();
      if (old == retired_.end() && planned[i].role == PlannedImage::Role::Target) {
        ASSIGN_OR_RETURN(replacement.image, make(planned[i]));
      }
      swaps[&replacement] = i;
    }
    for (const auto& [replacement, index] : swaps) {
      std::swap(images[index], replacement->image);
      replacement->since = frame;
    }
    retired_.splice(retired_.end(), made);
    return {};
  }

 private:
  struct Retired {
    GpuImage image;
    std::uint64_t since = 0;  // It is kept until the frames before this one have finished.
  };

  std::size_t frames_in_flight_;
  std::list<Retired> retired_;
};

}  // namespace halation::runtime
