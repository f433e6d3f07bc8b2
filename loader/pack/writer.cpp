#include "loader/pack/writer.hpp"

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "core/limits.hpp"
#include "loader/programs/baking.hpp"
#include "loader/textures.hpp"

namespace halation::loader {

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
                               : later_targets_.emplace_back(LaterTarget{name, {}}).packed;
    packed.target = target;
    for (std::size_t pass = 0; pass <= preset.passes.size(); ++pass) {
      ASSIGN_OR_RETURN(const auto program, programs.find(preset, pass, target));
      packed.programs.push_back(container_.add(format_v1::encode_program(*program)));
    }
  }
  const std::string bytes = format_v1::encode_preset(record);
  if (bytes.size() > limits::kPackRecordBytes) {
    return in_file(preset.path,
                   error(Code::Limit, "the preset's names and labels pass a pack's limit of {} MiB",
                         limits::kPackRecordBytes / limits::kMebibyte));
  }
  catalog_.push_back({name, container_.add(bytes)});
  return {};
}

Result<std::string> PackWriter::finish() {
  const std::uint32_t root = container_.add(format_v1::encode_catalog(catalog_));
  if (later_targets_.empty()) return container_.finish(root);
  const std::string sections = encode_sections(later_targets_);
  if (sections.size() > limits::kPackRecordBytes || container_.add(sections) != root + 1)
    return error(Code::Limit, "one pack cannot list the bytecode of all these presets");
  return container_.finish(root);
}

}  // namespace halation::loader
