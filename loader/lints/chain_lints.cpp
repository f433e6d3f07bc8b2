#include "loader/lints/chain_lints.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "loader/menu/menu.hpp"
#include "loader/pass_format.hpp"
#include "presets/formats.hpp"
#include "reflect/name_resolver.hpp"
#include "reflect/sampling.hpp"

namespace halation::loader {
namespace {

using Kind = TextureSource::Kind;

constexpr Named<SampleType> kSamplers[] = {{SampleType::Float, "sampler2D"},
                                           {SampleType::Int, "isampler2D"},
                                           {SampleType::Uint, "usampler2D"}};

class ChainLinter {
 public:
  ChainLinter(const Preset& preset, Diagnostics& found)
      : preset_(preset),
        sources_(sources_of(preset)),
        found_(found),
        is_texture_used_(preset.textures.size()) {}

  // Returns whether the pass compiles, and all of its names resolve.
  bool add_pass(std::uint32_t pass, const ProgramResult& stored,
                const reflect::NameResolver& resolver) {
    if (!stored) return false;
    const SourceLocator locator(sources_.text->shaders, preset_.passes[pass].path);
    const reflect::ShaderInterface& names = (*stored)->shader_interface;
    const BindingMap& bindings = (*stored)->program.bindings();
    Diagnostics ignored;
    const auto inputs = resolver.resolve(pass, names, bindings, reflect::Locator(""), ignored);
    if (!inputs) {
      for (Diagnostic& each : resolver.errors(pass, names, locator)) add(pass, std::move(each));
      return false;
    }
    for (const auto& member : names.members) uniforms_.insert(member.name);
    for (std::size_t i = 0; i < bindings.textures.size(); ++i) {
      const TextureSource source = reflect::resolve_source(inputs->textures[i], pass);
      if (source.kind == Kind::Texture) is_texture_used_[source.index] = true;
      // What a lone shader reads is up to the preset that will use it.
      if (!sources_.is_lone_shader) check_sampler(pass, bindings.textures[i], source, locator);
    }
    return true;
  }

  void check_textures() {
    for (std::size_t i = 0; i < sources_.texture_lines.size(); ++i) {
      const std::string& name = preset_.textures[i].name;
      if (is_texture_used_[i] || uniforms_.contains(name + "Size") ||
          uniforms_.contains(fmt::format("UserSize{}", i)))
        continue;
      const auto& [path, line] = sources_.texture_lines[i];
      if (const Result<TextFile>& file = sources_.text->files.text(path))
        found_.push_back(
            file->at(line, warning(Code::UnusedTexture, "no pass samples the texture '{}'", name)));
    }
  }

  void check_parameters(bool knows_every_use) {
    std::vector<bool> is_used;
    for (const Parameter& each : preset_.parameters)
      is_used.push_back(!knows_every_use || uniforms_.contains(each.name));
    const std::vector<MenuEntry> menu = build_menu(preset_.parameters, is_used);
    std::multimap<std::string_view, Diagnostic> warnings;
    for (std::size_t i = 0; i < menu.size(); ++i) {
      const Parameter& each = preset_.parameters[i];
      if (menu[i].kind == ParameterKind::Heading) continue;
      if (auto wrong = check_declaration(each)) warnings.emplace(each.name, *std::move(wrong));
      if (is_used[i]) continue;
      warnings.emplace(
          each.name,
          warning(Code::UnusedParameter,
                  "no pass reads the parameter '{}', so its slider does nothing", each.name));
    }
    for (std::uint32_t pass = 0; pass < preset_.passes.size() && !warnings.empty(); ++pass)
      place_at_declarations(pass, warnings);
  }

 private:
  void add(std::uint32_t pass, Diagnostic diagnostic) {
    found_.emplace_back(std::move(diagnostic)).pass = static_cast<int>(pass);
  }

  void check_sampler(std::uint32_t pass, const TextureBinding& sampler, TextureSource source,
                     const reflect::Locator& locator) {
    const bool is_pass = source.kind == Kind::PassOutput || source.kind == Kind::PassFeedback;
    const presets::FormatInfo& format =
        presets::info_of(is_pass ? requested_format(preset_, source.index) : Format::Unspecified);
    if (format.sample_type == sampler.sample_type) return;
    add(pass,
        locator.at_name(
            sampler.name,
            warning(Code::SamplerMismatch,
                    "'{}' holds {}, and reading that through {} is undefined; declare it as {}",
                    sampler.name, format.name, name_of(kSamplers, sampler.sample_type),
                    name_of(kSamplers, format.sample_type))));
  }

  static std::optional<Diagnostic> check_declaration(const Parameter& each) {
    if (each.minimum > each.maximum) {
      return warning(Code::BadRange,
                     "the minimum of '{}', {}, is above its maximum, {}; the order is default, "
                     "minimum, maximum, step",
                     each.name, each.minimum, each.maximum);
    }
    if (each.initial >= each.minimum && each.initial <= each.maximum) return std::nullopt;
    return warning(Code::BadDefault,
                   "the default of '{}', {}, is outside its range, {} to {}, so a menu cannot "
                   "return to the default",
                   each.name, each.initial, each.minimum, each.maximum);
  }

  // Takes out of `warnings` those whose parameter the pass declares.
  void place_at_declarations(std::uint32_t pass,
                             std::multimap<std::string_view, Diagnostic>& warnings) {
    const auto& source = sources_.text->shaders.read(preset_.passes[pass].path);
    if (!source) return;
    for (const presets::ExpandedChunk& expanded : source->chunks) {
      for (const auto& [parameter, line] : expanded.chunk->parameters) {
        while (auto node = warnings.extract(parameter.name)) {
          Diagnostic placed = source->at_line(expanded, line, std::move(node.mapped()));
          if (placed.code == Code::UnusedParameter && !is_for_this_preset(expanded)) continue;
          if (placed.code == Code::UnusedParameter && !sources_.is_lone_shader)
            placed.chain.push_back({preset_.path});
          add(pass, std::move(placed));
        }
      }
    }
  }

  // A lone shader may include the parameters of all the passes that it belongs with.
  bool is_for_this_preset(const presets::ExpandedChunk& expanded) const {
    return !sources_.is_lone_shader || expanded.inclusion < 0;
  }

  const Preset& preset_;
  const SourceOrigin& sources_;
  Diagnostics& found_;
  std::set<std::string, std::less<>> uniforms_;
  std::vector<bool> is_texture_used_;
};

}  // namespace

void lint_chain(const Preset& preset, const ProgramStore& programs, Diagnostics& found) {
  auto resolver = reflect::NameResolver::of(preset.passes, preset.textures, preset.parameters);
  if (!resolver) return;
  if (sources_of(preset).is_lone_shader) resolver->allow_missing_textures();
  ChainLinter linter(preset, found);
  bool is_whole = true;
  for (std::uint32_t pass = 0; pass < preset.passes.size(); ++pass)
    is_whole &=
        linter.add_pass(pass, programs.find(preset, pass, programs.targets().front()), *resolver);
  if (is_whole) linter.check_textures();
  linter.check_parameters(is_whole);
}

}  // namespace halation::loader
