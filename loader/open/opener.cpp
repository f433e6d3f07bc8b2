#include "loader/open/opener.hpp"

#include <algorithm>

#include "core/bytes.hpp"
#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "core/limits.hpp"
#include "core/rounding.hpp"
#include "loader/open/pack_settings.hpp"
#include "loader/programs/compiler.hpp"
#include "presets/lint.hpp"

namespace halation::loader {
namespace {

Diagnostic only_packs() {
  return error(Code::NoCompiler,
               "this build of Halation loads only packs; make one with 'halation pack'");
}

}  // namespace

std::vector<std::string> folders_named_in(const ContextOptions& options) {
  std::vector<std::string> folders = options.confine_to;
  folders.insert(folders.end(), {options.root, options.home});
  return folders;
}

bool is_source_name(std::string_view path) {
  const std::string extension = path::extension(path);
  return extension == ".slangp" || extension == ".slang" || extension == ".params";
}

Opener::Opener(ContextState& context, ShaderListener listener)
    : context_(context),
      listener_(std::move(listener)),
      sources_(
          std::make_shared<Sources>(context.options.files, folders_named_in(context.options))) {}

Result<Preset> open_without_warnings(const Context& context, const std::string& path,
                                     const OpenOptions& options) {
  Diagnostics ignored;
  return Opener(ContextState::of(context)).open(path, options, ignored);
}

Result<Preset> Opener::open(const std::string& path, const OpenOptions& options,
                            Diagnostics& warnings, bool lint) {
  const DefaultRounding rounding;
  const std::string wanted = path::normalize(context_.options.files->absolute(path));
  ASSIGN_OR_RETURN(const std::string found, files().find_file(wanted));
  const std::size_t earlier_warnings = warnings.size();
  // The host's path is no part of the preset, so any spelling that its disk takes is right.
  if (found != wanted && files().status(wanted).kind == FileKind::Missing)
    warnings.push_back(in_file(found, presets::wrong_case_warning(path)));

  auto preset = open_any(found, options, warnings, lint);
  if (!preset) return in_file_unless_placed(found, preset.error());
  preset->path = found;
  preset->warnings.assign(warnings.begin() + static_cast<std::ptrdiff_t>(earlier_warnings),
                          warnings.end());
  return preset;
}

Diagnostics Opener::errors_beside(const Diagnostic& failure) {
  if (failure.code != Code::BadPragma && failure.code != Code::BadInclude) return {};
  const Result<TextFile>& file = files().text(failure.location.file);
  if (!file || path::extension(file->path) == ".slangp") return {};
  Diagnostics others = presets::directive_errors(*file);
  std::erase_if(others, [&](const Diagnostic& each) { return each.location == failure.location; });
  for (Diagnostic& each : others)
    std::tie(each.pass, each.chain) = std::tie(failure.pass, failure.chain);
  return others;
}

std::vector<std::string> Opener::entries_of(const std::string& path) {
  const auto& pack = pack_at(path::normalize(context_.options.files->absolute(path)));
  return pack && *pack ? (*pack)->entries() : std::vector<std::string>{};
}

std::vector<std::string> Opener::entries_to_open(const std::string& path,
                                                 const OpenOptions& options) {
  if (!options.entry.empty()) return {""};
  auto entries = entries_of(path);
  if (entries.size() < 2) return {""};
  return entries;
}

std::vector<std::string> Opener::preset_files(const std::string& path, const OpenOptions& options) {
  if (path::extension(path) != ".slangp") return {};
  const presets::PathOptions path_options{context_.options.root, context_.options.home,
                                          options.wildcards};
  Diagnostics ignored;
  presets::PathResolver paths(files(), path_options, ignored);
  const auto tree = presets::read_reference_tree(
      path::normalize(context_.options.files->absolute(path)), sources_->configs, paths, ignored);
  if (!tree || tree->root().find("shaders") == nullptr) return {};
  return {paths.tried().begin(), paths.tried().end()};
}

const Result<std::optional<PackReader>>& Opener::pack_at(const std::string& path) {
  return packs_.get(path, [&]() -> Result<std::optional<PackReader>> {
    if (is_source_name(path)) return {std::nullopt};
    // The snapshot must have the status from before the reading, to notice any later change.
    files().status(path);
    ASSIGN_OR_RETURN(std::string bytes, read_file(*files().files(), path, limits::kPackBytes));
    if (!cache::Container::has_signature(bytes) &&
        path::extension(path) != presets::kPackExtension) {
      if (bytes.find('\0') == std::string::npos) return {std::nullopt};
      return error(Code::Encoding, "this is a binary file, not a preset, a shader or a pack");
    }
    ASSIGN_OR_RETURN(PackReader pack, PackReader::open(std::move(bytes), path));
    return std::optional(std::move(pack));
  });
}

Result<Preset> Opener::open_any(const std::string& path, const OpenOptions& options,
                                Diagnostics& warnings, bool lint) {
  if (files().status(path).kind != FileKind::Regular) {
    const auto inside = presets::split_at_pack(files(), path);
    return inside ? open_packed(*inside) : files().unreadable_error(path);
  }
  const std::string extension = path::extension(path);
  if (extension == ".glslp" || extension == ".cgp") {
    return error(Code::Unsupported,
                 "this is a {} preset; use the .slangp of the same name from slang-shaders",
                 extension);
  }
  const auto& pack = pack_at(path);
  if (!pack) return pack.error();
  if (*pack) return open_packed({path, options.entry});

  const auto origin = std::make_shared<SourceOrigin>();
  origin->wildcards = options.wildcards;
  origin->preset_paths = {path};
  origin->is_lone_shader = extension == ".slang";
  if (!origin->is_lone_shader) return open_text(path, origin, warnings, lint);
  if (!has_compiler()) return only_packs();
  ASSIGN_OR_RETURN(Preset preset, read_shaders({{path}}, {}, *origin, warnings));
  preset.origin = origin;
  return preset;
}

Result<Preset> Opener::open_packed(const presets::PathInPack& place,
                                   std::shared_ptr<SourceOrigin> text, std::string entry_path) {
  const auto& pack = pack_at(place.file);
  if (!pack) return in_file(place.file, pack.error());
  if (!text) {
    ASSIGN_OR_RETURN(const std::string entry, (*pack)->full_name(place.entry));
    entry_path = place.file + "/" + entry;
    text = std::make_shared<SourceOrigin>();
    text->preset_paths = {entry_path};
  }
  text->text = sources_;
  text->shaders = std::make_shared<const ShaderSet>(ShaderSet{.paths = {place.file}});
  return (*pack)->preset(place.entry, context_.options.load_budget,
                         {std::move(entry_path), std::move(text)});
}

Result<Preset> Opener::open_text(const std::string& path,
                                 const std::shared_ptr<SourceOrigin>& origin, Diagnostics& warnings,
                                 bool lint) {
  const presets::PathOptions path_options{context_.options.root, context_.options.home,
                                          origin->wildcards};
  presets::PathResolver paths(files(), path_options, warnings);
  ASSIGN_OR_RETURN(const presets::ReferenceTree tree,
                   presets::read_reference_tree(path, sources_->configs, paths, warnings));
  if (!tree.pack && !has_compiler()) return only_packs();
  ASSIGN_OR_RETURN(presets::PresetKeys keys, presets::read_keys(tree, paths, warnings));
  origin->preset_paths.insert(origin->preset_paths.end(), paths.tried().begin(),
                              paths.tried().end());

  if (tree.pack) {
    auto packed = open_packed(*tree.pack, origin, tree.root().file->path);
    if (packed) return with_settings(*std::move(packed), tree, warnings, lint);
    return packed.error().code == Code::NoSuchEntry ? at_reference(tree, packed.error())
                                                    : packed.error();
  }
  ASSIGN_OR_RETURN(Preset preset, read_shaders(keys.passes, keys.textures, *origin, warnings));
  preset.origin = origin;
  ASSIGN_OR_RETURN(const auto setters, presets::apply_values(tree, preset.parameters, warnings));
  for (std::size_t i = 0; i < setters.size(); ++i) origin->sets_value[i] = setters[i] != nullptr;
  preset.hdr_mode = presets::read_hdr_mode(tree, preset.parameters, keys, warnings);
  if (!lint) return preset;
  presets::lint_preset(tree, keys, preset.parameters, setters, warnings);
  for (const Texture& texture : preset.textures) {
    const presets::ConfigLine* line = tree.root().find(texture.name);
    origin->texture_lines.push_back(
        (line != nullptr ? line : tree.root().find("textures"))->location());
  }
  return preset;
}

Result<Preset> Opener::read_shaders(std::vector<Pass> passes, std::vector<Texture> textures,
                                    SourceOrigin& origin, Diagnostics& warnings) {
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
  origin.text = sources_;
  origin.shaders = *shaders;
  origin.sets_value.resize(set.parameters.size());
  return Preset{{}, std::move(passes), std::move(textures), set.parameters};
}

}  // namespace halation::loader
