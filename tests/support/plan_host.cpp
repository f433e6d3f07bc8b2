#include "tests/support/plan_host.hpp"

#include <bit>
#include <span>
#include <tuple>

#include "tests/support/sandbox.hpp"

namespace halation::test {

void must_succeed(halation_error* error) {
  if (error == nullptr) return;
  const std::string text = halation_error_diagnostic(error)->text;
  halation_error_free(error);
  throw std::runtime_error(text);
}

namespace {

halation_rect rect_of(Rect rect) { return {rect.x, rect.y, rect.size.width, rect.size.height}; }

}  // namespace

halation_device_traits PlanHost::gl_traits() {
  halation_device_traits traits{};
  traits.size = sizeof traits;
  traits.no_layer_views = true;
  traits.runs_any_program = true;
  return traits;
}

PlanHost::PlanHost(const GlDevice& device, halation_player* player)
    : gl_(must(runtime::gl::Api::load(device))), player_(player) {
  const halation_device_traits traits = gl_traits();
  must_succeed(halation_player_attach_custom(player, &traits, kGlTarget));
}

PlanHost::PlanHost(const GlDevice& device, const std::string& preset, const ChainOptions& chain,
                   const halation_device_traits& traits, const char* target)
    : gl_(must(runtime::gl::Api::load(device))) {
  halation_context_options options{};
  options.size = sizeof options;
  const std::string cache = preset + ".cache";
  options.cache_folder = cache.c_str();
  halation_context* context = nullptr;
  halation_compiled* compiled = nullptr;
  must_succeed(halation_context_create(&options, &context));
  must_succeed(halation_load(context, preset.c_str(), target, nullptr, nullptr, &compiled));
  halation_chain_options running{};
  running.size = sizeof running;
  running.skip_passes = chain.skip_passes;
  running.auto_bake = chain.auto_bake;
  running.output_alpha = static_cast<halation_alpha>(chain.output_alpha);
  running.no_color_conversion = chain.no_color_conversion;
  must_succeed(halation_chain_create_custom(context, compiled, &traits, &running, &chain_));
  halation_compiled_free(compiled);
  halation_context_free(context);
}

PlanHost::~PlanHost() { halation_chain_free(chain_); }

void PlanHost::prepare_all() { must_succeed(halation_chain_prepare(chain_, nullptr)); }

GLuint PlanHost::program_for(const halation_step& step) {
  GLuint& program = programs_[step.code_id];
  if (program != 0) return program;
  program = gl_.CreateProgram();
  for (const auto& [kind, stage] : {std::pair{GL_VERTEX_SHADER, step.code->vertex},
                                    {GL_FRAGMENT_SHADER, step.code->fragment}}) {
    const GLuint shader = gl_.CreateShader(static_cast<GLenum>(kind));
    const auto* text = static_cast<const char*>(stage->code);
    gl_.ShaderSource(shader, 1, &text, nullptr);
    gl_.CompileShader(shader);
    gl_.AttachShader(program, shader);
  }
  gl_.LinkProgram(program);
  return program;
}

void PlanHost::update(Texture& texture, const halation_planned_image& wanted) const {
  const auto key = [](const halation_planned_image& image) {
    return std::tie(image.role, image.width, image.height, image.format, image.levels);
  };
  if (key(texture.description) == key(wanted)) return;
  texture = {{gl_.GenTextures, gl_.DeleteTextures}, wanted};
  if (wanted.role != HALATION_IMAGE_TEXTURE && wanted.role != HALATION_IMAGE_TARGET) return;
  const runtime::gl::PixelFormat format = runtime::gl::to_gl(static_cast<Format>(wanted.format));
  gl_.BindTexture(GL_TEXTURE_2D, texture.name);
  gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, static_cast<GLint>(wanted.levels) - 1);
  gl_.TexImage2D(GL_TEXTURE_2D, 0, format.internal, static_cast<GLsizei>(wanted.width),
                 static_cast<GLsizei>(wanted.height), 0, format.layout, format.type, wanted.pixels);
  if (wanted.levels > 1) gl_.GenerateMipmap(GL_TEXTURE_2D);
}

const halation_plan* PlanHost::plan_for(const Frame& frame) const {
  const halation_rect viewport = rect_of(frame.viewport.value_or(Rect{0, 0, frame.output_size}));
  const halation_rect crop = rect_of(frame.input_crop.value_or(Rect{}));
  halation_frame told{};
  told.size = sizeof told;
  std::tie(told.input_width, told.input_height) =
      std::pair{frame.input_size.width, frame.input_size.height};
  std::tie(told.output_width, told.output_height) =
      std::pair{frame.output_size.width, frame.output_size.height};
  std::tie(told.frame_count, told.rotation, told.flip, told.clear_history) =
      std::tie(frame.frame_count, frame.rotation, frame.flip, frame.clear_history);
  told.viewport = &viewport;
  told.mvp = frame.mvp ? frame.mvp->data() : nullptr;
  told.clear_output = frame.clear_output;
  told.frame_time_delta = frame.frame_time_delta;
  told.color_space = static_cast<halation_color_space>(frame.color_space);
  told.brightness_nits = frame.brightness_nits;
  told.source_hdr = frame.source_hdr;
  told.paused = frame.paused;
  told.repeats_input = frame.repeats_input;
  told.input_flipped = frame.input_flipped;
  told.input_swaps_red_blue = frame.input_swaps_red_blue;
  told.input_is_opaque = frame.input_is_opaque;
  told.input_is_array = frame.input_layer.has_value();
  told.input_layer = frame.input_layer.value_or(0);
  told.input_crop = frame.input_crop ? &crop : nullptr;
  told.native_width = frame.native_size.width;
  told.native_height = frame.native_size.height;
  const halation_plan* plan = nullptr;
  must_succeed(player_ != nullptr ? halation_player_plan(player_, &told, &plan)
                                  : halation_chain_plan(chain_, &told, &plan));
  return plan;
}

void PlanHost::copy_layer(GLuint array, std::uint32_t layer, halation_rect part) const {
  const runtime::gl::Object reader(gl_.GenFramebuffers, gl_.DeleteFramebuffers);
  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, reader);
  gl_.FramebufferTextureLayer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, array, 0,
                              static_cast<GLint>(layer));
  const auto width = static_cast<GLint>(part.width);
  const auto height = static_cast<GLint>(part.height);
  gl_.BlitFramebuffer(part.x, part.y, part.x + width, part.y + height, 0, 0, width, height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void PlanHost::draw(const Frame& frame, const GlTargets& targets) {
  const halation_plan* plan = plan_for(frame);
  if (plan->drops_images) textures_.clear();
  std::vector<GLuint> names;
  for (const halation_planned_image* image : std::span(plan->images, plan->image_count)) {
    Texture& texture = textures_[names.size()];
    update(texture, *image);
    names.push_back(image->role == HALATION_IMAGE_INPUT    ? targets.input_texture
                    : image->role == HALATION_IMAGE_OUTPUT ? targets.output_texture
                                                           : texture.name);
  }
  gl_.Enable(GL_FRAMEBUFFER_SRGB);

  for (const halation_step* step : std::span(plan->steps, plan->step_count)) {
    const bool is_draw = step->kind == HALATION_STEP_DRAW;
    gl_.BindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    gl_.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                             names[step->image], 0);
    (is_draw ? gl_.Enable : gl_.Disable)(GL_SCISSOR_TEST);
    gl_.Scissor(step->scissor.x, step->scissor.y, static_cast<GLsizei>(step->scissor.width),
                static_cast<GLsizei>(step->scissor.height));
    const std::array<float, 4> black{0, 0, 0, step->clears_opaque ? 1.0F : 0.0F};
    if (step->kind != HALATION_STEP_MIPMAP) gl_.ClearBufferfv(GL_COLOR, 0, black.data());
    if (is_draw) {
      draw_quad(*plan, *step, names);
    } else if (step->kind == HALATION_STEP_COPY_LAYER) {
      copy_layer(targets.input_texture, frame.input_layer.value(), step->viewport);
    } else if (plan->images[step->image]->levels > 1) {
      gl_.BindTexture(GL_TEXTURE_2D, names[step->image]);
      gl_.GenerateMipmap(GL_TEXTURE_2D);
    }
  }
}

void PlanHost::draw_quad(const halation_plan& plan, const halation_step& step,
                         const std::vector<GLuint>& names) {
  gl_.UseProgram(program_for(step));
  gl_.BindVertexArray(vertex_array_);
  gl_.BindBuffer(GL_ARRAY_BUFFER, vertices_);
  gl_.BufferData(GL_ARRAY_BUFFER, 16 * sizeof(float), step.vertices, GL_STREAM_DRAW);
  for (const GLuint location : {0U, 1U}) {
    gl_.EnableVertexAttribArray(location);
    gl_.VertexAttribPointer(location, 2, GL_FLOAT, GL_FALSE, 16,
                            std::bit_cast<void*>(std::uintptr_t{location} * 8));
  }
  gl_.BindBuffer(GL_UNIFORM_BUFFER, uniforms_);
  gl_.BufferData(GL_UNIFORM_BUFFER, static_cast<GLsizeiptr>(plan.uniform_size), plan.uniform_bytes,
                 GL_STREAM_DRAW);
  for (const halation_uniform_range& range : {step.uniforms, step.push_constants}) {
    if (range.size > 0)
      gl_.BindBufferRange(GL_UNIFORM_BUFFER, range.slot, uniforms_, range.offset, range.size);
  }
  std::vector<runtime::gl::Object> samplers;
  for (const halation_texture_input& input : std::span(step.inputs, step.input_count)) {
    constexpr GLint kWraps[] = {GL_CLAMP_TO_BORDER, GL_CLAMP_TO_EDGE, GL_REPEAT,
                                GL_MIRRORED_REPEAT};
    constexpr GLint kNearest[] = {GL_NEAREST, GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_LINEAR};
    const GLint linear = input.filter == HALATION_FILTER_LINEAR
                             ? 1
                             : 0;  // Each linear name follows its nearest one.
    const GLuint sampler = samplers.emplace_back(gl_.GenSamplers, gl_.DeleteSamplers);
    gl_.SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST + linear);
    gl_.SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, kNearest[input.mip] + linear);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
      gl_.SamplerParameteri(sampler, axis, kWraps[input.wrap]);
    gl_.ActiveTexture(GL_TEXTURE0 + input.slot);
    gl_.BindTexture(GL_TEXTURE_2D, names[input.image]);
    gl_.BindSampler(input.slot, sampler);
  }
  gl_.Viewport(step.viewport.x, step.viewport.y, static_cast<GLsizei>(step.viewport.width),
               static_cast<GLsizei>(step.viewport.height));
  gl_.ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, step.masks_alpha ? GL_FALSE : GL_TRUE);
  gl_.DrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  gl_.ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

}  // namespace halation::test
