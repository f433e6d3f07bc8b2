// Sums up the presets of a folder from their text.
#include <algorithm>

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "halation/player.hpp"
#include "loader/batch/search.hpp"
#include "loader/open/opener.hpp"

namespace halation {
namespace {

constexpr std::string_view kSubframe = "CurrentSubFrame";

// The first mention only declares the uniform.
bool reads_subframe(const presets::ShaderSource& shader) {
  int mentions = 0;
  for (const presets::ExpandedChunk& each : shader.chunks) {
    const std::string_view text = each.chunk->text;
    for (auto at = text.find(kSubframe); at != std::string_view::npos;
         at = text.find(kSubframe, at + 1)) {
      const std::size_t line = text.rfind('\n', at) + 1;
      if (text.substr(line, at - line).find("//") == std::string_view::npos) ++mentions;
    }
  }
  return mentions > 1;
}

bool packed_reads_subframe(const Preset& preset) {
  for (std::size_t pass = 0; pass < preset.passes.size() && !preset.packed_targets.empty();
       ++pass) {
    const auto stored =
        preset.origin->packed_program(preset, pass, preset.packed_targets.front(), {});
    if (!stored) continue;
    const BindingMap bindings = (*stored)->program.bindings();
    for (const auto& block : {bindings.uniforms, bindings.push_constants}) {
      if (block && std::ranges::count(block->members, kSubframe, &UniformMember::name) > 0)
        return true;
    }
  }
  return false;
}

std::string without_extension(std::string path) {
  path.resize(path.size() - path::extension(path).size());
  return path;
}

class Lister {
 public:
  Lister(const Context& context, const OpenOptions& options)
      : state_(without_cache(context.options())), options_(options) {}

  /// Appends a pack's presets. A pack that is damaged stands for itself.
  void add_entries(const std::string& pack, const std::string& name,
                   std::vector<PresetSummary>& list) {
    const std::vector<std::string> entries = opener_.entries_of(pack);
    if (entries.empty()) list.push_back({pack, name});
    for (const std::string& entry : entries)
      list.push_back(
          {pack + "/" + entry, (name.empty() ? "" : name + "/") + without_extension(entry)});
  }

  Result<> fill_in(PresetSummary& summary) {
    Diagnostics warnings;
    ASSIGN_OR_RETURN(const Preset preset, opener_.open(summary.path, options_, warnings));
    summary.pass_count = static_cast<std::uint32_t>(preset.passes.size());
    summary.color_space = color_space_of(preset);
    summary.uses_subframes = !loader::has_sources(preset)
                                 ? packed_reads_subframe(preset)
                                 : std::ranges::any_of(preset.passes, [&](const Pass& pass) {
                                     return subframes_.get(pass.path, [&] {
                                       const auto& shader =
                                           loader::sources_of(preset).text->shaders.read(pass.path);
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
    const FileKind kind = files.status(top).kind;
    const bool is_pack =
        kind == FileKind::Regular && path::extension(top) == presets::kPackExtension;
    if (kind != FileKind::Folder && !is_pack)
      return in_file(folder, error(Code::FileNotFound, "there is no such folder"));

    Lister lister(context, options);
    std::vector<PresetSummary> list;
    for (const std::string& each :
         is_pack ? std::vector<std::string>{} : loader::find_presets(files, {top}))
      list.push_back({each, without_extension(path::relative(top, each))});
    for (const std::string& each : loader::find_presets(files, {top}, presets::kPackExtension)) {
      // Both searches give what cannot be read.
      if (files.status(each).kind == FileKind::Regular)
        lister.add_entries(each, is_pack ? "" : without_extension(path::relative(top, each)), list);
    }
    std::ranges::sort(list, {}, &PresetSummary::path);
    loader::Services::of(context).scheduler->for_each(list.size(), [&](std::size_t i) {
      if (const Result<> filled = lister.fill_in(list[i]); !filled) list[i].error = filled.error();
    });
    return list;
  });
}

}  // namespace halation
