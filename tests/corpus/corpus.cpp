#include "tests/corpus/corpus.hpp"

#include <cstdlib>
#include <set>

#include "core/files/path.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"
#include "loader/batch/search.hpp"
#include "loader/open/opener.hpp"

namespace halation::test {
namespace {

void for_each_that_opens(const std::function<void(const Preset&)>& visit) {
  ContextState context({.no_cache = true});
  loader::Opener opener(context);
  for (const std::string& path : loader::find_presets(*os::native_files(), {corpus_folder()})) {
    Diagnostics warnings;
    if (const auto preset = opener.open(path, {}, warnings)) visit(*preset);
  }
}

}  // namespace

std::string corpus_folder() {
  const char* folder = std::getenv("SLANG_SHADERS");
  if (folder == nullptr) throw std::runtime_error("SLANG_SHADERS is not set");
  return os::native_files()->canonical(folder);
}

std::map<std::string, std::string> broken_presets() {
  std::map<std::string, std::string> broken;
  const std::string listing =
      must(os::native_files()->read(source_path("tests/corpus/broken-presets.txt")));
  for (const std::string_view line : split(listing, '\n'))
    broken.emplace(split(line, '\t').at(0), split(line, '\t').at(1));
  return broken;
}

void for_each_corpus_preset(const std::function<void(const Preset&)>& visit) {
  const auto broken = broken_presets();
  const std::string folder = corpus_folder();
  for_each_that_opens([&](const Preset& preset) {
    if (!broken.contains(path::relative(folder, preset.path))) visit(preset);
  });
}

std::vector<std::string> corpus_shaders() {
  std::set<std::string> paths;
  for_each_that_opens([&](const Preset& preset) {
    for (const Pass& pass : preset.passes) paths.insert(pass.path);
  });
  return {paths.begin(), paths.end()};
}

std::vector<loader::ShaderJob> compile_shaders(const std::vector<std::string>& paths,
                                               const std::vector<AnyTarget>& targets, unsigned jobs,
                                               bool whole_source,
                                               const targets::SamplerKey& samplers,
                                               const reflect::BakedValues& baked) {
  loader::Sources sources(os::native_files());
  std::vector<loader::ShaderJob> work;
  work.reserve(paths.size());
  for (const std::string& path : paths) {
    work.push_back({&sources.shaders, path, baked, targets});
    work.back().samplers.assign(targets.size(), samplers);
  }
  Scheduler scheduler(jobs);
  loader::run_compiler(scheduler,
                       {.jobs = work, .whole_source = whole_source, .preset_count = paths.size()});
  return work;
}

}  // namespace halation::test
