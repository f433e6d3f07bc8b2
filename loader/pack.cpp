#include "loader/pack.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "loader/textures.hpp"
#include "presets/vocabulary.hpp"

namespace halation {

void fields(auto& archive, MaybeConst<PackEntry> auto& entry) { archive(entry.name, entry.blob); }
void fields(auto& archive, MaybeConst<PackedTarget> auto& packed) {
  archive(packed.target, packed.programs);
}
void fields(auto& archive, MaybeConst<PackedPreset> auto& preset) {
  archive(preset.passes, preset.textures, preset.parameters, preset.baked, preset.texture_files,
          preset.targets);
}

namespace {

constexpr std::size_t kMostTargets = 256;  // Far fewer exist.

template <class T>
Result<T> read_record(const Container& container, std::uint32_t blob) {
  ASSIGN_OR_RETURN(const std::string bytes, container.blob(blob, limits::kPackRecordBytes));
  auto record = from_bytes<T>(bytes);
  if (!record) return damaged_pack("a record cannot be read");
  return *std::move(record);
}

bool is_well_formed(const PackedPreset& preset) {
  return !preset.passes.empty() && preset.passes.size() <= limits::kPasses &&
         preset.textures.size() <= limits::kTextures &&
         preset.parameters.size() <= limits::kParameters && preset.targets.size() <= kMostTargets &&
         preset.texture_files.size() == preset.textures.size() &&
         std::ranges::all_of(preset.targets, [&](const PackedTarget& each) {
           return each.programs.size() == preset.passes.size() + 1;
         });
}

std::string hdr_mode_item(HdrMode mode) {
  return fmt::format("{} = {}", kHdrModeKey, name_of(kHdrModes, mode));
}

Result<PackEntry> choose(const std::vector<PackEntry>& catalog, const std::string& name) {
  if (name.empty() && catalog.size() == 1) return catalog.front();
  const auto found = std::ranges::find_if(catalog, [&](const PackEntry& entry) {
    return entry.name == name || entry.name == name + ".slangp";
  });
  if (found != catalog.end()) return *found;
  if (catalog.empty()) return damaged_pack("it holds no preset");
  if (name.empty()) {
    return error("no-such-entry",
                 "the pack holds {} presets; name one, such as '{}', as the entry (--entry)",
                 catalog.size(), catalog.front().name);
  }
  return error("no-such-entry", "the pack holds no '{}'{}", name,
               suggestion(name, names_in(catalog)));
}

}  // namespace

Result<OpenPack> OpenPack::of(std::string bytes) {
  ASSIGN_OR_RETURN(Container container, Container::open(std::move(bytes)));
  ASSIGN_OR_RETURN(auto catalog, read_record<std::vector<PackEntry>>(container, container.root()));
  return OpenPack{std::make_shared<const Container>(std::move(container)), std::move(catalog)};
}

Result<Preset> OpenPack::preset(const std::string& entry, std::uint64_t budget,
                                PresetOrigin& origin) const {
  auto source = std::make_shared<PackedSource>();
  source->container = container;
  ASSIGN_OR_RETURN(const PackEntry chosen, choose(catalog, entry));
  ASSIGN_OR_RETURN(source->record, read_record<PackedPreset>(*container, chosen.blob));
  const PackedPreset& record = source->record;
  if (!is_well_formed(record)) return damaged_pack("a preset's parts do not match");
  Preset preset{{}, record.passes, record.textures, record.parameters};
  for (const PackedTarget& each : record.targets) {
    preset.packed_targets.push_back(each.target);
    std::uint64_t code_bytes = 0;
    for (const std::uint32_t blob : each.programs) code_bytes += container->size_of(blob);
    if (code_bytes > budget) return over_budget("code", budget);
  }
  for (const auto& mode : kHdrModes) {
    if (std::erase(source->record.baked, hdr_mode_item(mode.value)) > 0)
      preset.hdr_mode = mode.value;
  }
  origin.packed = std::move(source);
  return preset;
}

ProgramResult PackedSource::program(const std::string& shader, AnyTarget target) const {
  const auto packed = std::ranges::find(record.targets, target, &PackedTarget::target);
  if (packed == record.targets.end()) {
    std::string held;
    for (const PackedTarget& each : record.targets)
      held.append(held.empty() ? "" : ", ").append(to_string(each.target));
    return error("target-not-packed", "the pack holds code for {}, but not for {}", held,
                 to_string(target));
  }
  const auto pass = std::ranges::find(record.passes, shader, &Pass::path);
  if (pass == record.passes.end() && shader != kCopyShader)
    return error("file-not-found", "the pack holds no shader '{}'", shader);
  ASSIGN_OR_RETURN(
      const std::string bytes,
      container->blob(packed->programs[static_cast<std::size_t>(pass - record.passes.begin())],
                      limits::kImageFileBytes));
  auto program = decode_program(bytes);
  if (!program) return damaged_pack("a program cannot be read");
  return program;
}

Result<std::uint32_t> PackedSource::texture(const std::string& path) const {
  const auto found = std::ranges::find(record.textures, path, &Texture::path);
  if (found == record.textures.end()) return error("file-not-found", "the pack does not hold it");
  return record.texture_files[static_cast<std::size_t>(found - record.textures.begin())];
}

Result<> PackWriter::add(const std::string& name, const Preset& preset,
                         const ProgramStore& programs, const BatchOptions& options) {
  PackedPreset record{preset.passes, preset.textures, preset.parameters, {}, {}, {}};
  const std::string_view folder = path::folder(preset.path);
  for (Pass& pass : record.passes) pass.path = path::relative(folder, pass.path);
  for (std::size_t i = 0; i < record.textures.size(); ++i) {
    std::string& path = record.textures[i].path;
    if (preset.origin->packed || !texture_blobs_.contains(path)) {
      ASSIGN_OR_RETURN(const std::string bytes, texture_bytes(preset, i));
      texture_blobs_[path] = container_.add(bytes);
    }
    record.texture_files.push_back(texture_blobs_[path]);
    path = path::relative(folder, path);
  }
  const std::vector<bool> baked = baked_parameters(preset, options.compile);
  for (std::size_t i = 0; i < baked.size(); ++i) {
    if (baked[i]) record.baked.push_back(preset.parameters[i].name);
  }
  if (preset.hdr_mode != HdrMode::Auto) record.baked.push_back(hdr_mode_item(preset.hdr_mode));
  for (const AnyTarget target : options.targets) {
    PackedTarget& packed = record.targets.emplace_back(PackedTarget{target, {}});
    for (std::size_t i = 0; i <= preset.passes.size(); ++i) {
      ASSIGN_OR_RETURN(
          const auto program,
          programs.find(preset, i < preset.passes.size() ? preset.passes[i].path : kCopyShader,
                        target));
      packed.programs.push_back(container_.add(to_bytes(*program)));
    }
  }
  const std::string bytes = to_bytes(record);
  if (bytes.size() > limits::kPackRecordBytes) {
    return in_file(preset.path,
                   error("limit", "the preset's names and labels pass a pack's limit of {} MiB",
                         limits::kPackRecordBytes / limits::kMebibyte));
  }
  catalog_.push_back({name, container_.add(bytes)});
  return {};
}

Result<std::string> PackWriter::finish() {
  const std::uint32_t root = container_.add(to_bytes(catalog_));
  return container_.finish(root);
}

}  // namespace halation
