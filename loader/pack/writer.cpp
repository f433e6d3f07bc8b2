#include "loader/pack/writer.hpp"

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "core/limits.hpp"
#include "loader/programs/baking.hpp"
#include "loader/textures.hpp"
#include "targets/languages.hpp"

namespace halation::loader {
namespace {

std::vector<std::string> samplers_in_loops(const StoredProgram& stored) {
  std::vector<std::string> names;
  for (const TextureBinding& texture : stored.program.fragment.bindings.textures) {
    if ((stored.shader_interface.texture_uses.sampled_in_loops >> texture.slot & 1) != 0)
      names.push_back(texture.name);
  }
  return names;
}

}  // namespace

std::uint32_t PackWriter::add_record(const PackedProgram& packed) {
  const std::uint32_t blob = container_.add(format_v1::encode_program(packed));
  sections_.reflection[blob] = PackedReflection::of(packed.stored);
  return blob;
}

// Returns the blob of the program's record, to which its variants refer.
Result<std::uint32_t> PackWriter::add_program(const Preset& preset, std::size_t pass,
                                              AnyTarget target, const ProgramStore& programs) {
  if (targets::is_bytecode(target)) {
    ASSIGN_OR_RETURN(const auto bytecode, programs.find(preset, pass, target));
    return add_record({*bytecode});
  }
  ASSIGN_OR_RETURN(const auto generic, programs.find(preset, pass, target, {}));
  PackedProgram record{*generic};
  PackedVariants variants;
  for (const auto& key : sampler_keys_for(Audience::Pack, *generic, preset, pass, target)) {
    const ProgramResult variant = programs.find(preset, pass, target, key);
    // The preset comes from another pack, which lacks the variant too.
    if (!variant && variant.error().code == Code::TargetNotPacked) continue;
    RETURN_IF_FAILED(variant);
    const std::string& code = (*variant)->program.fragment.code;
    if (key == targets::SamplerKey{.has_mipmaps_in_loops = true}) {
      record.with_mipmaps = {samplers_in_loops(*generic), code};
    } else {
      variants[targets::encode(key)] = container_.add(code);
    }
  }
  const std::uint32_t blob = add_record(record);
  if (!variants.empty()) sections_.variants[blob].merge(variants);
  return blob;
}

Result<> PackWriter::add(const std::string& name, const Preset& preset,
                         const ProgramStore& programs) {
  PackedPreset record{
      preset.passes, preset.textures, preset.parameters, preset.hdr_mode, {}, {}, {}};
  const std::string_view folder = path::folder(preset.path);
  for (Pass& pass : record.passes) pass.path = path::relative(folder, pass.path);
  for (std::size_t i = 0; i < record.textures.size(); ++i) {
    std::string& path = record.textures[i].path;
    const std::string identity = preset.origin->texture_identity(path);
    if (!texture_blobs_.contains(identity)) {
      ASSIGN_OR_RETURN(const std::string bytes, texture_bytes(preset, i));
      texture_blobs_[identity] = container_.add(bytes);
    }
    record.texture_files.push_back(texture_blobs_[identity]);
    path = path::relative(folder, path);
  }
  const std::vector<bool> baked = baked_parameters(preset, programs.options());
  for (std::size_t i = 0; i < baked.size(); ++i) {
    if (baked[i]) record.baked.push_back(preset.parameters[i].name);
  }
  for (const AnyTarget target : programs.targets()) {
    PackedTarget& packed = is_in_format_1(target)
                               ? record.targets.emplace_back()
                               : sections_.targets.emplace(name, PackedTarget{})->second;
    packed.target = target;
    for (std::size_t pass = 0; pass <= preset.passes.size(); ++pass) {
      ASSIGN_OR_RETURN(const std::uint32_t blob, add_program(preset, pass, target, programs));
      packed.programs.push_back(blob);
    }
  }
  const std::string bytes = format_v1::encode_preset(record);
  if (bytes.size() > limits::kPackRecordBytes) {
    return in_file(
        preset.path,
        error(Code::Limit, "the preset's names and labels exceed a pack's limit of {} MiB",
              limits::kPackRecordBytes / limits::kMebibyte));
  }
  catalog_.push_back({name, container_.add(bytes)});
  return {};
}

Result<std::string> PackWriter::finish() {
  const std::uint32_t root = container_.add(format_v1::encode_catalog(catalog_));
  const std::string sections = encode_sections(sections_);
  if (sections.size() > limits::kPackRecordBytes || container_.add(sections) != root + 1)
    return error(Code::Limit, "one pack cannot list the programs of all these presets");
  return container_.finish(root);
}

}  // namespace halation::loader
