// Carries out frame plans on the current OpenGL or OpenGL ES context.
#include "runtime/gl/backend.hpp"

#include <algorithm>
#include <span>

#include "runtime/gl/input_check.hpp"
#include "runtime/gl/program_set.hpp"
#include "runtime/gl/state_guard.hpp"
#include "runtime/shared/target_images.hpp"

namespace halation::runtime::gl {
namespace {

class GlBackend final : public Backend {
 public:
  GlBackend(const loader::Services& services, const Api& api)
      : api_(api), cache_(open_binary_cache(api, services)) {}

  DeviceTraits traits() const override { return api_.traits(); }

  Result<> start(const ChainDescription& chain) override {
    const AnyTarget target = chain.target;
    if (!api_.takes(target)) {
      return error(Code::BadTarget,
                   "the preset is compiled for {}, but this context takes at most {}",
                   to_string(target), to_string(api_.highest_target()));
    }
    std::uint32_t units = 0;
    for (const ChainDescription::Program& program : chain.programs) {
      for (const TextureBinding& texture : program.code->fragment.bindings.textures)
        units |= 1U << texture.slot;
    }
    const bool has_timers =
        api_.has_extension(api_.is_es ? "GL_EXT_disjoint_timer_query" : "GL_ARB_timer_query");
    while (has_timers && timers_.size() < chain.timed_programs) {
      timers_.emplace_back(api_.GenQueries, api_.DeleteQueries);
    }
    RETURN_IF_FAILED(StateGuard::check_restorable(api_));
    const StateGuard guard(api_, 0);
    resources_ =
        std::make_unique<Resources>(Resources{api_, chain, cache_ ? &*cache_ : nullptr, units});
    return {};
  }

  Result<std::shared_ptr<ProgramSet>> build(std::vector<FramePlan> samples,
                                            bool is_cached) override {
    return std::shared_ptr<ProgramSet>(
        std::make_shared<GlProgramSet>(*resources_, std::move(samples), is_cached));
  }

  Result<> swap_targets(Backend& other) override {
    auto* peer = dynamic_cast<GlBackend*>(&other);
    if (peer == nullptr)
      return error(Code::BadArgument, "the chains are for different graphics APIs");
    runtime::swap_targets(resources_->images, api_, peer->resources_->images, peer->api_);
    return {};
  }

  std::vector<double> pass_times() override {
    std::vector<double> times;
    for (const Object& timer : std::span(timers_).first(timed_passes_)) {
      GLuint nanoseconds = 0;
      api_.GetQueryObjectuiv(timer, GL_QUERY_RESULT, &nanoseconds);
      times.push_back(nanoseconds / 1e6);
    }
    return times;
  }

  void abandon() override { api_ = {}; }

  Result<> accept_targets(const Frame& frame, const HostTargets& host) override {
    const auto* targets = std::get_if<GlTargets>(&host);
    if (targets == nullptr) return wrong_api();
    if (targets->input_texture == 0)
      return error(Code::BadArgument, "a frame needs an input texture");
    // A frame without a picture reads no input.
    if (frame.input_size.width == 0 || frame.input_size.height == 0) return {};
    return input_check_.run(*targets, frame);
  }

  Result<> draw(const FramePlan& plan, const std::shared_ptr<ProgramSet>& programs,
                const HostTargets& host) override {
    const auto& targets = std::get<GlTargets>(host);
    RETURN_IF_FAILED(StateGuard::check_restorable(api_));
    RETURN_IF_FAILED(check_output_name(targets));
    const Output output{targets.output_framebuffer, targets.output_texture,
                        plan.images[FramePlan::kOutput].size};
    const bool is_output_proven = is_known_complete(output);
    const StateGuard guard(api_, resources_->units);
    Result<> drawn = is_output_proven ? Result<>() : check_output(targets);
    if (drawn && !is_output_proven) {
      std::ranges::rotate(complete_outputs_, complete_outputs_.begin() + 1);
      complete_outputs_.back() = output;
    }
    if (is_output_proven && targets.output_texture != 0) attach_output(targets.output_texture);
    if (drawn) drawn = draw_steps(plan, static_cast<GlProgramSet&>(*programs), targets);
    // An attachment would keep the host's texture alive after the host deletes it.
    if (targets.output_texture != 0) attach_output(0);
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
    const std::array<GLint, 3> last = output_storage_;
    output_storage_[0] = static_cast<GLint>(output.texture);
    api_.GetTextureLevelParameteriv(output.texture, 0, GL_TEXTURE_INTERNAL_FORMAT,
                                    &output_storage_[1]);
    api_.GetTextureLevelParameteriv(output.texture, 0, GL_TEXTURE_WIDTH, &output_storage_[2]);
    return output_storage_ == last;
  }

  Result<> check_output(const GlTargets& targets) {
    api_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, output_of(targets));
    if (targets.output_texture != 0) attach_output(targets.output_texture);
    const GLenum status = api_.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
    if (status == GL_FRAMEBUFFER_COMPLETE) return {};
    output_storage_ = {};
    // Attaching a texture that is not 2D raised a GL error. We caused it, so we clear it.
    if (targets.output_texture != 0 && status == GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT)
      api_.GetError();
    return error(Code::BadArgument, "OpenGL cannot draw to the output (framebuffer status {:#x})",
                 status);
  }

  void attach_output(GLuint texture) const {
    resources_->painter.attach(output_framebuffer_, texture);
  }

  Result<> draw_steps(const FramePlan& plan, GlProgramSet& programs, const GlTargets& targets) {
    for (std::size_t i = FramePlan::kOutput + 1; i < plan.images.size(); ++i)
      RETURN_IF_FAILED(resources_->update_image(i, plan.images[i]));
    for (const Step& step : plan.steps) {
      if (step.kind == Step::Kind::Draw) RETURN_IF_FAILED(programs.program(plan, step));
    }
    const Painter& painter = resources_->painter;
    painter.begin(plan);
    for (const Step& step : plan.steps) {
      const GpuImage& image = resources_->images[step.image];
      const Format format = plan.images[step.image].format;
      if (step.kind == Step::Kind::CopyLayer) {
        RETURN_IF_FAILED(painter.copy_layer(targets.input_texture, plan.input_layer.value_or(0),
                                            step.viewport, image));
        continue;
      }
      if (step.image == FramePlan::kOutput) {
        painter.clear(output_of(targets), format, plan.clears_output ? nullptr : &step.scissor,
                      step.clears_opaque);
      } else if (step.kind != Step::Kind::Mipmap) {
        painter.clear(image.framebuffer, format);
      }
      if (step.kind == Step::Kind::Draw) {
        draw_quad(plan, step, *programs.program(plan, step), targets);
      } else {
        painter.make_mipmaps(image);
      }
    }
    return {};
  }

  void draw_quad(const FramePlan& plan, const Step& step, GLuint program,
                 const GlTargets& targets) {
    for (const TextureInput& input :
         std::span(plan.inputs).subspan(step.first_input, step.input_count)) {
      resources_->painter.bind_input(input, input.image == FramePlan::kInput
                                                ? targets.input_texture
                                                : resources_->images[input.image].texture);
    }
    const bool is_timed = step.program < timers_.size();
    if (is_timed) api_.BeginQuery(GL_TIME_ELAPSED, timers_[step.program]);
    resources_->painter.draw(step, program);
    if (is_timed) {
      api_.EndQuery(GL_TIME_ELAPSED);
      timed_passes_ = step.program + 1;
    }
  }

  Api api_;
  InputCheck input_check_{api_};
  std::optional<DriverCache> cache_;
  std::unique_ptr<Resources> resources_;
  Object output_framebuffer_{api_.GenFramebuffers, api_.DeleteFramebuffers};
  std::array<GLint, 3> output_storage_{};  // The last good output texture's name, format and width.
  std::array<Output, 4> complete_outputs_{};  // Hosts take turns with a few outputs.
  std::vector<Object> timers_;
  std::uint32_t timed_passes_ = 0;
};

}  // namespace

Result<std::unique_ptr<Backend>> create_backend(const loader::Services& services,
                                                const GlDevice& device) {
  ASSIGN_OR_RETURN(const Api api, Api::load(device));
  return std::unique_ptr<Backend>(std::make_unique<GlBackend>(services, api));
}

}  // namespace halation::runtime::gl
