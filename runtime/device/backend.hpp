// What a graphics API must supply: it makes an image, makes a pipeline and records steps. A backend
// knows nothing about presets. Ordering, sharing, cancelling and retiring are in Device.
#pragma once

#include <chrono>
#include <compare>
#include <functional>
#include <span>
#include <typeinfo>

#include "core/errors.hpp"
#include "halation/plan.hpp"

namespace halation::loader {
struct Bytecode;
}

namespace halation::runtime {

class ImageTable;

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

inline constexpr std::uint32_t kMostFramesInFlight = 32;

/// An image or a pipeline. Only the backend that made it knows its type.
using Handle = std::shared_ptr<void>;

/// Refers to the host's images for one frame, in the struct of one API, such as GlTargets.
class HostTargets {
 public:
  template <class Targets>
  HostTargets(const Targets& targets) : targets_(&targets), type_(&typeid(Targets)) {}

  /// Fails if the targets are those of another API.
  template <class Targets>
  Result<Targets> as() const {
    if (*type_ == typeid(Targets)) return *static_cast<const Targets*>(targets_);
    return error(Code::BadArgument, "the chain was created for another graphics API");
  }

 private:
  const void* targets_;
  const std::type_info* type_;
};

/// How long a call may block to get pipelines ready.
enum class Wait {
  Never,       ///< Do one small step.
  UntilReady,  ///< Do all that is left, so that no later frame stalls.
  ForDraw,     ///< A frame follows at once, so leave out what it would do anyway.
};

/// Where an API lets its driver compile. DriverHabits finds out what the driver really does.
enum class Compiling {
  OnDrawingThread,
  InBackground,  ///< On the thread that calls `make_pipeline`, or for as long as `is_compiling`.
  Unobservable,  ///< Perhaps on the driver's own threads, for a time that nobody can ask about.
};

/// One of a plan's Draw steps.
struct Draw {
  const FramePlan& plan;
  const Step& step;

  std::span<const TextureInput> inputs() const {
    return std::span(plan.inputs).subspan(step.first_input, step.input_count);
  }
};

/// What a pipeline depends on, beside its program. A backend leaves at zero what does not matter.
struct PipelineState {
  std::uint32_t format = 0;  ///< The API's own number for the format that is drawn to.
  bool masks_alpha = false;

  auto operator<=>(const PipelineState&) const = default;
};

struct PipelineRequest {
  const CompiledProgram<AnyTarget>& program;
  const loader::Bytecode* bytecode;  ///< It is null unless the program is HLSL, DXBC or DXIL.
  PipelineState state;
  std::string_view
      binary{};  ///< The driver made this for the same request before. It may be empty.
  /// Takes the driver's new binary, and does not wait for the disk. It is empty if none is wanted.
  std::function<void(std::string)> store_binary{};
};

struct ImageRequest {
  PlannedImage description{};
  const Image* pixels = nullptr;  ///< A texture has these for its first level.
  std::uint32_t host_format = 0;  ///< For FramePlan::kLayer, this is what `layer_format` gave.

  bool operator==(const ImageRequest&) const = default;
};

/// Everything that one frame is recorded with. It all stays alive until the frame has finished.
struct Recording {
  const FramePlan& plan;
  const ImageTable& images;
  std::span<const Handle> pipelines;  ///< There is one for each Draw step.
  std::size_t slot;                   ///< No frame that is still in flight has this number.
  std::uint32_t timed_programs;       ///< A draw is timed if its program's number is below this.
  /// If set, the steps are timed with this timer, whose number is below kMostFramesInFlight.
  std::optional<std::uint32_t> frame_timer;
  /// There is one for each program, if the backend `takes_labels`.
  std::span<const std::string> labels;

  /// Returns the name of a draw for a debugger, or null if it has none.
  const std::string* label_of(const Step& step) const {
    return step.program < labels.size() ? &labels[step.program] : nullptr;
  }
};

/// Returns the pixels of an image that was copied in a frame. That frame must have finished.
using PendingImage = std::function<Result<Image>()>;

/// Copies rows of pixels that take four bytes each.
inline void copy_rows(const std::uint8_t* from, std::size_t from_pitch, std::uint8_t* to,
                      std::size_t to_pitch, Size size) {
  for (std::size_t y = 0; y < size.height; ++y)
    std::copy_n(from + y * from_pitch, std::size_t{4} * size.width, to + y * to_pitch);
}

inline Image image_of_rows(const std::uint8_t* rows, std::size_t pitch, Size size) {
  Image image{size, std::vector<std::uint8_t>(std::size_t{4} * size.width * size.height)};
  copy_rows(rows, pitch, image.pixels.data(), std::size_t{4} * size.width, size);
  return image;
}

/// Calls come from the thread that draws, unless a function says otherwise.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Says what the device can do. The graph works around what it cannot.
  virtual DeviceTraits traits() const = 0;
  /// Returns every target that the device takes. The first is the one to compile sources for.
  virtual std::vector<AnyTarget> runnable_targets() const = 0;

  /// Keeps the targets for `record`. It fails if they are incomplete, or not what the frame says.
  /// It is called before the frame is planned, so that such an error keeps the history.
  virtual Result<> accept_targets(const Frame& frame, const HostTargets& targets) = 0;
  /// Returns whether the accepted input may have another size than its frame says.
  virtual bool may_stretch_input() const { return false; }

  /// Makes an image of the role Texture or Target.
  virtual Result<Handle> make_image(const ImageRequest& request) = 0;
  virtual Result<Handle> make_pipeline(const PipelineRequest& request) = 0;
  /// Carries out a plan, with the targets that were last accepted.
  virtual Result<> record(const Recording& frame) = 0;

  // The rest have defaults that suit an API without the matter in question.

  /// Returns the state of the pipeline that a draw needs, or nothing if that depends on targets
  /// that are yet to be accepted.
  virtual std::optional<PipelineState> state_for(Draw /*draw*/) const { return PipelineState{}; }
  /// Returns how many frames the GPU may be behind, or 0 if the API itself keeps alive whatever the
  /// GPU still needs.
  virtual std::uint32_t frames_in_flight() const { return 0; }
  /// If this is true, `make_image` and `make_pipeline` are also called on other threads.
  virtual bool is_free_threaded() const { return false; }
  virtual Compiling compiling() const {
    return is_free_threaded() ? Compiling::InBackground : Compiling::OnDrawingThread;
  }
  /// Returns the bytes that tell this driver's binaries from another's, or none if it has none.
  virtual std::string driver_identity() const { return {}; }
  /// Returns the API's number for the input's format, if a copy of its layer must have that format.
  virtual std::uint32_t layer_format() const { return 0; }

  enum class Work { Building, Drawing };
  /// These surround all work on the thread that draws, so that the host's state can be restored.
  /// `texture_slots` has a bit for each slot that will be bound.
  virtual Result<> enter(Work /*work*/, std::uint32_t /*texture_slots*/) { return {}; }
  virtual void leave() {}

  /// A driver may go on compiling after `make_pipeline`. `finish_pipeline` waits for it, and is
  /// called before each use.
  virtual bool is_compiling(const Handle& /*pipeline*/) const { return false; }
  virtual Result<> finish_pipeline(const Handle& /*pipeline*/) { return {}; }
  /// A driver may compile once more at a first draw, for the images that are bound then. If this is
  /// true, `warm_up` is called for each draw at several common sizes. It returns whether it drew.
  virtual bool needs_warm_up() const { return false; }
  virtual bool warm_up(const Handle& /*pipeline*/, Draw /*draw*/, Wait /*wait*/) { return false; }

  /// Copies an 8-bit Target for the processor, after the steps that `record` has just carried out.
  virtual Result<PendingImage> begin_read(const Handle& /*image*/) {
    return error(Code::Unsupported, "this backend cannot read images");
  }

  /// Returns whether a copy is still under way, if the API has no `frames_in_flight` to go by.
  virtual bool is_reading() const { return false; }

  /// Returns whether the host has turned on the API's labels for debuggers such as RenderDoc.
  virtual bool takes_labels() const { return false; }
  virtual void label_image(const Handle& /*image*/, const std::string& /*label*/) {}
  virtual void label_pipeline(const Handle& /*pipeline*/, const std::string& /*label*/) {}

  /// Returns the GPU time of each timed program in the last frame, in milliseconds.
  virtual std::vector<double> pass_times() { return {}; }
  /// Returns what a frame's timer measured, if the API knows that without waiting. The frame is no
  /// longer in flight.
  virtual std::optional<Milliseconds> frame_time(std::uint32_t /*timer*/) { return std::nullopt; }
  /// The driver's calls are timed by this clock.
  virtual Clock::time_point now() const { return Clock::now(); }

  /// Returns the host's device. Backends of one type with the same device can swap their images.
  virtual const void* host_device() const { return nullptr; }
  /// Becomes the owner of an image that another backend has made.
  virtual void adopt_image(const Handle& /*image*/) {}

  /// Keeps the backend and its objects from making calls that a lost device forbids when they are
  /// destroyed, which is all that may follow.
  virtual void abandon() {}
};

/// Each backend's folder has a `create_backend` that takes the host's device and returns this.
using NewBackend = Result<std::unique_ptr<Backend>>;

/// Returns the target to compile for. If `preset` is from a pack, it prefers one that the pack
/// holds.
Result<AnyTarget> best_target(const NewBackend& backend, const Preset* preset);

inline Result<> check_frames_in_flight(std::uint32_t count) {
  if (count > 0 && count <= kMostFramesInFlight) return {};
  return error(Code::BadArgument, "frames in flight must be from 1 to {}", kMostFramesInFlight);
}

/// Calls `body` between a backend's `enter` and `leave`.
template <class Body>
auto within(Backend& backend, Backend::Work work, std::span<const FramePlan> plans, Body body)
    -> decltype(body()) {
  std::uint32_t texture_slots = 0;
  for (const FramePlan& plan : plans) {
    for (const TextureInput& input : plan.inputs) texture_slots |= 1U << input.slot;
  }
  RETURN_IF_FAILED(backend.enter(work, texture_slots));
  const std::unique_ptr<Backend, void (*)(Backend*)> scope(&backend,
                                                           [](Backend* each) { each->leave(); });
  return body();
}

}  // namespace halation::runtime
