#include "runtime/player/load_job.hpp"

#include <algorithm>

#include "core/bytes.hpp"
#include "loader/programs/compile.hpp"
#include "loader/services.hpp"
#include "targets/languages.hpp"

namespace halation::runtime {
namespace {

Digest digest_of_files(const Preset& preset, const loader::TextureStore& textures) {
  std::vector<Digest> digests = textures.digests(preset);
  for (const Pass& pass : preset.passes) digests.push_back(preset.origin->shader_digest(pass.path));
  return digest_of(digests);
}

// Returns whether a chain that was made for one preset would do for another that has the same
// files.
bool draw_alike(const CompiledPreset<AnyTarget>& ours, const CompiledPreset<AnyTarget>& theirs) {
  const auto is_same_pass = [](const auto& left, const auto& right) {
    return left.inputs == right.inputs && *left.program == *right.program;
  };
  return ours.target == theirs.target && ours.preset.passes == theirs.preset.passes &&
         ours.preset.textures == theirs.preset.textures && ours.baked == theirs.baked &&
         std::ranges::equal(ours.preset.parameters, theirs.preset.parameters, {}, &Parameter::name,
                            &Parameter::name) &&
         (loader::has_sources(ours.preset) ||
          std::ranges::equal(ours.passes, theirs.passes, is_same_pass));
}

Result<Loaded> compile_order(const Context& context, const LoadOrder& order, bool bakes,
                             std::atomic<float>& progress, const std::atomic<bool>& is_cancelled) {
  const Result<Preset>& opened = *order.version.opened;
  if (!opened) return opened.error();
  CompileOptions options{.alternative_targets = order.targets, .cancel = &is_cancelled};
  options.progress = [&](std::size_t done, std::size_t total) {
    progress = static_cast<float>(done) / static_cast<float>(total + 1);
    return true;
  };
  const AnyTarget target = targets::best_target(order.targets, opened->packed_targets);
  std::erase_if(options.alternative_targets,
                [&](AnyTarget each) { return each.language != target.language; });
  const bool outlines = bakes && loader::has_sources(*opened);
  ASSIGN_OR_RETURN(auto compiled, outlines
                                      ? loader::compile_outline(context, *opened, target, options)
                                      : context.compile(*opened, target, options));
  const auto textures =
      std::make_shared<loader::TextureStore>(context.options().load_budget, /*keep_pixels=*/true);
  RETURN_IF_FAILED(textures->read(*opened));
  ASSIGN_OR_RETURN(compiled.images,
                   outlines ? textures->sizes(*opened) : textures->decode(context, *opened));

  const Chain::Compiled fresh = share(std::move(compiled));
  const Digest files = digest_of_files(*opened, *textures);
  const bool is_unchanged =
      order.earlier && files == order.earlier_files && draw_alike(*fresh, *order.earlier);
  return std::make_shared<LoadedPreset>(
      LoadedPreset{order.version, is_unchanged ? order.earlier : fresh, menu_of(*fresh),
                   opened->origin->base_of(context.options(), *opened), textures, files});
}

}  // namespace

LoadJob::LoadJob(const Context& context, LoadOrder order, bool bakes,
                 const std::function<void()>& wake)
    : id(order.id) {
  loader::guard_compilers_at_exit();
  task_ = loader::Services::of(context).scheduler->start(
      Priority::Normal,
      [context, order = std::move(order), bakes,
       progress = progress_](const std::atomic<bool>& is_cancelled) mutable -> Result<LoadOutcome> {
        OpenedPreset& opened = order.version.opened;
        if (!opened) opened = order.version.source->open(PresetSource::Warnings::Log);
        return LoadOutcome{opened, compile_order(context, order, bakes, *progress, is_cancelled)};
      },
      wake);
}

LoadOutcome LoadJob::wait() {
  const Result<LoadOutcome>& outcome = task_.wait();
  return outcome ? *outcome : LoadOutcome{nullptr, outcome.error()};
}

}  // namespace halation::runtime
