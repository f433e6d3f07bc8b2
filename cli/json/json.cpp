#include "cli/json/json.hpp"

#include <cmath>

#include <fmt/core.h>

#include "cli/json/writing.hpp"
#include "core/files/path.hpp"
#include "core/text.hpp"
#include "presets/formats.hpp"
#include "presets/vocabulary.hpp"
#include "reflect/builtins.hpp"

namespace halation::json {
namespace {

constexpr Named<SampleType> kSampleTypes[] = {
    {SampleType::Float, "float"}, {SampleType::Int, "int"}, {SampleType::Uint, "uint"}};

Json scale_json(Scale scale) {
  return {{"type", name_of(presets::kScaleTypes, scale.type)}, {"value", number(scale.value)}};
}

Json pass_json(const Pass& pass, std::string_view folder) {
  const PassSettings& settings = pass.settings;
  return {
      {"shader", path::relative(folder, pass.path)},
      {"name", pass.name},
      {"alias", settings.alias},
      {"filter", name_of(presets::kFilters, settings.filter)},
      {"wrap", name_of(presets::kWraps, settings.wrap)},
      {"scale", settings.scaled
                    ? Json{{"x", scale_json(settings.scale_x)}, {"y", scale_json(settings.scale_y)}}
                    : Json()},
      {"pragma_format",
       pass.format == Format::Unspecified ? Json() : Json(name_of(presets::kFormats, pass.format))},
      {"srgb_framebuffer", settings.srgb_framebuffer},
      {"float_framebuffer", settings.float_framebuffer},
      {"rgb10_framebuffer", settings.rgb10_framebuffer},
      {"mipmap_input", settings.mipmap_input},
      {"frame_count_mod", settings.frame_count_mod}};
}

constexpr Named<ParameterKind> kParameterKinds[] = {{ParameterKind::Heading, "heading"},
                                                    {ParameterKind::Switch, "switch"},
                                                    {ParameterKind::Integer, "integer"},
                                                    {ParameterKind::Number, "number"}};

// Paths are relative to the preset's folder, so that the output does not depend on where that is.
Json settings_json(const Preset& preset) {
  const std::string_view folder = path::folder(preset.path);
  const auto texture_json = [&](const Texture& texture) -> Json {
    return {{"name", texture.name},
            {"path", path::relative(folder, texture.path)},
            {"linear", texture.linear},
            {"mipmap", texture.mipmap},
            {"wrap", name_of(presets::kWraps, texture.wrap)}};
  };
  const auto parameter_json = [](const Parameter& each) -> Json {
    return {{"name", each.name},           {"label", each.label},
            {"value", number(each.value)}, {"initial", number(each.initial)},
            {"min", number(each.minimum)}, {"max", number(each.maximum)},
            {"step", number(each.step)}};
  };
  return {
      {"passes", list(preset.passes, [&](const Pass& pass) { return pass_json(pass, folder); })},
      {"textures", list(preset.textures, texture_json)},
      {"parameters", list(preset.parameters, parameter_json)},
      {"hdr_mode", name_of(presets::kHdrModes, preset.hdr_mode)}};
}

Json source_json(const UniformSource& source, const Preset& preset) {
  switch (source.kind) {
    case UniformSource::Kind::Parameter:
      return {{"parameter", preset.parameters[source.parameter].name}};
    case UniformSource::Kind::TextureSize:
      return {{"size_of", reflect::builtin_name(source.texture)}};
    case UniformSource::Kind::Builtin: break;
  }
  return {{"builtin", reflect::builtin_name(source.builtin)}};
}

Json source_json(const runtime::UniformValue& value, const OptimizedView& view) {
  if (const auto* builtin = std::get_if<Builtin>(&value))
    return {{"builtin", reflect::builtin_name(*builtin)}};
  if (const auto* size = std::get_if<Size>(&value)) return {{"size", size_json(*size)}};
  if (const auto* image = std::get_if<runtime::ImageRef>(&value))
    return {{"size_of", view.name_of(*image)}};
  return {{"value", number(std::get<float>(value))}};
}

// Says what feeds each binding of a program. A texture's entry has the fields to add to its own.
struct Sources {
  Json uniforms;
  Json push_constants;
  Json textures;
};

Sources sources_of(const PassInputs& inputs, const Preset& preset) {
  const auto of_uniform = [&](const UniformSource& source) { return source_json(source, preset); };
  const auto of_texture = [](TextureSource source) -> Json {
    return {{"source", reflect::builtin_name(source)}};
  };
  return {list(inputs.uniforms, of_uniform), list(inputs.push_constants, of_uniform),
          list(inputs.textures, of_texture)};
}

Sources sources_of(const runtime::Node& node, const OptimizedView& view) {
  const auto of_uniform = [&](const auto& member) { return source_json(member.value, view); };
  const auto of_texture = [&](const runtime::NodeInput& input) -> Json {
    constexpr const char* kMipFilters[] = {"off", "nearest", "linear"};
    const std::string name = view.name_of(input.source);
    const bool has_levels = view.chain.graph.images[input.source.image].description.levels > 1;
    return {{"source", name.empty() ? Json() : Json(name)},
            {"filter", input.sampler.linear ? "linear" : "nearest"},
            {"mip_filter", kMipFilters[has_levels ? static_cast<int>(input.sampler.mip) : 0]},
            {"wrap", name_of(presets::kWraps, input.sampler.wrap)}};
  };
  return {list(node.uniforms.members, of_uniform), list(node.push_constants.members, of_uniform),
          list(node.inputs, of_texture)};
}

Json buffer_json(const std::optional<BufferBinding>& buffer, const Json& sources) {
  if (!buffer) return nullptr;
  auto source = sources.begin();
  return {{"kind", buffer->kind == BufferBinding::Kind::Buffer ? "buffer" : "push_constants"},
          {"code_name", buffer->code_name},
          {"slot", buffer->slot},
          {"size", buffer->size},
          {"members", list(buffer->members, [&](const UniformMember& member) -> Json {
             return {{"name", member.name},
                     {"type", name_of(reflect::kUniformTypes, member.type)},
                     {"offset", member.offset},
                     {"source", *source++}};
           })}};
}

Json stage_json(const CompiledAst<AnyTarget>& stage, const Sources& sources) {
  const BindingMap& map = stage.bindings;
  auto source = sources.textures.begin();
  const auto texture_json = [&](const TextureBinding& texture) {
    Json json{{"name", texture.name},
              {"code_name", texture.code_name},
              {"slot", texture.slot},
              {"sampler_slot", texture.sampler_slot},
              {"sample_type", name_of(kSampleTypes, texture.sample_type)}};
    json.update(*source++);
    return json;
  };
  return {{"entry_point", stage.entry_point},
          {"inputs", list(map.inputs,
                          [](const VertexInput& input) -> Json {
                            return {{"code_name", input.code_name}, {"location", input.location}};
                          })},
          {"uniforms", buffer_json(map.uniforms, sources.uniforms)},
          {"push_constants", buffer_json(map.push_constants, sources.push_constants)},
          {"textures", list(map.textures, texture_json)}};
}

Json program_json(const CompiledProgram<AnyTarget>& program, const Sources& sources) {
  return {{"vertex", stage_json(program.vertex, sources)},
          {"fragment", stage_json(program.fragment, sources)}};
}

Json draw_json(const DrawView& draw) {
  return {{"source_passes", draw.source_passes},
          {"size", size_json(draw.output.size)},
          {"format", format_name(draw.output.format)},
          {"levels", draw.output.levels},
          {"redrawn", draw.is_redrawn}};
}

Json optimized_json(const OptimizedView& view) {
  const auto with_costs = [](const DrawView& draw) {
    Json json = draw_json(draw);
    json.update({{"explanation", draw.explanation},
                 {"baked_cost", std::round(draw.old_cost)},
                 {"cost", std::round(draw.cost)}});
    return json;
  };
  return {{"draws", list(view.draws, with_costs)},
          {"dropped_passes", view.dropped_passes},
          {"memory", {{"targets", view.target_bytes}}}};
}

Json pack_fields(const PackView& pack) {
  return {{"entries", pack.entries},
          {"sizes",
           {{"total", pack.sizes.total},
            {"code", pack.sizes.code},
            {"textures", pack.sizes.textures},
            {"presets", pack.sizes.presets}}}};
}

}  // namespace

std::string report_json(const PresetReport& report) {
  const auto place_json = [](const Location& place) -> Json {
    return {{"file", place.file}, {"line", place.line}};
  };
  const auto diagnostic_json = [&](const Diagnostic& each) -> Json {
    return {{"severity", each.severity == Severity::Error ? "error" : "warning"},
            {"code", each.code},
            {"message", each.message},
            {"file", each.location.file},
            {"line", each.location.line},
            {"column", each.column > 0 ? Json(each.column) : Json()},
            {"pass", each.pass < 0 ? Json() : Json(each.pass)},
            {"chain", list(each.chain, place_json)}};
  };
  return dump({{"preset", report.path},
               {"ok", report.ok},
               {"diagnostics", list(report.diagnostics, diagnostic_json)}},
              -1);
}

std::string reflection_json(const CompiledPreset<AnyTarget>& compiled) {
  Json json{{"target", to_string(compiled.target)}};
  json.update(settings_json(compiled.preset));
  for (std::size_t i = 0; i < compiled.passes.size(); ++i) {
    const CompiledPass<AnyTarget>& pass = compiled.passes[i];
    json["passes"][i].update(program_json(*pass.program, sources_of(pass.inputs, compiled.preset)));
  }
  for (std::size_t i = 0; i < compiled.baked.size(); ++i)
    json["parameters"][i]["baked"] = bool{compiled.baked[i]};
  return dump(json);
}

std::string reflection_json(const CompiledPreset<AnyTarget>& compiled, const OptimizedView& view) {
  Json json{{"target", to_string(compiled.target)}};
  json.update(settings_json(compiled.preset));
  const runtime::RenderGraph& graph = view.chain.graph;
  auto draw = view.draws.begin();
  json["passes"] = list(graph.nodes, [&](const runtime::Node& node) {
    Json pass = draw_json(*draw++);
    pass["frame_count_mod"] = node.frame_count_mod;
    pass.update(program_json(*graph.programs[node.program].program, sources_of(node, view)));
    return pass;
  });
  for (Json& parameter : json["parameters"]) parameter["baked"] = true;
  return dump(json);
}

std::string preset_json(const Preset& preset, const std::optional<ChainView>& view,
                        const std::optional<PackView>& pack, const OptimizedView* optimized) {
  Json json = settings_json(preset);
  if (optimized != nullptr) json["optimized"] = optimized_json(*optimized);
  if (pack) {
    json.update(pack_fields(*pack));
    json["targets"] =
        list(preset.packed_targets, [](AnyTarget target) { return to_string(target); });
  }
  const std::vector<MenuEntry> menu = menu_to_show(preset, view);
  for (std::size_t i = 0; i < menu.size(); ++i) {
    const MenuEntry& entry = menu[i];
    json["parameters"][i].update({{"menu_label", entry.label},
                                  {"kind", name_of(kParameterKinds, entry.kind)},
                                  {"group", entry.group.empty() ? Json() : Json(entry.group)},
                                  {"used", view ? Json(entry.is_used) : Json()},
                                  {"changed", entry.is_changed}});
  }
  if (!view) return dump(json);
  for (std::size_t i = 0; i < view->passes.size(); ++i) {
    const PassView& pass = view->passes[i];
    json["passes"][i].update({{"size", size_json(pass.size)},
                              {"format", format_name(pass.format)},
                              {"levels", pass.levels},
                              {"inputs", list(pass.inputs, [](const PassInput& input) -> Json {
                                 return {{"name", input.name},
                                         {"source", reflect::builtin_name(input.named_source)}};
                               })}});
  }
  json.update({{"input", size_json(view->input)},
               {"viewport", size_json(view->viewport)},
               {"ends_with_blit", view->ends_with_blit},
               {"memory", {{"targets", view->target_bytes}, {"textures", view->texture_bytes}}}});
  return dump(json);
}

std::string pack_json(const PackView& pack) { return dump(pack_fields(pack)); }

std::string module_json(const spirv::Module& module) {
  const auto variable_json = [&](const spirv::Variable& each) -> Json {
    return {{"id", each.id},
            {"name", module.name(each.id)},
            {"storage_class", to_string(each.storage_class)},
            {"type", module.types().describe(each.type)}};
  };
  const auto access_json = [](const spirv::MemoryOperation& each) -> Json {
    return {{"operation", each.is_store ? "store" : "load"},
            {"pointer", each.pointer},
            {"access", to_string(each.access)},
            {"alignment", or_null(each.alignment)},
            {"available_scope", or_null(each.available_scope)},
            {"visible_scope", or_null(each.visible_scope)}};
  };
  return dump({{"memory_model", to_string(module.memory_model())},
               {"variables", list(module.variables(), variable_json)},
               {"memory_accesses", list(module.memory_operations(), access_json)}});
}

std::string cache_json(const CacheUsage& usage) {
  const auto system_json = [](const SystemCacheUsage& each) -> Json {
    return {{"folder", each.folder},
            {"entries", each.entries},
            {"bytes", each.bytes},
            {"damaged", each.damaged}};
  };
  return dump({{"folder", usage.folder},
               {"entries", usage.entries},
               {"bytes", usage.bytes},
               {"capacity", usage.capacity},
               {"damaged", usage.damaged},
               {"pruned", usage.pruned},
               {"system", list(usage.system, system_json)}});
}

}  // namespace halation::json
