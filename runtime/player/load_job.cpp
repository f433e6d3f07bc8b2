#include "runtime/player/load_job.hpp"

#include <algorithm>

#include "loader/programs/compiler.hpp"
#include "loader/services.hpp"
#include "targets/languages.hpp"

namespace halation::runtime {
namespace {

// Returns whether a chain that was made for one preset would do for the other.
bool draw_alike(const CompiledPreset<AnyTarget>& ours, const CompiledPreset<AnyTarget>& theirs) {
  const auto is_same_pass = [](const auto& left, const auto& right) {
    return left.inputs == right.inputs && *left.program == *right.program;
  };
  const auto is_same_image = [](const auto& left, const auto& right) { return *left == *right; };
  return ours.target == theirs.target && ours.preset.passes == theirs.preset.passes &&
         ours.preset.textures == theirs.preset.textures && ours.baked == theirs.baked &&
         std::ranges::equal(ours.preset.parameters, theirs.preset.parameters, {}, &Parameter::name,
                            &Parameter::name) &&
         std::ranges::equal(ours.passes, theirs.passes, is_same_pass) &&
         std::ranges::equal(ours.images, theirs.images, is_same_image);
}

Result<Loaded> compile_order(const Context& context, const LoadOrder& order,
                             std::atomic<float>& progress, const std::atomic<bool>& is_cancelled) {
  const Result<Preset>& opened = *order.version.opened;
  if (!opened) return opened.error();
  CompileOptions options{
      .decode_textures = true, .alternative_targets = order.targets, .cancel = &is_cancelled};
  options.progress = [&](std::size_t done, std::size_t total) {
    progress = static_cast<float>(done) / static_cast<float>(total + 1);
    return true;
  };
  const AnyTarget target = targets::best_target(order.targets, opened->packed_targets);
  std::erase_if(options.alternative_targets,
                [&](AnyTarget each) { return each.language != target.language; });
  ASSIGN_OR_RETURN(auto compiled, context.compile(*opened, target, options));
  const Chain::Compiled fresh = share(std::move(compiled));
  return std::make_shared<LoadedPreset>(LoadedPreset{
      order.version, order.earlier && draw_alike(*fresh, *order.earlier) ? order.earlier : fresh,
      menu_of(*fresh), opened->origin->base_of(context.options(), *opened)});
}

}  // namespace

LoadJob::LoadJob(const Context& context, LoadOrder order, const std::function<void()>& wake)
    : id(order.id) {
  loader::guard_compilers_at_exit();
  task_ = loader::Services::of(context).scheduler->start(
      Priority::Normal,
      [context, order = std::move(order),
       progress = progress_](const std::atomic<bool>& is_cancelled) mutable -> Result<LoadOutcome> {
        OpenedPreset& opened = order.version.opened;
        if (!opened) opened = order.version.source->open(PresetSource::Warnings::Log);
        return LoadOutcome{opened, compile_order(context, order, *progress, is_cancelled)};
      },
      wake);
}

LoadOutcome LoadJob::wait() {
  const Result<LoadOutcome>& outcome = task_.wait();
  return outcome ? *outcome : LoadOutcome{nullptr, outcome.error()};
}

}  // namespace halation::runtime
