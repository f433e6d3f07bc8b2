// Converts between the library's structs and the frozen records.
#include "loader/pack/format_v1.hpp"

#include "core/names.hpp"
#include "loader/pack/format_v1_records.hpp"
#include "targets/languages.hpp"

namespace halation::loader::format_v1 {
namespace {

// The format has no field for `hdr_mode`. It is stored among the baked names, as an item that
// contains spaces, which no parameter's name can.
constexpr Named<HdrMode> kHdrModeItems[] = {{HdrMode::Sdr, "hdr_mode = 0"},
                                            {HdrMode::Hdr10, "hdr_mode = 1"},
                                            {HdrMode::ScRgb, "hdr_mode = 2"}};

template <class T, class Convert>
auto each(const std::vector<T>& values, Convert convert) {
  std::vector<decltype(convert(values[0]))> converted;
  converted.reserve(values.size());
  for (const T& value : values) converted.push_back(convert(value));
  return converted;
}

records::Pass store_pass(const Pass& pass) {
  const PassSettings& settings = pass.settings;
  return {pass.path,
          pass.name,
          settings.alias,
          pass.format,
          settings.filter,
          settings.wrap,
          settings.scaled,
          {settings.scale_x.type, settings.scale_x.value},
          {settings.scale_y.type, settings.scale_y.value},
          settings.srgb_framebuffer,
          settings.float_framebuffer,
          settings.rgb10_framebuffer,
          settings.mipmap_input,
          settings.frame_count_mod};
}

Pass load_pass(const records::Pass& pass) {
  return {.path = pass.path,
          .settings = {.filter = pass.filter,
                       .wrap = pass.wrap,
                       .scaled = pass.scaled,
                       .scale_x = {pass.x.type, pass.x.value},
                       .scale_y = {pass.y.type, pass.y.value},
                       .srgb_framebuffer = pass.srgb,
                       .float_framebuffer = pass.floating,
                       .rgb10_framebuffer = pass.rgb10,
                       .mipmap_input = pass.mipmap_input,
                       .frame_count_mod = pass.frame_count_mod,
                       .alias = pass.alias},
          .name = pass.name,
          .format = pass.format};
}

// These four structs have the same members as their records, so one lambda converts either way.
template <class To>
constexpr auto kTextureAs = [](const auto& from) {
  return To{.name = from.name,
            .path = from.path,
            .linear = from.linear,
            .mipmap = from.mipmap,
            .wrap = from.wrap};
};

template <class To>
constexpr auto kParameterAs = [](const auto& from) {
  return To{.name = from.name,
            .label = from.label,
            .value = from.value,
            .initial = from.initial,
            .minimum = from.minimum,
            .maximum = from.maximum,
            .step = from.step};
};

template <class To>
constexpr auto kBindingAs = [](const auto& from) {
  return To{.name = from.name,
            .code_name = from.code_name,
            .slot = from.slot,
            .sampler_slot = from.sampler_slot,
            .sample_type = from.sample_type};
};

template <class To>
constexpr auto kInputAs =
    [](const auto& from) { return To{.code_name = from.code_name, .location = from.location}; };

std::optional<records::Buffer> store_buffer(const std::optional<BufferBinding>& buffer) {
  if (!buffer) return std::nullopt;
  const auto store_member = [](const UniformMember& member) {
    return records::Member{member.name, member.offset, member.type};
  };
  return records::Buffer{buffer->kind == BufferBinding::Kind::PushConstants, buffer->code_name,
                         buffer->slot, buffer->size, each(buffer->members, store_member)};
}

std::optional<BufferBinding> load_buffer(const std::optional<records::Buffer>& buffer) {
  using enum BufferBinding::Kind;
  if (!buffer) return std::nullopt;
  const auto load_member = [](const records::Member& member) {
    return UniformMember{.name = member.name, .type = member.type, .offset = member.offset};
  };
  return BufferBinding{.kind = buffer->is_push_constants ? PushConstants : Buffer,
                       .code_name = buffer->code_name,
                       .slot = buffer->slot,
                       .size = buffer->size,
                       .members = each(buffer->members, load_member)};
}

records::Stage store_stage(const CompiledAst<AnyTarget>& stage) {
  const BindingMap& map = stage.bindings;
  return {stage.code,
          stage.entry_point,
          store_buffer(map.uniforms),
          store_buffer(map.push_constants),
          each(map.textures, kBindingAs<records::Binding>),
          each(map.inputs, kInputAs<records::Input>)};
}

CompiledAst<AnyTarget> load_stage(records::Stage stage) {
  return {.code = std::move(stage.code),
          .entry_point = stage.entry_point,
          .bindings = {.uniforms = load_buffer(stage.uniforms),
                       .push_constants = load_buffer(stage.push_constants),
                       .textures = each(stage.textures, kBindingAs<TextureBinding>),
                       .inputs = each(stage.inputs, kInputAs<VertexInput>)}};
}

}  // namespace

std::string encode_catalog(const std::vector<PackEntry>& catalog) {
  return to_bytes(
      each(catalog, [](const PackEntry& entry) { return records::Entry{entry.name, entry.blob}; }));
}

std::optional<std::vector<PackEntry>> decode_catalog(std::string_view bytes) {
  const auto catalog = from_bytes<std::vector<records::Entry>>(bytes);
  if (!catalog) return std::nullopt;
  return each(*catalog,
              [](const records::Entry& entry) { return PackEntry{entry.name, entry.blob}; });
}

std::string encode_preset(const PackedPreset& preset) {
  const auto store_target = [](const PackedTarget& packed) {
    return records::Target{packed.target.language, packed.target.version, packed.programs};
  };
  records::Preset record{each(preset.passes, store_pass),
                         each(preset.textures, kTextureAs<records::Texture>),
                         each(preset.parameters, kParameterAs<records::Parameter>),
                         preset.baked,
                         preset.texture_files,
                         each(preset.targets, store_target)};
  if (preset.hdr_mode != HdrMode::Auto)
    record.baked.emplace_back(name_of(kHdrModeItems, preset.hdr_mode));
  return to_bytes(record);
}

std::optional<PackedPreset> decode_preset(std::string_view bytes) {
  const auto record = from_bytes<records::Preset>(bytes);
  if (!record) return std::nullopt;
  const auto load_target = [](const records::Target& packed) {
    return PackedTarget{targets::make_target(packed.language, packed.version), packed.programs};
  };
  PackedPreset preset{.passes = each(record->passes, load_pass),
                      .textures = each(record->textures, kTextureAs<Texture>),
                      .parameters = each(record->parameters, kParameterAs<Parameter>),
                      .baked = record->baked,
                      .texture_files = record->texture_files,
                      .targets = each(record->targets, load_target)};
  for (const auto& [mode, item] : kHdrModeItems) {
    if (std::erase(preset.baked, item) > 0) preset.hdr_mode = mode;
  }
  return preset;
}

std::string encode_program(const PackedProgram& packed) {
  const StoredProgram& stored = packed.stored;
  const auto store_uniform = [](const reflect::ShaderInterface::Member& member) {
    return records::Uniform{member.name, member.is_own_parameter, member.type};
  };
  records::Program record{each(stored.shader_interface.members, store_uniform),
                          stored.shader_interface.samplers,
                          stored.shader_interface.has_both_vertex_inputs,
                          store_stage(stored.program.vertex), store_stage(stored.program.fragment)};
  if (const auto& variant = packed.with_mipmaps)
    record.with_mipmaps = {variant->samplers, variant->fragment_code};
  return to_bytes(record);
}

std::optional<PackedProgram> decode_program(std::string_view bytes) {
  auto record = from_bytes<records::Program>(bytes);
  if (!record) return std::nullopt;
  const auto load_uniform = [](const records::Uniform& uniform) {
    return reflect::ShaderInterface::Member{
        .name = uniform.name, .type = uniform.type, .is_own_parameter = uniform.is_own_parameter};
  };
  PackedProgram packed;
  StoredProgram& stored = packed.stored;
  stored.shader_interface = {.members = each(record->uniforms, load_uniform),
                             .samplers = record->samplers,
                             .has_both_vertex_inputs = record->has_both_inputs};
  stored.program = {load_stage(std::move(record->vertex)), load_stage(std::move(record->fragment))};
  if (auto& variant = record->with_mipmaps)
    packed.with_mipmaps = {std::move(variant->samplers), std::move(variant->fragment_code)};
  return packed;
}

}  // namespace halation::loader::format_v1
