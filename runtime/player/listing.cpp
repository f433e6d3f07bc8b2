// Sums up the presets of a folder from their text.
#include <algorithm>

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "halation/player.hpp"
#include "loader/batch/search.hpp"
#include "loader/open/opener.hpp"

namespace halation {
namespace {

// The first mention only declares the uniform.
bool reads_subframe(const presets::ShaderSource& shader) {
  constexpr std::string_view kName = "CurrentSubFrame";
  int mentions = 0;
  for (const presets::ExpandedChunk& each : shader.chunks) {
    const std::string_view text = each.chunk->text;
    for (auto at = text.find(kName); at != std::string_view::npos; at = text.find(kName, at + 1)) {
      const std::size_t line = text.rfind('\n', at) + 1;
      if (text.substr(line, at - line).find("//") == std::string_view::npos) ++mentions;
    }
  }
  return mentions > 1;
}

class Lister {
 public:
  Lister(const Context& context, const OpenOptions& options)
      : state_(without_cache(context.options())), options_(options) {}

  Result<> fill_in(PresetSummary& summary) {
    Diagnostics warnings;
    ASSIGN_OR_RETURN(const Preset preset, opener_.open(summary.path, options_, warnings));
    summary.pass_count = static_cast<std::uint32_t>(preset.passes.size());
    summary.color_space = color_space_of(preset);
    summary.uses_subframes = std::ranges::any_of(preset.passes, [&](const Pass& pass) {
      return subframes_.get(pass.path, [&] {
        const auto& shader = loader::sources_of(preset).text->shaders.read(pass.path);
        return shader && reads_subframe(*shader);
      });
    });
    return {};
  }

 private:
  // The cache would save no reading here, and would gain an entry for every preset.
  static ContextOptions without_cache(ContextOptions options) {
    options.no_cache = true;
    return options;
  }

  ContextState state_;
  const OpenOptions& options_;
  loader::Opener opener_{state_};
  Memo<std::string, bool> subframes_;
};

}  // namespace

Result<std::vector<PresetSummary>> list_presets(const Context& context, const std::string& folder,
                                                const OpenOptions& options) {
  return catching([&]() -> Result<std::vector<PresetSummary>> {
    const FileSystem& files = *context.options().files;
    const std::string top = path::normalize(files.absolute(folder));
    if (files.status(top).kind != FileKind::Folder)
      return in_file(folder, error(Code::FileNotFound, "there is no such folder"));
    std::vector<PresetSummary> list;
    for (const std::string& each : loader::find_presets(files, {top})) {
      const std::string name = path::relative(top, each);
      list.push_back({each, name.substr(0, name.size() - path::extension(name).size())});
    }
    std::ranges::sort(list, {}, &PresetSummary::path);
    Lister lister(context, options);
    loader::Services::of(context).scheduler->for_each(list.size(), [&](std::size_t i) {
      if (const Result<> filled = lister.fill_in(list[i]); !filled) list[i].error = filled.error();
    });
    return list;
  });
}

}  // namespace halation
