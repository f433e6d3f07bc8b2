#include "runtime/player/load_job.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "loader/open/opener.hpp"
#include "loader/programs/compiler.hpp"
#include "loader/saving/stored_preset.hpp"
#include "targets/languages.hpp"

namespace halation::runtime {

LoadRequest::LoadRequest(std::string whole_path, OpenOptions open_options)
    : path(std::move(whole_path)),
      options(std::move(open_options)),
      saves_(std::make_shared<loader::SaveLog>()) {
  saves_->copies.emplace();
}

OpenedPreset LoadRequest::open(const Context& context, Diagnostics& warnings) const {
  return adopt(catching([&] {
    return loader::Opener(loader::Services::state_of(context)).open(path, options, warnings);
  }));
}

OpenedPreset LoadRequest::adopt(Result<Preset> preset) const {
  if (preset) loader::use_save_log(*preset, saves_);
  return std::make_shared<const Result<Preset>>(std::move(preset));
}

void LoadedPreset::apply_values(std::map<std::string, Diagnostic>* refusals) {
  preset = order.request->values.applied_to(**order.opened, reset_values, refusals);
}

bool LoadedPreset::draws_like(const LoadedPreset& other) const {
  const CompiledPreset<AnyTarget>& ours = *compiled;
  const CompiledPreset<AnyTarget>& theirs = *other.compiled;
  const auto is_same_pass = [](const auto& left, const auto& right) {
    return left.inputs == right.inputs && *left.program == *right.program;
  };
  const auto is_same_image = [](const auto& left, const auto& right) { return *left == *right; };
  return ours.preset.passes == theirs.preset.passes &&
         ours.preset.textures == theirs.preset.textures && ours.baked == theirs.baked &&
         std::ranges::equal(ours.preset.parameters, theirs.preset.parameters, {}, &Parameter::name,
                            &Parameter::name) &&
         std::ranges::equal(ours.passes, theirs.passes, is_same_pass) &&
         std::ranges::equal(ours.images, theirs.images, is_same_image);
}

LoadJob::LoadJob(const Context& context, LoadOrder order, std::vector<AnyTarget> targets, When when)
    : context_(context),
      order_(std::move(order)),
      targets_(std::move(targets)),
      is_loading_(when == When::Now) {
  loader::guard_compilers_at_exit();
  started_ =
      task_.start([this](const std::atomic<bool>& is_cancelled) { return run(is_cancelled); });
}

Result<std::shared_ptr<LoadedPreset>> LoadJob::wait() {
  RETURN_IF_FAILED(started_);
  RETURN_IF_FAILED(task_.wait());
  return loaded_;
}

bool LoadJob::is_edited() const {
  if (!order_.opened) return true;
  const Result<Preset>& earlier = *order_.opened;
  // An edit that undoes a save leaves the files as they were opened, but changes the values.
  if (earlier) return has_changed(*earlier) || loader::was_saved_since_opening(*earlier);
  // A preset that did not open has no list of files, so it is tried again, without its warnings.
  Diagnostics warnings;
  const OpenedPreset now = order_.request->open(context_, warnings);
  return *now || now->error() != earlier.error();
}

Result<> LoadJob::run(const std::atomic<bool>& is_cancelled) {
  if (!is_loading_) {
    if (!is_edited()) return {};
    order_.opened.reset();
    is_loading_ = true;
  }
  if (!order_.opened) {
    order_.opened =
        order_.request->adopt(context_.open(order_.request->path, order_.request->options));
  }
  const Result<Preset>& opened = *order_.opened;
  if (!opened) return opened.error();
  const auto progress = [&](std::size_t done, std::size_t total) {
    progress_ = static_cast<float>(done) / static_cast<float>(total + 1);
    return true;
  };
  const AnyTarget target = targets::best_target(targets_, opened->packed_targets);
  std::erase_if(targets_, [&](AnyTarget each) { return each.language != target.language; });
  ASSIGN_OR_RETURN(auto compiled, context_.compile(*opened, target,
                                                   {.decode_textures = true,
                                                    .progress = progress,
                                                    .alternative_targets = targets_,
                                                    .cancel = &is_cancelled}));
  const Chain::Compiled shared = share(std::move(compiled));
  loaded_ = std::make_shared<LoadedPreset>(LoadedPreset{
      order_, shared, menu_of(*shared), loader::reset_values(context_.options(), *opened)});
  return {};
}

}  // namespace halation::runtime
