// Users have stored these bytes in packs, so the records and the pack's keys are frozen.
#include "runtime/baking/stored_draws.hpp"

#include "core/bytes.hpp"
#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "loader/origin.hpp"
#include "loader/pack/sections.hpp"
#include "loader/recipe.hpp"
#include "presets/formats.hpp"
#include "reflect/builtins.hpp"
#include "reflect/sampling.hpp"
#include "targets/languages.hpp"

namespace halation::runtime {

void fields(auto& archive, MaybeConst<FrameSizes> auto& self) {
  archive(self.input.width, self.input.height, self.viewport.width, self.viewport.height,
          self.active_passes, self.is_turned);
}

namespace {

// Raise this whenever the optimiser's results change, so that caches drop the old ones.
constexpr std::uint32_t kOptimizerRules = 1;

void image_fields(auto& archive, MaybeConst<TextureSource> auto& source) {
  archive.enumeration(source.kind, TextureSource::Kind::Texture);
  archive(source.index);
}

struct UniformRecord {
  UniformSource source;
  std::string builtin;
};

void fields(auto& archive, MaybeConst<UniformRecord> auto& self) {
  archive.enumeration(self.source.kind, UniformSource::Kind::TextureSize);
  archive(self.builtin, self.source.parameter);
  image_fields(archive, self.source.texture);
}

struct InputRecord {
  TextureSource source;
  OptimizedDraw::Input input;
};

void fields(auto& archive, MaybeConst<InputRecord> auto& self) {
  image_fields(archive, self.source);
  archive(self.input.table, self.input.sampler.linear);
  archive.enumeration(self.input.sampler.mip, MipFilter::Linear);
  archive.enumeration(self.input.sampler.wrap, Wrap::MirroredRepeat);
}

struct DrawRecord {
  OptimizedDraw draw;  // It has no program and no inputs.
  std::string program;
  loader::PackedReflection facts;
  std::vector<UniformRecord> uniforms;
  std::vector<UniformRecord> push_constants;
  std::vector<InputRecord> inputs;
};

void fields(auto& archive, MaybeConst<DrawRecord> auto& self) {
  auto& draw = self.draw;
  archive(self.program, self.facts.filtered, self.facts.vertex_needs_strict_floats,
          self.facts.fragment_needs_strict_floats, draw.program.is_plain_copy,
          draw.program.is_opaque, self.uniforms, self.push_constants, self.inputs, draw.values,
          draw.source_passes, draw.is_table, draw.replaces_blit, draw.output.size.width,
          draw.output.size.height, draw.output.levels);
  archive.enumeration(draw.output.format, presets::kLastFormat);
}

std::vector<UniformRecord> records_of(const std::vector<UniformSource>& sources) {
  std::vector<UniformRecord> records;
  for (const UniformSource& source : sources) {
    const bool is_builtin = source.kind == UniformSource::Kind::Builtin;
    records.push_back({source, is_builtin ? reflect::builtin_name(source.builtin) : ""});
  }
  return records;
}

// A frame writes each value by its source's type, so the member must have that type.
bool read_block(const std::vector<UniformRecord>& records,
                const std::optional<BufferBinding>& block, std::size_t value_count,
                std::vector<UniformSource>& sources) {
  if (records.size() != (block ? block->members.size() : 0)) return false;
  for (const auto& [stored, name] : records) {
    const UniformType type = block.value().members[sources.size()].type;
    UniformSource& source = sources.emplace_back(stored);
    if (source.kind == UniformSource::Kind::TextureSize) {
      if (type != UniformType::Vec4) return false;
    } else if (source.kind == UniformSource::Kind::Parameter) {
      if (type != UniformType::Float || source.parameter >= value_count) return false;
    } else {
      const reflect::BuiltinUniform* const builtin = reflect::find_builtin_uniform(name);
      if (builtin == nullptr ||
          reflect::layout_of(type).size != reflect::layout_of(builtin->type).size)
        return false;
      source.builtin = builtin->builtin;
    }
  }
  return true;
}

std::optional<OptimizedDraw> read_draw(DrawRecord record) {
  auto packed = loader::format_v1::decode_program(record.program);
  if (!packed || !is_well_formed(packed->stored)) return std::nullopt;
  record.facts.apply_to(packed->stored);
  OptimizedDraw& draw = record.draw;
  PassInputs& sources = draw.program.inputs;
  const BindingMap bindings = packed->stored.program.bindings();
  if (draw.source_passes.empty() || record.inputs.size() != bindings.textures.size() ||
      !read_block(record.uniforms, bindings.uniforms, draw.values.size(), sources.uniforms) ||
      !read_block(record.push_constants, bindings.push_constants, draw.values.size(),
                  sources.push_constants))
    return std::nullopt;
  for (const auto& [source, input] : record.inputs) {
    sources.textures.push_back(source);
    draw.inputs.push_back(input);
  }
  draw.output.role = PlannedImage::Role::Target;
  draw.program.program =
      std::make_shared<const targets::AnyProgram>(std::move(packed->stored.program));
  return std::move(draw);
}

}  // namespace

Result<Digest> pack_key_of(const OptimizeOrder& order, AnyTarget target) {
  const auto& [compiled, pass_graph, device, options, policy] = order.chain;
  const Preset& preset = compiled->preset;
  const auto byte = [](auto value) { return static_cast<std::uint8_t>(value); };
  ASSIGN_OR_RETURN(const auto images, pass_images(order.chain, order.sizes, {}));
  ByteWriter key;
  key("optimized draws", to_string(target), order.sizes, order.values, device.no_border_clamp,
      byte(options.output_alpha), pass_graph.history_depth());
  for (std::uint32_t i = 0; i < images.size(); ++i) {
    const Pass& pass = preset.passes[i];
    key(path::name(pass.path), pass.name, reflect::samples_linearly(pass.settings, options.smooth),
        reflect::blends_levels(std::span(preset.passes).first(images.size()), i),
        byte(pass.settings.wrap), pass.settings.frame_count_mod,
        pass_graph.has_feedback(i, order.sizes.active_passes), byte(images[i].role),
        images[i].size.width, images[i].size.height, byte(images[i].format), images[i].levels);
  }
  for (std::size_t i = 0; i < preset.textures.size(); ++i) {
    const Texture& texture = preset.textures[i];
    const Size size = compiled->images[i]->size;
    key(texture.name, texture.linear, texture.mipmap, byte(texture.wrap), size.width, size.height);
  }
  for (const Parameter& parameter : preset.parameters) key(parameter.name);
  return Digest::of(key.take());
}

Result<Digest> cache_key_of(const OptimizeOrder& order) {
  const CompiledPreset<AnyTarget>& compiled = *order.chain.compiled;
  ASSIGN_OR_RETURN(const Digest premises, pack_key_of(order, targets::text_of(compiled.target)));
  std::vector<Digest> shaders;
  for (const Pass& pass : compiled.preset.passes)
    shaders.push_back(compiled.preset.origin->shader_digest(pass.path));
  return digest_of(premises, loader::kRecipe, kOptimizerRules, shaders);
}

std::string encode_draws(const OptimizedDraws& optimized) {
  std::vector<DrawRecord> records;
  for (const OptimizedDraw& draw : optimized.draws) {
    const loader::StoredProgram stored{*draw.program.program, {}};
    const PassInputs& sources = draw.program.inputs;
    DrawRecord& record =
        records.emplace_back(DrawRecord{draw,
                                        loader::format_v1::encode_program({stored}),
                                        loader::PackedReflection::of(stored),
                                        records_of(sources.uniforms),
                                        records_of(sources.push_constants),
                                        {}});
    for (std::size_t i = 0; i < draw.inputs.size(); ++i)
      record.inputs.push_back({sources.textures[i], draw.inputs[i]});
  }
  return to_bytes(records);
}

Result<OptimizedDraws> decode_draws(std::string_view bytes, const OptimizeOrder& order) {
  const Diagnostic damaged = error(Code::BadPack, "the optimised draws cannot be read");
  auto records = from_bytes<std::vector<DrawRecord>>(bytes);
  if (!records) return damaged;
  OptimizedDraws optimized{order.sizes};
  for (DrawRecord& record : *records) {
    std::optional<OptimizedDraw> draw = read_draw(std::move(record));
    if (!draw) return damaged;
    optimized.draws.push_back(*std::move(draw));
  }
  RETURN_IF_FAILED(check_draws(optimized, order.chain));
  return optimized;
}

Digest packed_sizes_key() { return digest_of("optimized sizes"); }
std::string encode_sizes(const FrameSizes& sizes) { return to_bytes(sizes); }
std::optional<FrameSizes> decode_sizes(std::string_view bytes) {
  return from_bytes<FrameSizes>(bytes);
}

std::optional<FrameSizes> packed_sizes(const ChainSetup& chain, const std::vector<float>& values) {
  const CompiledPreset<AnyTarget>& compiled = *chain.compiled;
  const PresetOrigin* const origin = compiled.preset.origin.get();
  if (origin == nullptr || !origin->has_extra(packed_sizes_key())) return std::nullopt;
  const Result<std::string> bytes = origin->read_extra(packed_sizes_key());
  const std::optional<FrameSizes> sizes = bytes ? decode_sizes(*bytes) : std::nullopt;
  if (!sizes || !sizes->has_picture() || sizes->active_passes != compiled.passes.size())
    return std::nullopt;
  const Result<Digest> key = pack_key_of({chain, values, *sizes}, compiled.target);
  return key && origin->has_extra(*key) ? sizes : std::nullopt;
}

Result<OptimizedDraws> read_packed_draws(const OptimizeOrder& order) {
  const CompiledPreset<AnyTarget>& compiled = *order.chain.compiled;
  ASSIGN_OR_RETURN(const Digest key, pack_key_of(order, compiled.target));
  ASSIGN_OR_RETURN(const std::string bytes, compiled.preset.origin->read_extra(key));
  return decode_draws(bytes, order);
}

}  // namespace halation::runtime
