// Carries out frame plans on the current OpenGL or OpenGL ES context.
#include "runtime/gl/backend.hpp"

#include <algorithm>

#include "runtime/device/image_table.hpp"
#include "runtime/gl/input_check.hpp"
#include "runtime/gl/state_guard.hpp"
#include "runtime/gl/timers.hpp"
#include "runtime/gl/warm_up.hpp"
#include "targets/languages.hpp"

namespace halation::runtime::gl {
namespace {

Program& program_of(const Handle& pipeline) { return *static_cast<Program*>(pipeline.get()); }

// No driver need take a longer label.
GLsizei length_of(const std::string& label) {
  return static_cast<GLsizei>(std::min<std::size_t>(label.size(), 255));
}

class GlBackend final : public Backend {
 public:
  explicit GlBackend(const Api& api) : api_(api) {}

  DeviceTraits traits() const override { return api_.traits(); }
  Compiling compiling() const override {
    return api_.compiles_in_parallel ? Compiling::InBackground : Compiling::OnDrawingThread;
  }
  std::string driver_identity() const override { return binary_identity(api_); }
  void adopt_image(const Handle& image) override {
    static_cast<GpuImage*>(image.get())->hand_to(api_);
  }

  std::vector<AnyTarget> runnable_targets() const override {
    const Language language = api_.highest_target().language;
    std::vector<AnyTarget> runnable;
    for (const int version : targets::info_of(language).versions) {
      const AnyTarget target = targets::make_target(language, version);
      if (api_.takes(target)) runnable.insert(runnable.begin(), target);
    }
    // GLSL 460 adds nothing that a preset can use, and 450 is the default that caches hold.
    if (runnable.front() == Glsl{460}) std::swap(runnable[0], runnable[1]);
    return runnable;
  }

  Result<> enter(Work work, std::uint32_t texture_slots) override {
    RETURN_IF_FAILED(StateGuard::check_restorable(api_));
    if (work == Work::Drawing) {
      RETURN_IF_FAILED(check_output_name(targets_));
      is_output_proven_ = is_known_complete(output_);
    }
    if (!painter_) {
      const StateGuard guard(api_, 0);
      output_framebuffer_ = Object(api_.GenFramebuffers, api_.DeleteFramebuffers);
      painter_ = std::make_unique<Painter>(api_);
    }
    guard_.emplace(api_, texture_slots);
    return {};
  }
  void leave() override { guard_.reset(); }

  Result<Handle> make_image(const ImageRequest& request) override {
    const void* pixels = request.pixels != nullptr ? request.pixels->pixels.data() : nullptr;
    ASSIGN_OR_RETURN(GpuImage made, painter_->make_image(request.description, pixels));
    return Handle(std::make_shared<GpuImage>(std::move(made)));
  }

  Result<Handle> make_pipeline(const PipelineRequest& request) override {
    return Handle(std::make_shared<Program>(api_, request));
  }
  bool is_compiling(const Handle& pipeline) const override {
    return program_of(pipeline).is_compiling();
  }
  Result<> finish_pipeline(const Handle& pipeline) override {
    return program_of(pipeline).finish();
  }
  bool needs_warm_up() const override { return true; }
  bool warm_up(const Handle& pipeline, Draw draw, Wait wait) override {
    return wait != Wait::ForDraw && warm_up_.run(api_, *painter_, program_of(pipeline), draw);
  }

  Result<PendingImage> begin_read(const Handle& image) override {
    ASSIGN_OR_RETURN(Image pixels, painter_->read(*static_cast<GpuImage*>(image.get())));
    return PendingImage([pixels = std::move(pixels)] { return pixels; });
  }

  bool takes_labels() const override { return api_.ObjectLabel != nullptr; }
  void label_image(const Handle& image, const std::string& label) override {
    api_.ObjectLabel(GL_TEXTURE, static_cast<GpuImage*>(image.get())->texture, length_of(label),
                     label.c_str());
  }
  void label_pipeline(const Handle& pipeline, const std::string& label) override {
    api_.ObjectLabel(GL_PROGRAM, program_of(pipeline).name(), length_of(label), label.c_str());
  }

  std::vector<double> pass_times() override { return timers_.pass_times(); }
  std::optional<Milliseconds> frame_time(std::uint32_t timer) override {
    return timers_.frame_time(timer);
  }

  void abandon() override { api_ = {}; }

  Result<> accept_targets(const Frame& frame, const HostTargets& host) override {
    ASSIGN_OR_RETURN(targets_, host.as<GlTargets>());
    if (targets_.input_texture == 0)
      return error(Code::BadArgument, "a frame needs an input texture");
    output_ = {targets_.output_framebuffer, targets_.output_texture, frame.output_size};
    // A frame without a picture reads no input.
    if (frame.input_size.width == 0 || frame.input_size.height == 0) return {};
    ASSIGN_OR_RETURN(may_stretch_input_, input_check_.run(targets_, frame));
    return {};
  }

  bool may_stretch_input() const override { return may_stretch_input_; }

  Result<> record(const Recording& frame) override {
    Result<> drawn = is_output_proven_ ? Result<>() : check_output(targets_);
    if (is_output_proven_ && targets_.output_texture != 0) attach_output(targets_.output_texture);
    if (drawn) {
      timers_.begin_frame(frame);
      drawn = draw_steps(frame);
      timers_.end_frame(frame);
    }
    // An attachment would keep the host's texture alive after the host deletes it.
    if (targets_.output_texture != 0) attach_output(0);
    return drawn;
  }

 private:
  struct Output {
    GLuint framebuffer = 0;
    GLuint texture = 0;
    Size size{};

    bool operator==(const Output&) const = default;
  };

  // Using an invalid name would raise a GL error, which the host would later find.
  Result<> check_output_name(const GlTargets& targets) const {
    const bool exists = targets.output_texture != 0
                            ? api_.IsTexture(targets.output_texture) != GL_FALSE
                            : targets.output_framebuffer == 0 ||
                                  api_.IsFramebuffer(targets.output_framebuffer) != GL_FALSE;
    return exists ? Result<>()
                  : error(Code::BadArgument, "the output is no OpenGL texture or framebuffer");
  }

  GLuint output_of(const GlTargets& targets) const {
    return targets.output_texture != 0 ? output_framebuffer_ : targets.output_framebuffer;
  }

  // Returns whether the output is known to be complete without binding it. A query after a state
  // change would stall a driver that queues calls. A texture counts as complete if it has the name,
  // format and width of the last complete one.
  bool is_known_complete(const Output& output) {
    // A browser waits for its GPU process to answer, and itself refuses a draw to a bad output.
    if (api_.is_webgl) return std::ranges::count(complete_outputs_, output) > 0;
    if (!api_.has_direct_access()) return false;
    if (output.texture == 0)
      return api_.CheckNamedFramebufferStatus(output.framebuffer, GL_DRAW_FRAMEBUFFER) ==
             GL_FRAMEBUFFER_COMPLETE;
    output_storage_[0] = static_cast<GLint>(output.texture);
    api_.GetTextureLevelParameteriv(output.texture, 0, GL_TEXTURE_INTERNAL_FORMAT,
                                    &output_storage_[1]);
    api_.GetTextureLevelParameteriv(output.texture, 0, GL_TEXTURE_WIDTH, &output_storage_[2]);
    return output_storage_ == complete_storage_;
  }

  Result<> check_output(const GlTargets& targets) {
    api_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, output_of(targets));
    if (targets.output_texture != 0) attach_output(targets.output_texture);
    const GLenum status = api_.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
    if (status == GL_FRAMEBUFFER_COMPLETE) {
      complete_storage_ = output_storage_;
      std::ranges::rotate(complete_outputs_, complete_outputs_.begin() + 1);
      complete_outputs_.back() = output_;
      return {};
    }
    // Attaching a texture that is not 2D raised a GL error. We caused it, so we clear it.
    if (targets.output_texture != 0 && status == GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT)
      api_.GetError();
    return error(Code::BadArgument, "OpenGL cannot draw to the output (framebuffer status {:#x})",
                 status);
  }

  void attach_output(GLuint texture) const { painter_->attach(output_framebuffer_, texture); }

  Result<> draw_steps(const Recording& frame) {
    const FramePlan& plan = frame.plan;
    painter_->begin(plan);
    auto pipeline = frame.pipelines.begin();
    for (const Step& step : plan.steps) {
      const Format format = plan.images[step.image].format;
      if (step.image == FramePlan::kOutput) {
        painter_->clear(output_of(targets_), format, plan.clears_output ? nullptr : &step.scissor,
                        step.clears_opaque);
      } else if (const auto& image = frame.images.get<GpuImage>(step.image);
                 step.kind == Step::Kind::CopyLayer) {
        RETURN_IF_FAILED(painter_->copy_layer(targets_.input_texture, plan.input_layer.value_or(0),
                                              step.viewport, image));
      } else {
        if (step.kind != Step::Kind::Mipmap)
          painter_->clear(image.framebuffer, format, nullptr, step.clears_opaque);
        if (step.kind != Step::Kind::Draw) painter_->make_mipmaps(image);
      }
      if (step.kind == Step::Kind::Draw) draw_quad(frame, step, program_of(*pipeline++).name());
    }
    return {};
  }

  void draw_quad(const Recording& frame, const Step& step, GLuint program) {
    for (const TextureInput& input : Draw{frame.plan, step}.inputs()) {
      painter_->bind_input(input, input.image == FramePlan::kInput
                                      ? targets_.input_texture
                                      : frame.images.get<GpuImage>(input.image).texture);
    }
    timers_.begin_pass(frame, step.program);
    const std::string* label = frame.label_of(step);
    if (label != nullptr)
      api_.PushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, 0, length_of(*label), label->c_str());
    painter_->draw(step, program);
    if (label != nullptr) api_.PopDebugGroup();
    timers_.end_pass(frame, step.program);
  }

  Api api_;
  InputCheck input_check_{api_};
  std::optional<StateGuard> guard_;
  std::unique_ptr<Painter> painter_;  // It is made on first use, since that changes the state.
  WarmUp warm_up_;
  GlTargets targets_;
  Output output_;
  bool may_stretch_input_ = false;
  bool is_output_proven_ = false;
  Object output_framebuffer_;
  std::array<GLint, 3> output_storage_{};     // The output texture's name, format and width.
  std::array<GLint, 3> complete_storage_{};   // Likewise for the last complete one.
  std::array<Output, 4> complete_outputs_{};  // Hosts take turns with a few outputs.
  Timers timers_{api_};
};

}  // namespace

NewBackend create_backend(const GlDevice& device) {
  ASSIGN_OR_RETURN(const Api api, Api::load(device));
  return std::unique_ptr<Backend>(std::make_unique<GlBackend>(api));
}

}  // namespace halation::runtime::gl
