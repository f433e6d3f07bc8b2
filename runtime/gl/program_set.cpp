#include "runtime/gl/program_set.hpp"

#include <algorithm>
#include <bit>

#include "runtime/gl/state_guard.hpp"

namespace halation::runtime::gl {
namespace {

using Role = PlannedImage::Role;

// Returns a tiny image with all of an image's properties that a driver compiles into a program.
// For Mesa's llvmpipe, those include whether each side is a power of two.
PlannedImage stand_in_for(const PlannedImage& image) {
  const auto side = [](std::uint32_t real) { return std::has_single_bit(real) ? 2U : 3U; };
  return {Role::Target,
          {side(image.size.width), side(image.size.height)},
          image.format == Format::Unspecified ? Format::R8G8B8A8_UNORM : image.format,
          std::min(image.levels, 2U)};
}

}  // namespace

Result<> Resources::update_image(std::size_t index, const PlannedImage& wanted) {
  images.resize(std::max(images.size(), index + 1));
  GpuImage& image = images[index];
  if (image.description == wanted || image.description.role == Role::Texture) return {};
  image = {};
  if (wanted.role == Role::Unused) return {};
  const bool is_texture = wanted.role == Role::Texture;
  ASSIGN_OR_RETURN(
      image, painter.make_image(
                 wanted, is_texture ? chain.textures[wanted.texture]->pixels.data() : nullptr));
  return {};
}

GlProgramSet::GlProgramSet(Resources& resources, std::vector<FramePlan> samples, bool is_cached)
    : resources_(resources), samples_(std::move(samples)), is_cached_(is_cached) {
  for (const FramePlan& sample : samples_) {
    for (const Step& step : sample.steps) {
      if (step.kind == Step::Kind::Draw) draws_.push_back({sample, step});
    }
  }
  // This keeps the programs of an earlier set alive, even if that set is freed first.
  for (const Draw& draw : draws_) program_for(draw.sample, draw.step);
}

Program& GlProgramSet::program_for(const FramePlan& plan, const Step& draw) {
  const Borders borders = resources_.api.has_border_clamp ? Borders{} : borders_of(plan, draw);
  const auto& code = plan.programs[draw.program].program;
  std::shared_ptr<Program>& program = programs_[{code.get(), borders}];
  if (!program) {
    program = resources_.programs.get({code.get(), borders}, resources_.api, code, borders,
                                      resources_.cache);
  }
  return *program;
}

Result<bool> GlProgramSet::prepare(Wait wait) {
  if (is_cancelled_) return error(Code::Cancelled, "cancelled");
  RETURN_IF_FAILED(StateGuard::check_restorable(resources_.api));
  const StateGuard guard(resources_.api, resources_.units);
  const bool is_one_step = wait == Wait::Never;
  while (started_draws_ < draws_.size()) {
    const Draw& draw = draws_[started_draws_++];
    Program& next = program_for(draw.sample, draw.step);
    if (next.is_started()) continue;
    next.start(is_cached_);
    if (is_one_step) break;
  }
  while (finished_draws_ < started_draws_) {
    ASSIGN_OR_RETURN(const bool has_worked, finish_next_draw(wait));
    if (is_one_step && has_worked) return false;
  }
  if (finished_draws_ < draws_.size()) return false;
  const std::vector<PlannedImage>& images = samples_.front().images;
  while (finished_images_ < images.size()) {
    const PlannedImage& image = images[finished_images_];
    if (image.role == Role::Texture)
      RETURN_IF_FAILED(resources_.update_image(finished_images_, image));
    ++finished_images_;
    if (is_one_step && image.role == Role::Texture) return false;
  }
  return true;
}

// Returns false if an earlier draw has already readied this program, so that no time was spent.
Result<bool> GlProgramSet::finish_next_draw(Wait wait) {
  const Draw& draw = draws_[finished_draws_];
  Program& next = program_for(draw.sample, draw.step);
  if (wait == Wait::Never && next.is_compiling()) return true;
  ASSIGN_OR_RETURN(const GLuint name, program(draw.sample, draw.step));
  std::vector<PlannedImage> stand_ins;
  for (const TextureInput& input : draw.inputs())
    stand_ins.push_back(stand_in_for(draw.sample.images[input.image]));
  stand_ins.push_back(stand_in_for(draw.sample.images[draw.step.image]));
  const bool is_cold = std::ranges::count(next.warm_images, stand_ins) == 0;
  if (is_cold) next.warm_images.push_back(stand_ins);
  // The device may be unable to draw to the format of the host's input. That only loses the
  // warm-up.
  if (is_cold && wait != Wait::ForDraw) (void)warm_up(draw, stand_ins, name);
  ++finished_draws_;
  return is_cold;
}

Result<GLuint> GlProgramSet::program(const FramePlan& plan, const Step& draw) {
  Program& program = program_for(plan, draw);
  program.start(is_cached_);
  const Result<>& built = program.finish();
  if (!built) return resources_.chain.in_program(draw.program, built.error());
  return program.name();
}

// A check waits for the driver, which in a browser holds up the page. So each format gets only one.
Result<GpuImage> GlProgramSet::make_stand_in(const PlannedImage& stand_in) {
  if (drawable_formats_.contains(stand_in.format))
    return resources_.painter.make_unchecked_image(stand_in);
  Result<GpuImage> image = resources_.painter.make_image(stand_in);
  if (image) drawable_formats_.insert(stand_in.format);
  return image;
}

// Many drivers put off most of their compiling until a program first draws.
Result<> GlProgramSet::warm_up(const Draw& draw, const std::vector<PlannedImage>& stand_ins,
                               GLuint program) {
  Painter& painter = resources_.painter;
  std::vector<GpuImage> images;
  for (const PlannedImage& stand_in : stand_ins) {
    ASSIGN_OR_RETURN(GpuImage image, make_stand_in(stand_in));
    painter.clear(image.framebuffer, stand_in.format);
    painter.make_mipmaps(image);
    images.push_back(std::move(image));
  }
  const auto inputs = draw.inputs();
  for (std::size_t i = 0; i < inputs.size(); ++i) painter.bind_input(inputs[i], images[i].texture);
  Step tiny = draw.step;
  tiny.viewport = {0, 0, {1, 1}};
  painter.begin(draw.sample);
  painter.draw(tiny, program);
  resources_.api.Flush();
  return {};
}

}  // namespace halation::runtime::gl
