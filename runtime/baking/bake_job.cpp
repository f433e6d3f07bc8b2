#include "runtime/baking/bake_job.hpp"

#include <algorithm>

#include "loader/programs/compiler.hpp"

namespace halation::runtime {
namespace {

using AnyPass = CompiledPass<AnyTarget>;

// History and feedback are kept for the preset's own programs, which a host may have replaced.
bool binds_no_more_than(const AnyPass& baked, const AnyPass& own) {
  const auto fits = [](const auto& block, const auto& room) {
    return !block || (room && block->size <= room->size && block->slot == room->slot);
  };
  const BindingMap ours = baked.program->bindings();
  const BindingMap theirs = own.program->bindings();
  const auto is_bound = [&](const TextureBinding& texture) {
    const auto found = std::ranges::find(theirs.textures, texture.slot, &TextureBinding::slot);
    return found != theirs.textures.end() && found->name == texture.name &&
           (found->is_filtered || !texture.is_filtered);
  };
  return fits(ours.uniforms, theirs.uniforms) && fits(ours.push_constants, theirs.push_constants) &&
         std::ranges::all_of(ours.textures, is_bound) &&
         std::ranges::all_of(baked.inputs.textures, [&](TextureSource source) {
           return std::ranges::count(own.inputs.textures, source) > 0;
         });
}

bool has_same_code(const AnyPass& left, const AnyPass& right) {
  return left.inputs == right.inputs && left.program->vertex.code == right.program->vertex.code &&
         left.program->fragment.code == right.program->fragment.code;
}

}  // namespace

void BakeState::warn(std::string_view what, Diagnostic cause) const {
  cause.severity = Severity::Warning;
  cause.message = fmt::format("{}: {}", what, cause.message);
  context.options().log(cause);
}

void BakeState::give_up_on(std::uint32_t pass, Diagnostic cause) {
  is_unbakeable[pass] = true;
  cause.pass = static_cast<int>(pass);
  warn("the pass runs unbaked, since baking it failed", std::move(cause));
}

bool BakeState::give_up_if_baked(const Diagnostic& failure, const Passes& passes) {
  const auto pass = static_cast<std::uint32_t>(failure.pass);
  if (pass >= passes.size() || passes[pass].program == planner.compiled().passes[pass].program)
    return false;
  give_up_on(pass, failure);
  return true;
}

BakeJob::BakeJob(BakeState& shared, Constants constants, Priority priority)
    : shared_(shared),
      bake_{std::move(constants)},
      missing_{.border = shared.planner.compiled().border_emulation},
      priority_(priority) {
  const CompiledPreset<AnyTarget>& compiled = shared_.planner.compiled();
  auto by_pass = constants_by_pass(compiled, bake_.constants, shared_.device.traits());
  // Sizes beyond the limits leave nothing to bake, and the frames report them.
  bake_.pass_constants =
      by_pass ? *std::move(by_pass) : std::vector<PassConstants>(compiled.passes.size());
  bake_.passes = compiled.passes;
  reuse_earlier_passes();
  if (!missing_.passes.empty()) start_compiling();
}

void BakeJob::reuse_earlier_passes() {
  for (std::uint32_t pass = 0; pass < bake_.passes.size(); ++pass) {
    const PassConstants& wanted = bake_.pass_constants[pass];
    if (wanted == PassConstants{} || shared_.is_unbakeable[pass]) continue;
    const auto earlier = std::ranges::find_if(
        shared_.bakes, [&](const Bake& each) { return each.pass_constants[pass] == wanted; });
    if (earlier != shared_.bakes.end()) {
      bake_.passes[pass] = earlier->passes[pass];
    } else {
      missing_.passes[pass] = wanted.sizes;
    }
  }
}

void BakeJob::start_compiling() {
  loader::guard_compilers_at_exit();
  const Chain::Compiled& compiled = shared_.planner.setup().compiled;
  reflect::BakedValues values;
  for (std::size_t i = 0; i < compiled->preset.parameters.size(); ++i) {
    const Parameter& parameter = compiled->preset.parameters[i];
    // A value that only dead code reads is still part of a program's key, as it is for
    // `precompile`.
    const bool is_fixed = compiled->baked[i] || !shared_.is_read[i];
    const auto value = is_fixed ? parameter.value : bake_.constants.values[i];
    if (value) values[parameter.name] = *value;
  }
  compiler_ = loader::Services::of(shared_.context)
                  .scheduler->start(
                      priority_,
                      [context = shared_.context, compiled, values = std::move(values),
                       missing = missing_](const std::atomic<bool>& is_cancelled) {
                        return loader::rebake(context, compiled->preset, compiled->target, values,
                                              missing, &is_cancelled);
                      },
                      shared_.device.wake);
}

void BakeJob::accept_compiled_passes(const loader::RebakedPasses& compiled) {
  for (const auto& [pass, sizes] : missing_.passes) {
    const auto found = compiled.find(pass);
    if (found == compiled.end()) {
      bake_.pass_constants[pass] = {};
    } else if (!found->second) {
      shared_.give_up_on(pass, found->second.error());
    } else if (binds_no_more_than(*found->second, bake_.passes[pass])) {
      // A value that only dead code reads leaves the code the same, so the old program is kept.
      const auto same = std::ranges::find_if(shared_.bakes, [&](const Bake& each) {
        return has_same_code(each.passes[found->first], *found->second);
      });
      bake_.passes[pass] = same != shared_.bakes.end() ? same->passes[pass] : *found->second;
    }
  }
  missing_.passes.clear();
}

std::vector<Frame> BakeJob::frames_to_rehearse() const {
  const std::optional<FrameSizes>& sizes = bake_.constants.sizes;
  if (shared_.frame && (!sizes || FrameSizes::of(*shared_.frame, sizes->active_passes) == *sizes))
    return {*shared_.frame};
  if (sizes)
    return {Frame{.input_size = sizes->input,
                  .output_size = sizes->viewport,
                  .rotation = sizes->is_turned ? 1U : 0U}};
  // Many consoles are 256 wide, and some drivers compile other code for a power of two.
  std::vector frames{Frame{{320, 240}, {1280, 960}}, Frame{{256, 224}, {1280, 960}},
                     Frame{{256, 224}, {1024, 896}}};
  if (!shared_.device.backend()->needs_warm_up()) frames.resize(1);
  return frames;
}

void BakeJob::start_building() {
  for (std::size_t pass = 0; pass < bake_.passes.size(); ++pass) {
    if (shared_.is_unbakeable[pass]) bake_.passes[pass] = shared_.planner.compiled().passes[pass];
  }
  const Planner& planner = shared_.planner;
  PipelineOrder order{.target = planner.compiled().target,
                      .copy_program = static_cast<std::uint32_t>(bake_.passes.size()),
                      .is_measured = planner.setup().policy.bakes ||
                                     planner.compiled().target.language == Language::Hlsl,
                      .priority = priority_,
                      .blame = std::bind_front(&Planner::blame, &planner)};
  for (const Frame& frame : frames_to_rehearse())
    order.rehearsals.push_back(planner.rehearse(bake_.passes, frame, shared_.settings));
  bake_.pipelines = shared_.device.build(*shared_.images, std::move(order));
}

Result<bool> BakeJob::compile(Wait wait) {
  if (missing_.passes.empty()) return true;
  if (wait == Wait::Never && !compiler_.is_done()) return false;
  // A frame may be waiting for a bake without sizes, so that one goes on with unbaked passes.
  const Result<loader::RebakedPasses>& compiled = compiler_.wait();
  if (!compiled && bake_.constants.sizes) return compiled.error();
  accept_compiled_passes(compiled ? *compiled : loader::RebakedPasses{});
  return true;
}

Result<bool> BakeJob::build(Wait wait) {
  if (shared_.images == nullptr) return true;
  if (!bake_.pipelines) start_building();
  auto is_ready = bake_.pipelines->prepare(wait);
  while (!is_ready && shared_.give_up_if_baked(is_ready.error(), bake_.passes)) {
    start_building();
    is_ready = bake_.pipelines->prepare(wait);
  }
  return is_ready;
}

}  // namespace halation::runtime
