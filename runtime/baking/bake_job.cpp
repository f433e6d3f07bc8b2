#include "runtime/baking/bake_job.hpp"

#include <algorithm>

#include "loader/programs/compiler.hpp"

namespace halation::runtime {
namespace {

using AnyPass = CompiledPass<AnyTarget>;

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
  if (pass >= passes.size() || passes[pass].program == own[pass].program) return false;
  give_up_on(pass, failure);
  return true;
}

BakeJob::BakeJob(BakeState& shared, Constants constants, Priority priority)
    : shared_(shared),
      bake_{std::move(constants)},
      missing_{.border = shared.planner.compiled().border_emulation},
      priority_(priority) {
  bake_.constants.sizes&& shared_.optimizes ? start_optimizing() : start_baking();
}

void BakeJob::start_optimizing() {
  loader::guard_compilers_at_exit();
  bake_.passes = shared_.bakes.empty() ? shared_.own : shared_.bakes.front().passes;
  bake_.pass_constants.resize(bake_.passes.size());
  const auto work = [context = shared_.context, textures = shared_.textures,
                     order = OptimizeOrder{shared_.planner.setup(), shared_.settings.values,
                                           bake_.constants.sizes.value()}](
                        const std::atomic<bool>& is_cancelled) {
    return carry_out(context, order, textures.get(), is_cancelled);
  };
  optimizer_ =
      loader::Services::of(shared_.context).scheduler->start(priority_, work, shared_.device.wake);
}

// A device knows a program by its address, so equal programs must be one object to share pipelines.
void BakeJob::share_programs(OptimizedDraws& optimized) const {
  std::vector<const AnyPass*> known;
  for (const Bake& bake : shared_.bakes) {
    for (const AnyPass& pass : bake.passes) known.push_back(&pass);
    if (!bake.optimized) continue;
    for (const OptimizedDraw& draw : bake.optimized->draws) known.push_back(&draw.program);
  }
  for (OptimizedDraw& draw : optimized.draws) {
    const auto same = std::ranges::find_if(
        known, [&](const AnyPass* pass) { return *pass->program == *draw.program.program; });
    if (same != known.end()) draw.program.program = (*same)->program;
    known.push_back(&draw.program);
  }
}

Result<bool> BakeJob::finish_optimizing(Wait wait) {
  if (wait == Wait::Never && !optimizer_.is_done()) return false;
  Result<OptimizeOutcome> outcome = std::move(optimizer_.wait());
  optimizer_ = {};
  if (!outcome) {
    RETURN_IF_FAILED(give_up_optimizing(outcome.error()));
    return true;
  }
  shared_.planner.add_textures(outcome->textures);
  share_programs(outcome->optimized);
  bake_.optimized = std::make_shared<const OptimizedDraws>(std::move(outcome->optimized));
  return true;
}

// Fails for a pack, which has no sources to bake instead, and for a fault that may pass.
Result<> BakeJob::give_up_optimizing(const Diagnostic& cause) {
  if (!shared_.planner.setup().policy.bakes || cause.code == Code::OutOfMemory ||
      cause.code == Code::Cancelled)
    return cause;
  shared_.optimizes = false;
  shared_.warn("the chain is only baked, since optimising it failed", cause);
  bake_.optimized = nullptr;
  bake_.pipelines = nullptr;
  host_builder_ = {};
  start_baking();
  return {};
}

void BakeJob::start_baking() {
  const CompiledPreset<AnyTarget>& compiled = shared_.planner.compiled();
  auto by_pass = constants_by_pass(compiled, bake_.constants, shared_.device.traits());
  // Sizes beyond the limits leave nothing to bake, and the frames report them.
  bake_.pass_constants =
      by_pass ? *std::move(by_pass) : std::vector<PassConstants>(compiled.passes.size());
  bake_.passes = shared_.own;
  reuse_earlier_passes();
  start_compiling();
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

bool BakeJob::can_be_drawn() const {
  const auto is_outline = [](const AnyPass& pass) { return loader::is_outline(*pass.program); };
  return std::ranges::none_of(bake_.passes, is_outline) &&
         std::ranges::all_of(textures_read_by(bake_.passes),
                             std::bind_front(&Planner::has_texture, &shared_.planner));
}

void BakeJob::start_compiling() {
  if (missing_.passes.empty() && can_be_drawn()) return;
  loader::guard_compilers_at_exit();
  const Chain::Compiled& compiled = shared_.planner.setup().compiled;
  reflect::BakedValues values;
  for (std::size_t i = 0; i < bake_.constants.values.size(); ++i) {
    const Parameter& parameter = compiled->preset.parameters[i];
    // A value that only dead code reads is still part of a program's key, as it is for
    // `precompile`.
    const bool is_fixed = compiled->baked[i] || !shared_.is_read[i];
    const auto value = is_fixed ? parameter.value : bake_.constants.values[i];
    if (value) values[parameter.name] = *value;
  }
  const auto work = [context = shared_.context,
                     order = BakeOrder{compiled, shared_.textures, bake_.passes, std::move(values),
                                       missing_}](const std::atomic<bool>& is_cancelled) {
    return carry_out(context, order, is_cancelled);
  };
  Scheduler& scheduler = *loader::Services::of(shared_.context).scheduler;
  compiler_ = scheduler.start(priority_, work, shared_.device.wake);
}

void BakeJob::accept(const BakeOutcome& outcome) {
  shared_.planner.add_textures(outcome.textures);
  for (const auto& [pass, own] : outcome.own) {
    // Another job may have been first, and a device knows a program by its address.
    if (loader::is_outline(*shared_.own[pass].program)) shared_.own[pass] = own;
    bake_.passes[pass] = shared_.own[pass];
  }
  for (const auto& [pass, sizes] : missing_.passes) {
    const auto found = outcome.baked.find(pass);
    if (found == outcome.baked.end()) {
      bake_.pass_constants[pass] = {};
    } else if (!found->second) {
      shared_.give_up_on(pass, found->second.error());
    } else {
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
  const Backend* const backend = shared_.device.backend();
  if (backend == nullptr || !backend->needs_warm_up()) frames.resize(1);
  return frames;
}

void BakeJob::start_building() {
  const Planner& planner = shared_.planner;
  PipelineOrder order{.target = planner.compiled().target,
                      .copy_program = static_cast<std::uint32_t>(bake_.passes.size()),
                      .is_measured = planner.setup().policy.bakes ||
                                     planner.compiled().target.language == Language::Hlsl,
                      .priority = priority_,
                      .blame = std::bind_front(&Planner::blame, &planner)};
  for (const Frame& frame : frames_to_rehearse())
    order.rehearsals.push_back(
        planner.rehearse(bake_.passes, bake_.optimized, frame, shared_.settings));
  if (shared_.images != nullptr) {
    bake_.pipelines = shared_.device.build(*shared_.images, std::move(order));
    return;
  }
  const auto work = [prepare = shared_.device.traits().prepare,
                     rehearsal = std::move(order.rehearsals.front())](
                        const std::atomic<bool>& /*is_cancelled*/) { return prepare(rehearsal); };
  host_builder_ =
      loader::Services::of(shared_.context).scheduler->start(priority_, work, shared_.device.wake);
}

Result<bool> BakeJob::advance_building(Wait wait) {
  if (bake_.pipelines) return bake_.pipelines->prepare(wait);
  if (wait == Wait::Never && !host_builder_.is_done()) return false;
  const Result<>& built = host_builder_.wait();
  return built ? Result(true) : in_file(shared_.planner.compiled().preset.path, built.error());
}

// Puts the preset's own program in the place of each baked one that has failed, here or in another
// job.
void BakeJob::drop_failed_passes() {
  for (std::size_t pass = 0; pass < bake_.passes.size(); ++pass) {
    if (shared_.is_unbakeable[pass]) bake_.passes[pass] = shared_.own[pass];
  }
  start_compiling();
}

Result<bool> BakeJob::compile(Wait wait) {
  if (optimizer_) {
    if (const Result<bool> is_over = finish_optimizing(wait); !is_over || !*is_over) return is_over;
  }
  if (!compiler_) return true;
  if (wait == Wait::Never && !compiler_.is_done()) return false;
  // A frame may be waiting for a bake without sizes, so that one goes on unbaked if it can.
  const Result<BakeOutcome>& outcome = compiler_.wait();
  if (!outcome && (bake_.constants.sizes || !can_be_drawn())) return outcome.error();
  accept(outcome ? *outcome : BakeOutcome{});
  compiler_ = {};
  return true;
}

Result<bool> BakeJob::build(Wait wait) {
  if (!shared_.builds_ahead()) return true;
  while (true) {
    if (!bake_.pipelines && !host_builder_) {
      if (!bake_.optimized) drop_failed_passes();
      if (const Result<bool> is_compiled = compile(wait); !is_compiled || !*is_compiled)
        return is_compiled;
      start_building();
      failed_pipelines_.reset();
    }
    const Result<bool> is_ready = advance_building(wait);
    if (!is_ready && bake_.optimized) {
      RETURN_IF_FAILED(give_up_optimizing(is_ready.error()));
      continue;
    }
    if (is_ready || !shared_.give_up_if_baked(is_ready.error(), bake_.passes)) return is_ready;
    failed_pipelines_ = std::exchange(bake_.pipelines, nullptr);
  }
}

}  // namespace halation::runtime
