#include "runtime/baking/bake_job.hpp"

#include <algorithm>

#include "loader/programs/compiler.hpp"

namespace halation::runtime {
namespace {

using Pass = CompiledPass<AnyTarget>;

// Buffers and images are made for the preset's own programs, which a host may have replaced.
bool binds_no_more_than(const Pass& baked, const Pass& own) {
  const auto fits = [](const auto& block, const auto& room) {
    return !block || (room && block->size <= room->size && block->slot == room->slot);
  };
  const BindingMap ours = baked.program->bindings();
  const BindingMap theirs = own.program->bindings();
  return fits(ours.uniforms, theirs.uniforms) && fits(ours.push_constants, theirs.push_constants) &&
         std::ranges::all_of(ours.textures,
                             [&](const TextureBinding& texture) {
                               return std::ranges::count(theirs.textures, texture) > 0;
                             }) &&
         std::ranges::all_of(baked.inputs.textures, [&](TextureSource source) {
           return std::ranges::count(own.inputs.textures, source) > 0;
         });
}

bool has_same_code(const Pass& left, const Pass& right) {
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

BakeJob::BakeJob(BakeState& shared, Constants constants, bool is_cached)
    : shared_(shared), bake_{std::move(constants)}, missing_{.is_cached = is_cached} {
  const CompiledPreset<AnyTarget>& compiled = shared_.planner.compiled();
  auto by_pass = constants_by_pass(compiled, bake_.constants, shared_.planner.device());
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
  // If no thread starts, the passes stay unbaked.
  const auto started = compiler_.start([this](const std::atomic<bool>& is_cancelled) -> Result<> {
    const CompiledPreset<AnyTarget>& compiled = shared_.planner.compiled();
    reflect::BakedValues values;
    for (std::size_t i = 0; i < compiled.preset.parameters.size(); ++i) {
      const Parameter& parameter = compiled.preset.parameters[i];
      const auto value = compiled.baked[i] ? parameter.value : bake_.constants.values[i];
      if (value) values[parameter.name] = *value;
    }
    ASSIGN_OR_RETURN(compiled_, loader::rebake(shared_.context, compiled.preset, compiled.target,
                                               values, missing_, &is_cancelled));
    return {};
  });
  if (!started) accept_compiled_passes();
}

void BakeJob::accept_compiled_passes() {
  for (const auto& [pass, sizes] : missing_.passes) {
    const auto found = compiled_.find(pass);
    if (found == compiled_.end()) {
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
  compiled_.clear();
}

Result<> BakeJob::start_building() {
  for (std::size_t pass = 0; pass < bake_.passes.size(); ++pass) {
    if (shared_.is_unbakeable[pass]) bake_.passes[pass] = shared_.planner.compiled().passes[pass];
  }
  ASSIGN_OR_RETURN(bake_.programs,
                   shared_.backend->build(
                       shared_.planner.sample_plans(bake_.passes, shared_.frame, shared_.settings),
                       missing_.is_cached));
  return {};
}

void BakeJob::cancel() {
  is_cancelled_ = true;
  compiler_.cancel();
  if (bake_.programs) bake_.programs->cancel();
}

Result<bool> BakeJob::advance(Wait wait) {
  if (!missing_.passes.empty()) {
    if (wait == Wait::Never && !compiler_.is_done()) return false;
    // A frame may be waiting for a bake without sizes, so that one goes on with unbaked passes.
    const Result<>& compiled = compiler_.wait();
    if (!compiled && bake_.constants.sizes) return compiled.error();
    accept_compiled_passes();
  }
  if (is_cancelled_ && !bake_.programs) return error(Code::Cancelled, "cancelled");
  if (shared_.backend == nullptr) return true;
  if (!bake_.programs) RETURN_IF_FAILED(start_building());
  auto is_ready = bake_.programs->prepare(wait);
  while (!is_ready && shared_.give_up_if_baked(is_ready.error(), bake_.passes)) {
    RETURN_IF_FAILED(start_building());
    is_ready = bake_.programs->prepare(wait);
  }
  return is_ready;
}

}  // namespace halation::runtime
