// Copies frames for screenshots. The host's output may not be readable, so a captured frame draws
// its last pass twice, the second time into an image of ours.
#pragma once

#include "runtime/device/backend.hpp"

namespace halation::runtime {

inline bool draws_to_output(const Step& step) {
  return step.kind == Step::Kind::Draw && step.image == FramePlan::kOutput;
}

struct CapturePlan {
  FramePlan plan;  ///< Its last image gets what the output gets.
  Rect area;       ///< The part of that image which the viewport covers.
};

/// `plan` must draw to the output.
CapturePlan with_capture(FramePlan plan);

/// Keeps each copy until its frame has finished. Every request gets exactly one answer.
class Captures {
 public:
  using Done = std::function<void(Result<Image>)>;

  Captures() = default;
  Captures(const Captures&) = delete;
  Captures& operator=(const Captures&) = delete;
  /// The GPU must have finished all frames.
  ~Captures();

  void request(Done done) { wanted_.push_back(std::move(done)); }
  bool is_wanted() const { return !wanted_.empty(); }
  bool has_copies() const { return !copies_.empty(); }
  /// Serves the waiting requests from `image`, which can be read once `frame` frames were drawn.
  void begin(Backend& backend, Handle image, Rect area, std::uint64_t frame);
  void fail(const Diagnostic& cause);
  /// Answers the requests whose copies have ended before the frame with this number.
  void collect(std::uint64_t frame);
  void abandon();

 private:
  struct Copy {
    Handle image;
    Result<PendingImage> pixels;
    Rect area;
    std::uint64_t ready_at;
    std::vector<Done> requests;
  };

  std::vector<Done> wanted_;
  std::vector<Copy> copies_;  // The oldest comes first.
};

}  // namespace halation::runtime
