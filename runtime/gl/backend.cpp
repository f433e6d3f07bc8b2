// Carries out frame plans on the current OpenGL or OpenGL ES context.
#include "runtime/gl/backend.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "runtime/gl/program.hpp"
#include "runtime/gl/state_guard.hpp"
#include "runtime/plan/formats.hpp"
#include "runtime/shared/samplers.hpp"
#include "runtime/shared/target_images.hpp"

namespace halation::runtime::gl {
namespace {

using Role = PlannedImage::Role;

// kWrapModes is indexed by Wrap. kMinFilters is indexed by MipFilter, then by nearest or linear.
constexpr GLint kWrapModes[] = {GL_CLAMP_TO_BORDER, GL_CLAMP_TO_EDGE, GL_REPEAT,
                                GL_MIRRORED_REPEAT};
constexpr GLint kMinFilters[3][2] = {{GL_NEAREST, GL_LINEAR},
                                     {GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST},
                                     {GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR}};

struct GpuImage {
  Object texture;
  Object framebuffer;
  PlannedImage description;
  SampleType sample_type = SampleType::Float;
};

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
    chain_ = &chain;
    programs_.resize(chain.programs.size());
    images_.resize(chain.images.size());
    for (const ChainDescription::Draw& draw : chain.expected_draws) {
      if (std::ranges::count(unbuilt_, draw.program) == 0) unbuilt_.push_back(draw.program);
    }
    for (const ChainDescription::Program& program : chain.programs) {
      for (const TextureBinding& texture : program.code->fragment.bindings.textures)
        units_ |= 1U << texture.slot;
    }
    const bool has_timers =
        api_.has_extension(api_.is_es ? "GL_EXT_disjoint_timer_query" : "GL_ARB_timer_query");
    while (has_timers && timers_.size() < chain.timed_programs) {
      timers_.emplace_back(api_.GenQueries, api_.DeleteQueries);
    }
    RETURN_IF_FAILED(StateGuard::check_restorable(api_));
    const StateGuard guard(api_, 0);
    api_.BindVertexArray(vertex_array_);
    api_.BindBuffer(GL_ARRAY_BUFFER, quads_);
    api_.BufferData(GL_ARRAY_BUFFER, sizeof kQuadVertices, kQuadVertices.data(), GL_STATIC_DRAW);
    for (const GLuint location : {0U, 1U}) {
      api_.EnableVertexAttribArray(location);
      api_.VertexAttribPointer(location, 2, GL_FLOAT, GL_FALSE, 16,
                               std::bit_cast<const void*>(std::uintptr_t{location} * 8));
    }
    return {};
  }

  // Each call builds one program or one texture, since only the context's thread can do that work.
  Result<bool> prepare(bool /*wait*/) override {
    RETURN_IF_FAILED(StateGuard::check_restorable(api_));
    const StateGuard guard(api_, 0);
    if (!unbuilt_.empty()) {
      RETURN_IF_FAILED(build_program(unbuilt_.back()));
      unbuilt_.pop_back();
      return false;
    }
    const std::vector<PlannedImage>& planned = chain_->images;
    for (std::size_t i = 0; i < planned.size(); ++i) {
      if (planned[i].role != Role::Texture || images_[i].description == planned[i]) continue;
      RETURN_IF_FAILED(update_image(images_[i], planned[i]));
      return false;
    }
    return true;
  }

  Result<> swap_targets(Backend& other) override {
    auto* peer = dynamic_cast<GlBackend*>(&other);
    if (peer == nullptr)
      return error(Code::BadArgument, "the chains are for different graphics APIs");
    runtime::swap_targets(images_, peer->images_);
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

  Result<> check_targets(const HostTargets& host) const override {
    const auto* targets = std::get_if<GlTargets>(&host);
    if (targets == nullptr) return wrong_api();
    if (targets->input_texture == 0)
      return error(Code::BadArgument, "a frame needs an input texture");
    return {};
  }

  Result<> draw(const FramePlan& plan, const HostTargets& host) override {
    const auto& targets = std::get<GlTargets>(host);
    RETURN_IF_FAILED(StateGuard::check_restorable(api_));
    RETURN_IF_FAILED(check_names(targets));
    const bool is_output_proven = is_known_complete(targets);
    const StateGuard guard(api_, units_);
    Result<> drawn = is_output_proven ? Result<>() : check_output(targets);
    if (is_output_proven && targets.output_texture != 0)
      attach(output_framebuffer_, targets.output_texture);
    if (drawn) drawn = draw_steps(plan, targets);
    // An attachment would keep the host's texture alive after the host deletes it.
    if (targets.output_texture != 0) attach(output_framebuffer_, 0);
    return drawn;
  }

 private:
  // Using an invalid name would raise a GL error, which the host would later find.
  Result<> check_names(const GlTargets& targets) const {
    if (api_.IsTexture(targets.input_texture) == GL_FALSE)
      return error(Code::BadArgument, "the input, {}, is no OpenGL texture", targets.input_texture);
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
  bool is_known_complete(const GlTargets& targets) {
    if (!api_.has_direct_access()) return false;
    if (targets.output_texture == 0)
      return api_.CheckNamedFramebufferStatus(targets.output_framebuffer, GL_DRAW_FRAMEBUFFER) ==
             GL_FRAMEBUFFER_COMPLETE;
    const std::array<GLint, 3> last = output_storage_;
    output_storage_[0] = static_cast<GLint>(targets.output_texture);
    api_.GetTextureLevelParameteriv(targets.output_texture, 0, GL_TEXTURE_INTERNAL_FORMAT,
                                    &output_storage_[1]);
    api_.GetTextureLevelParameteriv(targets.output_texture, 0, GL_TEXTURE_WIDTH,
                                    &output_storage_[2]);
    return output_storage_ == last;
  }

  Result<> check_output(const GlTargets& targets) {
    api_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, output_of(targets));
    if (targets.output_texture != 0) attach(output_framebuffer_, targets.output_texture);
    const GLenum status = api_.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
    if (status == GL_FRAMEBUFFER_COMPLETE) return {};
    output_storage_ = {};
    // Attaching a texture that is not 2D raised a GL error. We caused it, so we clear it.
    if (targets.output_texture != 0 && status == GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT)
      api_.GetError();
    return error(Code::BadArgument, "OpenGL cannot draw to the output (framebuffer status {:#x})",
                 status);
  }

  Result<> draw_steps(const FramePlan& plan, const GlTargets& targets) {
    images_.resize(std::max(images_.size(), plan.images.size()));
    for (std::size_t i = FramePlan::kOutput + 1; i < plan.images.size(); ++i)
      RETURN_IF_FAILED(update_image(images_[i], plan.images[i]));
    for (const Step& step : plan.steps) {
      if (step.kind == Step::Kind::Draw) RETURN_IF_FAILED(build_program(step.program));
    }
    api_.BindVertexArray(vertex_array_);
    api_.BindBuffer(GL_UNIFORM_BUFFER, uniforms_);
    // The buffer gets new storage each frame, so that the driver need not wait for the previous
    // frame.
    api_.BufferData(GL_UNIFORM_BUFFER, static_cast<GLsizeiptr>(plan.uniform_bytes.size()),
                    plan.uniform_bytes.data(), GL_STREAM_DRAW);
    for (const Step& step : plan.steps) {
      const GpuImage& image = images_[step.image];
      if (step.kind != Step::Kind::Mipmap) clear(plan, step, targets);
      if (step.kind == Step::Kind::Draw) {
        draw_quad(plan, step, targets);
      } else if (image.description.levels > 1) {
        api_.BindTexture(GL_TEXTURE_2D, image.texture);
        api_.GenerateMipmap(GL_TEXTURE_2D);
      }
    }
    return {};
  }

  Result<> build_program(std::uint32_t number) {
    auto& program = programs_[chain_->programs[number].canonical_program];
    if (program) return {};
    RETURN_IF_FAILED(failures_[number]);
    const auto built =
        Program::build(api_, *chain_->programs[number].code, cache_ ? &*cache_ : nullptr);
    if (!built) return failures_[number] = chain_->in_program(number, built.error());
    program = *built;
    return {};
  }

  void attach(GLuint framebuffer, GLuint texture) const {
    api_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    api_.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  }

  Result<> update_image(GpuImage& image, const PlannedImage& wanted) {
    if (image.description == wanted) return {};
    image = {};
    if (wanted.role == Role::Unused) return {};
    GpuImage made{{api_.GenTextures, api_.DeleteTextures},
                  {api_.GenFramebuffers, api_.DeleteFramebuffers},
                  wanted,
                  sample_type_of(wanted.format)};
    const PixelFormat format = to_gl(wanted.format);
    const void* pixels =
        wanted.role == Role::Texture ? chain_->textures[wanted.texture]->pixels.data() : nullptr;
    api_.BindTexture(GL_TEXTURE_2D, made.texture);
    api_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, static_cast<GLint>(wanted.levels) - 1);
    api_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    api_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    api_.TexImage2D(GL_TEXTURE_2D, 0, format.internal, static_cast<GLsizei>(wanted.size.width),
                    static_cast<GLsizei>(wanted.size.height), 0, format.layout, format.type,
                    pixels);
    if (wanted.levels > 1) api_.GenerateMipmap(GL_TEXTURE_2D);
    // This also detects a failed allocation, without glGetError, which could consume the host's
    // errors.
    attach(made.framebuffer, made.texture);
    if (api_.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
      return error(Code::GpuError, "OpenGL cannot make an image of {}x{}", wanted.size.width,
                   wanted.size.height);
    }
    image = std::move(made);
    return {};
  }

  GLuint sampler_for(Sampler wanted) {
    Object& sampler = samplers_[number_of(wanted)];
    if (sampler != 0) return sampler;
    sampler = Object(api_.GenSamplers, api_.DeleteSamplers);
    api_.SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, wanted.linear ? GL_LINEAR : GL_NEAREST);
    api_.SamplerParameteri(
        sampler, GL_TEXTURE_MIN_FILTER,
        kMinFilters[static_cast<std::size_t>(wanted.mip)][wanted.linear ? 1 : 0]);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
      api_.SamplerParameteri(sampler, axis, kWrapModes[static_cast<std::size_t>(wanted.wrap)]);
    return sampler;
  }

  static void set_rect(PFNGLVIEWPORTPROC set, Rect rect) {
    set(rect.x, rect.y, static_cast<GLsizei>(rect.size.width),
        static_cast<GLsizei>(rect.size.height));
  }

  // Clears the step's image, and leaves its framebuffer bound.
  void clear(const FramePlan& plan, const Step& step, const GlTargets& targets) const {
    const GpuImage& image = images_[step.image];
    const bool is_output = step.image == FramePlan::kOutput;
    api_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, is_output ? output_of(targets) : image.framebuffer);
    const bool is_scissored = is_output && !plan.clears_output;
    (is_scissored ? api_.Enable : api_.Disable)(GL_SCISSOR_TEST);
    if (is_scissored) set_rect(api_.Scissor, step.scissor);
    if (!api_.is_es)
      (plan.images[step.image].format == Format::R8G8B8A8_SRGB ? api_.Enable
                                                               : api_.Disable)(GL_FRAMEBUFFER_SRGB);
    switch (image.sample_type) {
      case SampleType::Float:
        return api_.ClearBufferfv(GL_COLOR, 0, std::array<GLfloat, 4>{}.data());
      case SampleType::Int: return api_.ClearBufferiv(GL_COLOR, 0, std::array<GLint, 4>{}.data());
      case SampleType::Uint:
        return api_.ClearBufferuiv(GL_COLOR, 0, std::array<GLuint, 4>{}.data());
    }
  }

  void draw_quad(const FramePlan& plan, const Step& step, const GlTargets& targets) {
    api_.UseProgram(programs_[chain_->programs[step.program].canonical_program]->name());
    for (const UniformRange& range : {step.uniforms, step.push_constants}) {
      if (range.size > 0)
        api_.BindBufferRange(GL_UNIFORM_BUFFER, range.slot, uniforms_, range.offset, range.size);
    }
    for (const TextureInput& input :
         std::span(plan.inputs).subspan(step.first_input, step.input_count)) {
      api_.ActiveTexture(GL_TEXTURE0 + input.slot);
      api_.BindTexture(GL_TEXTURE_2D, input.image == FramePlan::kInput
                                          ? targets.input_texture
                                          : images_[input.image].texture);
      api_.BindSampler(input.slot, sampler_for(input.sampler));
    }
    set_rect(api_.Viewport, step.viewport);
    const bool is_timed = step.program < timers_.size();
    if (is_timed) api_.BeginQuery(GL_TIME_ELAPSED, timers_[step.program]);
    api_.DrawArrays(GL_TRIANGLE_STRIP, step.quad == Quad::Unit ? 0 : 4, 4);
    if (is_timed) {
      api_.EndQuery(GL_TIME_ELAPSED);
      timed_passes_ = step.program + 1;
    }
  }

  Api api_;
  std::optional<DriverCache> cache_;
  const ChainDescription* chain_ = nullptr;
  std::uint32_t units_ = 0;
  Object vertex_array_{api_.GenVertexArrays, api_.DeleteVertexArrays};
  Object quads_{api_.GenBuffers, api_.DeleteBuffers};
  Object uniforms_{api_.GenBuffers, api_.DeleteBuffers};
  Object output_framebuffer_{api_.GenFramebuffers, api_.DeleteFramebuffers};
  std::array<GLint, 3> output_storage_{};  // The last good output texture's name, format and width.
  std::array<Object, kSamplerCount> samplers_;
  std::vector<GpuImage> images_;
  std::vector<std::shared_ptr<const Program>> programs_;
  // Failed programs are remembered, or each frame would compile them again.
  std::map<std::uint32_t, Result<>> failures_;
  std::vector<std::uint32_t> unbuilt_;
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
