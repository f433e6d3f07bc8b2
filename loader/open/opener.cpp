#include "loader/open/opener.hpp"

#include <algorithm>

#include "core/bytes.hpp"
#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "core/limits.hpp"
#include "core/names.hpp"
#include "core/rounding.hpp"
#include "loader/programs/compiler.hpp"
#include "presets/lint.hpp"

namespace halation {

bool is_source_name(std::string_view path) {
  const std::string extension = path::extension(path);
  return extension == ".slangp" || extension == ".slang" || extension == ".params";
}

Opener::Opener(ContextState& context, ShaderListener listener)
    : context_(context),
      listener_(std::move(listener)),
      sources_(std::make_shared<Sources>(context.options.files)) {}

Result<Preset> Opener::open(const std::string& path, const OpenOptions& options,
                            Diagnostics& warnings, bool lint) {
  const DefaultRounding rounding;
  const std::string wanted = path::normalize(context_.options.files->absolute(path));
  ASSIGN_OR_RETURN(const std::string found, files().find_file(wanted));
  const std::size_t earlier_warnings = warnings.size();
  if (found != wanted) warnings.push_back(in_file(found, wrong_case_warning(path)));

  auto origin = std::make_shared<PresetOrigin>();
  origin->sources = sources_;
  origin->wildcards = options.wildcards;
  origin->preset_paths = {found};
  auto preset = open_any(found, options, *origin, warnings, lint);
  if (!preset) return in_file_unless_placed(found, preset.error());
  preset->path = found;
  preset->origin = std::move(origin);
  preset->warnings.assign(warnings.begin() + static_cast<std::ptrdiff_t>(earlier_warnings),
                          warnings.end());
  return preset;
}

std::vector<std::string> Opener::entries_of(const std::string& path) {
  const auto& pack = pack_at(path::normalize(context_.options.files->absolute(path)));
  return pack && *pack ? names_in((*pack)->catalog) : std::vector<std::string>{};
}

const Result<std::optional<OpenPack>>& Opener::pack_at(const std::string& path) {
  return packs_.get(path, [&]() -> Result<std::optional<OpenPack>> {
    if (is_source_name(path)) return {};
    ASSIGN_OR_RETURN(std::string bytes, read_file(*files().files(), path, limits::kPackBytes));
    if (!Container::has_signature(bytes) && path::extension(path) != kPackExtension) {
      if (bytes.find('\0') == std::string::npos) return {};
      return error("encoding", "this is a binary file, and no preset, shader or pack");
    }
    ASSIGN_OR_RETURN(OpenPack pack, OpenPack::of(std::move(bytes)));
    return std::optional(std::move(pack));
  });
}

Result<Preset> Opener::open_any(const std::string& path, const OpenOptions& options,
                                PresetOrigin& origin, Diagnostics& warnings, bool lint) {
  if (files().status(path).kind != FileKind::Regular) return files().explain_absence(path);
  const std::string extension = path::extension(path);
  if (extension == ".glslp" || extension == ".cgp") {
    return error("unsupported",
                 "this is a {} preset; use the .slangp of the same name from slang-shaders",
                 extension);
  }
  const auto& pack = pack_at(path);
  if (!pack) return pack.error();
  if (*pack) return (*pack)->preset(options.entry, context_.options.load_budget, origin);
  if (!has_compiler()) {
    return error("no-compiler",
                 "this build of Halation loads only packs; make one with 'halation pack'");
  }
  if (extension != ".slang") return open_text(path, origin, warnings, lint);
  origin.is_lone_shader = true;
  return assemble({{path}}, {}, origin, warnings);
}

Result<Preset> Opener::open_text(const std::string& path, PresetOrigin& origin,
                                 Diagnostics& warnings, bool lint) {
  const PathOptions path_options{context_.options.root, context_.options.home, origin.wildcards};
  PathResolver paths(files(), path_options, warnings);
  ASSIGN_OR_RETURN(const ReferenceTree tree,
                   read_reference_tree(path, sources_->configs, paths, warnings));
  ASSIGN_OR_RETURN(PresetKeys keys, read_keys(tree, paths, warnings));
  origin.preset_paths.insert(origin.preset_paths.end(), paths.tried().begin(), paths.tried().end());
  for (const Layer& layer : tree.layers)
    origin.reference_depth = std::max(origin.reference_depth, layer.chain.size());
  if (const auto& chain = tree.root().chain; !chain.empty()) {
    origin.first_reference =
        chain.size() > 1 ? chain[chain.size() - 2].file : tree.root().file->path;
  }

  ASSIGN_OR_RETURN(Preset preset, assemble(keys.passes, keys.textures, origin, warnings));
  ASSIGN_OR_RETURN(const auto setters, apply_values(tree, preset.parameters, warnings));
  for (std::size_t i = 0; i < setters.size(); ++i) origin.sets_value[i] = setters[i] != nullptr;
  preset.hdr_mode = read_hdr_mode(tree, preset.parameters, keys, warnings);
  if (lint) lint_preset(tree, keys, preset.parameters, setters, warnings);
  return preset;
}

Result<Preset> Opener::assemble(std::vector<Pass> passes, std::vector<Texture> textures,
                                PresetOrigin& origin, Diagnostics& warnings) {
  const DefaultRounding rounding;
  std::vector<std::string> paths;
  for (const Pass& pass : passes) {
    if (std::ranges::find(paths, pass.path) == paths.end()) paths.push_back(pass.path);
  }
  const auto& shaders = shader_sets_.get(
      digest_of(paths), [&] { return read_shader_set(context_, *sources_, paths, listener_); });
  if (!shaders) {
    Diagnostic failure = shaders.error();
    const std::string& shader =
        failure.chain.empty() ? failure.location.file : failure.chain.back().file;
    const auto pass = std::ranges::find(passes, shader, &Pass::path);
    if (pass != passes.end()) failure.pass = static_cast<int>(pass - passes.begin());
    return failure;
  }
  const ShaderSet& set = **shaders;
  for (Pass& pass : passes) {
    const ShaderSummary& summary = set.shaders.at(pass.path);
    pass.name = pass.settings.alias.empty() ? summary.name : pass.settings.alias;
    pass.format = summary.format;
  }
  warnings.insert(warnings.end(), set.warnings.begin(), set.warnings.end());
  origin.sources = sources_;
  origin.shaders = *shaders;
  origin.sets_value.resize(set.parameters.size());
  return Preset{{}, std::move(passes), std::move(textures), set.parameters};
}

}  // namespace halation
