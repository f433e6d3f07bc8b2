#pragma once

#include <list>

#include "runtime/device/backend.hpp"
#include "runtime/graph/labels.hpp"

namespace halation::runtime {

/// Holds one chain's images by their numbers in its plans.
class ImageTable {
 public:
  explicit ImageTable(Backend& backend) : backend_(backend) {}

  /// `Native` is the type that the backend's `make_image` made.
  template <class Native>
  Native& get(std::size_t number) const {
    return *static_cast<Native*>(images_[number].handle.get());
  }

  /// Returns the requests for the textures that a plan needs and the table lacks, by their numbers.
  std::vector<std::pair<std::size_t, ImageRequest>> missing_textures(const FramePlan& plan) const;
  /// A texture stays for good, even while no plan uses it.
  void add_texture(std::size_t number, const ImageRequest& request, Handle texture);

  /// Makes the images match the plan of the frame numbered `frame`. Where frames are in flight, a
  /// failure changes no Target.
  Result<> update(const FramePlan& plan, std::uint64_t frame);

  /// Removes an image from the table, and returns it.
  Handle take(std::size_t number) { return std::exchange(images_[number], {}).handle; }
  /// Gives each of the plan's images its label, unless it has one.
  void add_labels(const FramePlan& plan, const Labels& labels);
  /// Takes the other table's Targets, and leaves it those that they replace.
  void swap_targets(ImageTable& other);

 private:
  struct Entry {
    ImageRequest request{};
    Handle handle{};
    bool has_label = false;
  };
  struct Retired {
    Entry image{};
    std::uint64_t since = 0;  // It is kept until the frames before this one have finished.
  };

  bool holds_texture(std::size_t number) const;

  Backend& backend_;
  std::vector<Entry> images_;
  std::list<Retired> retired_;
};

}  // namespace halation::runtime
