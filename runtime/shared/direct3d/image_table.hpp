#pragma once

#include "runtime/shared/direct3d/api.hpp"
#include "runtime/shared/target_images.hpp"

namespace halation::runtime::direct3d {

/// Holds a Direct3D chain's images by their numbers in the plan. `Device` has a type `Image` with a
/// `description` and a `format`, and `make_image(description, format, pixels)`.
template <class Device>
class ImageTable {
 public:
  using GpuImage = typename Device::Image;

  ImageTable(const Device& device, std::size_t frames_in_flight)
      : device_(device), retired_(frames_in_flight) {}

  bool is_layer(std::size_t index) const { return index == layer_index_; }
  GpuImage& operator[](std::size_t index) {
    if (is_layer(index)) return layer_;
    return textures_[index].description.role == Role::Texture ? textures_[index] : targets_[index];
  }

  /// Creates one texture that the plan needs. Returns true if none was missing.
  Result<bool> prepare_texture(const FramePlan& plan) {
    textures_.resize(std::max(textures_.size(), plan.images.size()));
    for (std::size_t i = 0; i < plan.images.size(); ++i) {
      const PlannedImage& wanted = plan.images[i];
      if (wanted.role != Role::Texture || textures_[i].description == wanted) continue;
      ASSIGN_OR_RETURN(textures_[i], device_.make_image(wanted, to_dxgi(wanted.format),
                                                        plan.textures[wanted.texture].get()));
      return false;
    }
    return true;
  }

  /// Makes the images match the plan of the frame numbered `frame`. Direct3D copies only between
  /// formats of one family, so the copy of the input's layer gets `input_format`, and the backend
  /// must keep it alive for the frames in flight.
  Result<> update(const FramePlan& plan, DXGI_FORMAT input_format, std::uint64_t frame) {
    for (bool is_whole = false; !is_whole;) {
      ASSIGN_OR_RETURN(is_whole, prepare_texture(plan));
    }
    planned_ = plan.images;
    const auto copy = std::ranges::find(plan.steps, Step::Kind::CopyLayer, &Step::kind);
    if (copy != plan.steps.end()) layer_index_ = copy->image;
    const PlannedImage layer =
        layer_index_ ? std::exchange(planned_[*layer_index_], {}) : PlannedImage{};
    if (layer.role == Role::Unused) {
      layer_ = {};
    } else if (layer_.description != layer || layer_.format != input_format) {
      ASSIGN_OR_RETURN(layer_, device_.make_image(layer, input_format, nullptr));
    }
    for (PlannedImage& image : planned_) {
      if (image.role == Role::Texture) image = {};
    }
    return retired_.update(targets_, planned_, frame, [this](const PlannedImage& wanted) {
      return device_.make_image(wanted, to_dxgi(wanted.format), nullptr);
    });
  }

  void swap_targets(ImageTable& other) { runtime::swap_targets(targets_, other.targets_); }

 private:
  using Role = PlannedImage::Role;

  const Device& device_;
  std::vector<GpuImage> textures_;  // A texture is kept even while no plan names it.
  std::vector<GpuImage> targets_;
  RetiredImages<GpuImage> retired_;
  std::optional<std::uint32_t> layer_index_;
  GpuImage layer_;
  std::vector<PlannedImage> planned_;
};

}  // namespace halation::runtime::direct3d
