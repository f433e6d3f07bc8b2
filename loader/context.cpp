// Implements Context. Its methods turn exceptions into errors, and delegate the work to other
// files.
#include "core/errors.hpp"
#include "core/limits.hpp"
#include "loader/batch/check.hpp"
#include "loader/batch/commands.hpp"
#include "loader/batch/search.hpp"
#include "loader/combine.hpp"
#include "loader/open/opener.hpp"
#include "loader/programs/compile.hpp"
#include "loader/recipe.hpp"
#include "loader/saving/save.hpp"

namespace halation {
namespace {

Result<Preset> open_and_log(ContextState& context, const std::string& path,
                            const OpenOptions& options, loader::ShaderListener listener = {}) {
  Diagnostics warnings;
  auto preset = loader::Opener(context, std::move(listener)).open(path, options, warnings);
  context.log(warnings);
  return preset;
}

// Opens the pack at `path`, and returns the result of calling `ask` on it.
template <class T, class Ask>
Result<T> ask_pack(const FileSystem& files, const std::string& path, Ask ask) {
  auto answer = catching([&]() -> Result<T> {
    ASSIGN_OR_RETURN(std::string bytes, read_file(files, path, limits::kPackBytes));
    ASSIGN_OR_RETURN(const auto pack, loader::PackReader::open(std::move(bytes)));
    return std::invoke(ask, pack);
  });
  if (!answer) return in_file(path, answer.error());
  return answer;
}

}  // namespace

Context::Context(ContextOptions options)
    : state_(std::make_shared<ContextState>(std::move(options))) {}

const ContextOptions& Context::options() const { return state_->options; }

const loader::Services& loader::Services::of(const Context& context) {
  return ContextState::of(context).services;
}

Result<Preset> Context::open(const std::string& path, const OpenOptions& options) const {
  return catching([&] {
    auto preset = open_and_log(*state_, path, options);
    state_->cache().trim();
    return preset;
  });
}

Result<Preset> Context::open_pack(std::string bytes, const OpenOptions& options) const {
  return catching([&]() -> Result<Preset> {
    ASSIGN_OR_RETURN(const auto pack, loader::PackReader::open(std::move(bytes)));
    return pack.preset(options.entry, state_->options.load_budget);
  });
}

Result<std::vector<std::string>> Context::pack_entries(const std::string& path) const {
  return ask_pack<std::vector<std::string>>(*options().files, path, &loader::PackReader::entries);
}

Result<std::vector<std::string>> Context::pack_entries_of(std::string bytes) {
  return catching([&]() -> Result<std::vector<std::string>> {
    ASSIGN_OR_RETURN(const auto pack, loader::PackReader::open(std::move(bytes)));
    return pack.entries();
  });
}

Result<PackSizes> Context::pack_sizes(const std::string& path) const {
  return ask_pack<PackSizes>(*options().files, path, &loader::PackReader::sizes);
}

Result<CompiledPreset<AnyTarget>> Context::compile(const Preset& preset, AnyTarget target,
                                                   const CompileOptions& options) const {
  return catching([&] {
    loader::ProgramStore programs(*state_, options);
    return loader::compile_preset(*state_, programs, preset, target);
  });
}

Result<CompiledPreset<AnyTarget>> Context::load(const std::string& path, AnyTarget target,
                                                const OpenOptions& open,
                                                const CompileOptions& compile) const {
  return catching([&]() -> Result<CompiledPreset<AnyTarget>> {
    loader::ProgramStore programs(*state_, compile);
    const auto warm_up = [&](const Digest& shader) { programs.warm_up_compiler_for(shader); };
    ASSIGN_OR_RETURN(Preset preset, open_and_log(*state_, path, open, warm_up));
    return loader::compile_preset(*state_, programs, std::move(preset), target);
  });
}

Result<Preset> Context::combine(const Preset& first, const Preset& second) const {
  return catching([&] { return loader::combine(*state_, first, second); });
}

Result<SaveForm> Context::save(const Preset& preset, const std::string& path, SaveForm form) const {
  return catching([&]() -> Result<SaveForm> {
    ASSIGN_OR_RETURN(const auto saved,
                     loader::save(options(), preset, path, form, loader::SaveTo::Disk));
    return saved.form;
  });
}

Result<std::string> Context::save_text(const Preset& preset, const std::string& path,
                                       SaveForm form) const {
  return catching([&]() -> Result<std::string> {
    ASSIGN_OR_RETURN(auto saved, loader::save(options(), preset, path, form, loader::SaveTo::Text));
    return std::move(saved.text);
  });
}

Result<BatchSummary> Context::check(const std::vector<std::string>& paths,
                                    const BatchOptions& options) const {
  return catching([&] {
    return loader::check_found(*this, loader::find_presets(*state_->options.files, paths), paths,
                               options);
  });
}

Result<BatchSummary> Context::precompile(const std::vector<std::string>& paths,
                                         const BatchOptions& options) const {
  return catching([&] { return loader::precompile(*state_, paths, options); });
}

Result<BatchSummary> Context::pack(const std::vector<std::string>& paths, const std::string& out,
                                   const BatchOptions& options) const {
  return catching([&] { return loader::pack(*state_, paths, out, options); });
}

Result<BatchSummary> Context::pack_to_memory(const std::vector<std::string>& paths,
                                             std::string& out, const BatchOptions& options) const {
  return catching([&] { return loader::pack_to_memory(*state_, paths, out, options); });
}

Statistics Context::statistics() const {
  return {state_->cache_hits, state_->cache_misses, state_->cache().damaged_count(),
          state_->shaders_compiled, state_->shaders_parsed};
}

Result<CacheUsage> Context::cache_stats() const {
  return catching([&] { return state_->cache().usage(); });
}

Result<CacheUsage> Context::cache_verify() const {
  return catching([&] { return state_->cache().verify(); });
}

Result<CacheUsage> Context::cache_prune(const std::vector<std::string>& paths,
                                        const BatchOptions& options) const {
  return catching([&] { return loader::cache_prune(*state_, paths, options); });
}

Result<> Context::cache_clear() const {
  return catching([&] { return state_->cache().clear(); });
}

const char* version() { return HALATION_VERSION; }
std::uint32_t cache_recipe() { return loader::kRecipe; }

}  // namespace halation
