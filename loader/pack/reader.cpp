#include "loader/pack/reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "loader/budget.hpp"
#include "loader/origin.hpp"
#include "loader/pack/migration/migration.hpp"
#include "loader/programs/pass_samplers.hpp"
#include "targets/languages.hpp"

namespace halation::loader {
namespace {

using cache::damaged_pack;

constexpr std::size_t kMostTargets = 256;  // This bounds untrusted input; far fewer targets exist.

bool is_consistent(const PackedPreset& preset) {
  return !preset.passes.empty() && preset.passes.size() <= limits::kPasses &&
         preset.textures.size() <= limits::kTextures &&
         preset.parameters.size() <= limits::kParameters && preset.targets.size() <= kMostTargets &&
         preset.texture_files.size() == preset.textures.size() &&
         std::ranges::all_of(preset.targets, [&](const PackedTarget& each) {
           return each.programs.size() == preset.passes.size() + 1;
         });
}

Result<PackEntry> choose(const std::vector<PackEntry>& catalog, const std::string& name) {
  if (name.empty() && catalog.size() == 1) return catalog.front();
  const auto found = std::ranges::find_if(catalog, [&](const PackEntry& entry) {
    return entry.name == name || entry.name == name + ".slangp";
  });
  if (found != catalog.end()) return *found;
  if (catalog.empty()) return damaged_pack("it holds no preset");
  if (name.empty()) {
    return error(Code::NoSuchEntry,
                 "the pack holds {} presets; name one, such as '{}', as the entry (--entry)",
                 catalog.size(), catalog.front().name);
  }
  return error(Code::NoSuchEntry, "the pack holds no '{}'{}", name,
               suggestion(name, names_in(catalog)));
}

std::vector<std::uint32_t> variant_blobs(const Sections& sections, std::uint32_t program) {
  std::vector<std::uint32_t> blobs;
  if (const auto variants = sections.variants.find(program); variants != sections.variants.end()) {
    for (const auto& [key, blob] : variants->second) blobs.push_back(blob);
  }
  return blobs;
}

class PackOrigin final : public PresetOrigin {
 public:
  PackOrigin(std::string file, std::shared_ptr<const cache::Container> container,
             std::shared_ptr<const Sections> sections, PackedPreset record, PackedExtras extras,
             PackText text)
      : PresetOrigin(Kind::Pack),
        file_(std::move(file)),
        container_(std::move(container)),
        sections_(std::move(sections)),
        record_(std::move(record)),
        extras_(std::move(extras)),
        text_(std::move(text)) {}

  std::vector<std::string> paths() const override {
    return text_.origin ? text_.origin->paths() : std::vector<std::string>{};
  }

  bool has_changed(Comparing comparing) const override {
    return text_.origin && text_.origin->has_changed(comparing);
  }

  Digest shader_digest(const std::string& /*path*/) const override { return {}; }

  Result<std::string> read_texture(const std::string& path) const override {
    const std::optional<std::uint32_t> blob = texture_blob(path);
    if (!blob) return error(Code::FileNotFound, "the pack does not hold it");
    return container_->blob(*blob, limits::kImageFileBytes);
  }

  // Two presets in a pack may use one path for different files, so the blob identifies the file.
  std::string texture_identity(const std::string& path) const override {
    const std::optional<std::uint32_t> blob = texture_blob(path);
    return blob ? fmt::format("{}({})", file_, *blob) : path;
  }

  // A reset goes back to the pack's own values, whatever a host or a file has set since.
  Base base_of(const ContextOptions& /*context*/, const Preset& preset) const override {
    std::vector<float> values;
    for (const Parameter& parameter : preset.parameters) {
      const std::size_t i = values.size();
      const bool is_packed =
          i < record_.parameters.size() && record_.parameters[i].name == parameter.name;
      values.push_back(is_packed ? record_.parameters[i].value : parameter.value);
    }
    return {text_.origin ? text_.entry_path : preset.path, values};
  }

  Result<Preset> as_text(const Preset& preset) const override {
    if (!text_.origin)
      return error(Code::CannotSave, "a pack in memory has no path for a saved preset to refer to");
    if (preset.passes != record_.passes || preset.textures != record_.textures ||
        names_in(preset.parameters) != names_in(record_.parameters))
      return error(Code::CannotSave, "only the values of a preset from a pack can be saved");
    Preset text{.path = preset.path,
                .passes = {{text_.entry_path}},
                .parameters = preset.parameters,
                .origin = text_.origin,
                .hdr_mode = preset.hdr_mode == record_.hdr_mode ? HdrMode::Auto : preset.hdr_mode};
    for (std::size_t i = 0; i < text.parameters.size(); ++i)
      text.parameters[i].initial = record_.parameters[i].value;
    return text;
  }

  void use_save_log(Preset& preset, const std::shared_ptr<SaveLog>& log) const override {
    if (!text_.origin) return;
    Preset text;
    text_.origin->use_save_log(text, log);
    const auto copy = std::make_shared<PackOrigin>(*this);
    copy->text_.origin = text.origin;
    preset.origin = copy;  // This may destroy `*this`.
  }

  bool was_saved_since_opening() const override {
    return text_.origin && text_.origin->was_saved_since_opening();
  }

  ProgramResult packed_program(const Preset& preset, std::size_t pass, AnyTarget target,
                               const targets::SamplerKey& samplers) const override {
    const auto packed = std::ranges::find(record_.targets, target, &PackedTarget::target);
    if (packed == record_.targets.end()) return not_packed(target);
    ASSIGN_OR_RETURN(const std::size_t index, packed_index(preset, pass));
    const std::uint32_t blob = packed->programs[index];
    ASSIGN_OR_RETURN(PackedProgram program, read_program(blob, target));
    // Bytecode was compiled for the packed preset's samplers, so only a border could be missing.
    const bool is_bytecode = targets::is_bytecode(target);
    if (is_bytecode && index < record_.passes.size())
      RETURN_IF_FAILED(check_samplers(program.stored, index, preset, pass));
    if (is_bytecode ? !samplers.borders.empty() : samplers != targets::SamplerKey{}) {
      ASSIGN_OR_RETURN(program.stored.program.fragment.code,
                       variant_code(blob, program, target, samplers));
    }
    return std::make_shared<const StoredProgram>(std::move(program.stored));
  }

  std::span<const std::string> fixed_parameters() const override { return record_.baked; }

  bool has_extra(const Digest& key) const override { return extras_.contains(key); }

  Result<std::string> read_extra(const Digest& key) const override {
    if (!has_extra(key)) return error(Code::TargetNotPacked, "the pack lacks an entry");
    return container_->blob(extras_.at(key), limits::kImageFileBytes);
  }

 private:
  Result<PackedProgram> read_program(std::uint32_t blob, AnyTarget target) const {
    ASSIGN_OR_RETURN(const std::string bytes, container_->blob(blob, limits::kImageFileBytes));
    auto program = format_v1::decode_program(bytes);
    if (!program || !is_well_formed(program->stored))
      return damaged_pack("a program cannot be read");
    if (const auto facts = sections_->reflection.find(blob); facts != sections_->reflection.end()) {
      facts->second.apply_to(program->stored);
    } else {
      migration::infer_reflection(*program, target.language);
    }
    return *std::move(program);
  }

  Result<std::string> variant_code(std::uint32_t blob, const PackedProgram& generic,
                                   AnyTarget target, const targets::SamplerKey& samplers) const {
    if (const auto variants = sections_->variants.find(blob);
        variants != sections_->variants.end()) {
      const auto code = variants->second.find(targets::encode(samplers));
      if (code != variants->second.end())
        return container_->blob(code->second, limits::kImageFileBytes);
    }
    return migration::derive_variant(generic, target, samplers);
  }

  std::optional<std::uint32_t> texture_blob(const std::string& path) const {
    const auto found = std::ranges::find(record_.textures, path, &Texture::path);
    if (found == record_.textures.end()) return std::nullopt;
    return record_.texture_files[static_cast<std::size_t>(found - record_.textures.begin())];
  }

  // Each pass has a program of its own. If the host has reordered the passes, the program is found
  // by the shader's path.
  Result<std::size_t> packed_index(const Preset& preset, std::size_t pass) const {
    const std::vector<Pass>& packed = record_.passes;
    if (pass == preset.passes.size()) return packed.size();
    const std::string& shader = preset.passes[pass].path;
    if (pass < packed.size() && packed[pass].path == shader) return pass;
    const auto moved = std::ranges::find(packed, shader, &Pass::path);
    if (moved == packed.end())
      return error(Code::FileNotFound, "the pack holds no shader '{}'", shader);
    return static_cast<std::size_t>(moved - packed.begin());
  }

  // Bytecode has its textures' mipmaps, and the wrap modes of those that hold integers, compiled
  // in.
  Result<> check_samplers(const StoredProgram& program, std::size_t index, const Preset& preset,
                          std::size_t pass) const {
    if (index == pass && preset.passes == record_.passes && preset.textures == record_.textures)
      return {};
    const std::vector<TextureBinding>& textures = program.program.fragment.bindings.textures;
    const auto before =
        samplers_of({.passes = record_.passes, .textures = record_.textures}, index, textures);
    const auto after = samplers_of(preset, pass, textures);
    const auto has_mipmaps = [](const targets::SamplerState& state) {
      return state.levels != targets::SamplerState::Levels::One;
    };
    for (std::size_t i = 0; i < textures.size(); ++i) {
      const bool has_same_wrap =
          textures[i].sample_type == SampleType::Float || before[i].wrap == after[i].wrap;
      if (has_same_wrap && has_mipmaps(before[i]) == has_mipmaps(after[i])) continue;
      return error(
          Code::Unsupported,
          "the {} of '{}' in pass {} cannot change, since the pack's bytecode depends on that; "
          "pack the changed preset, or use HLSL",
          has_same_wrap ? "mipmaps" : "wrap mode", textures[i].name, pass);
    }
    return {};
  }

  Diagnostic not_packed(AnyTarget target) const {
    std::vector<std::string> held;
    for (const PackedTarget& each : record_.targets) held.push_back(to_string(each.target));
    return error(Code::TargetNotPacked, "the pack holds code for {}, but not for {}",
                 fmt::join(held, ", "), to_string(target));
  }

  std::string file_;
  std::shared_ptr<const cache::Container> container_;
  std::shared_ptr<const Sections> sections_;
  PackedPreset record_;
  PackedExtras extras_;
  PackText text_;
};

}  // namespace

Result<PackReader> PackReader::open(std::string bytes, std::string file) {
  ASSIGN_OR_RETURN(cache::Container container, cache::Container::open(std::move(bytes)));
  ASSIGN_OR_RETURN(const std::string root,
                   container.blob(container.root(), limits::kPackRecordBytes));
  auto catalog = format_v1::decode_catalog(root);
  if (!catalog) return damaged_pack("a record cannot be read");
  PackReader reader;
  if (container.size_of(container.root() + 1) > 0) {
    ASSIGN_OR_RETURN(const std::string sections,
                     container.blob(container.root() + 1, limits::kPackRecordBytes));
    auto later = decode_sections(sections);
    if (!later) return damaged_pack("a record cannot be read");
    reader.sections_ = std::make_shared<const Sections>(*std::move(later));
  }
  reader.file_ = std::move(file);
  reader.container_ = std::make_shared<const cache::Container>(std::move(container));
  reader.catalog_ = *std::move(catalog);
  return reader;
}

std::vector<std::string> PackReader::entries() const { return names_in(catalog_); }

Result<PackedPreset> PackReader::read_preset(const PackEntry& entry) const {
  ASSIGN_OR_RETURN(const std::string bytes, container_->blob(entry.blob, limits::kPackRecordBytes));
  auto record = format_v1::decode_preset(bytes);
  if (!record) return damaged_pack("a record cannot be read");
  const auto [first, last] = sections_->targets.equal_range(entry.name);
  for (auto later = first; later != last; ++later) record->targets.push_back(later->second);
  if (!is_consistent(*record)) return damaged_pack("a preset's parts do not match");
  return *std::move(record);
}

Result<std::string> PackReader::full_name(const std::string& entry) const {
  ASSIGN_OR_RETURN(const PackEntry chosen, choose(catalog_, entry));
  return chosen.name;
}

Result<Preset> PackReader::preset(const std::string& entry, std::uint64_t budget,
                                  PackText text) const {
  ASSIGN_OR_RETURN(const PackEntry chosen, choose(catalog_, entry));
  ASSIGN_OR_RETURN(PackedPreset record, read_preset(chosen));
  Preset preset{.passes = record.passes,
                .textures = record.textures,
                .parameters = record.parameters,
                .hdr_mode = record.hdr_mode};
  for (const PackedTarget& each : record.targets) {
    preset.packed_targets.push_back(each.target);
    std::uint64_t code_bytes = 0;
    for (const std::uint32_t blob : each.programs) {
      std::uint32_t largest = container_->size_of(blob);
      for (const std::uint32_t variant : variant_blobs(*sections_, blob))
        largest = std::max(largest, container_->size_of(variant));
      code_bytes += largest;
    }
    if (code_bytes > budget) return over_budget("code", budget);
  }
  const auto extras = sections_->extras.find(chosen.name);
  preset.origin = std::make_shared<const PackOrigin>(
      file_, container_, sections_, std::move(record),
      extras != sections_->extras.end() ? extras->second : PackedExtras(), std::move(text));
  return preset;
}

Result<PackSizes> PackReader::sizes() const {
  PackSizes sizes{.total = container_->file_size(), .presets = container_->file_size()};
  std::set<std::uint32_t> counted;
  const auto count = [&](const std::vector<std::uint32_t>& blobs, std::uint64_t& sum) {
    for (const std::uint32_t blob : blobs) {
      if (!counted.insert(blob).second) continue;
      sum += container_->stored_size_of(blob);
      sizes.presets -= container_->stored_size_of(blob);
    }
  };
  const auto count_code = [&](const PackedTarget& packed) {
    std::uint64_t& sum = sizes.code[to_string(packed.target)];
    for (const std::uint32_t blob : packed.programs) {
      if (!counted.contains(blob)) count(variant_blobs(*sections_, blob), sum);
      count({blob}, sum);
    }
  };
  std::set<std::uint32_t> records;
  for (const PackEntry& entry : catalog_) {
    if (!records.insert(entry.blob).second) continue;
    ASSIGN_OR_RETURN(const PackedPreset record, read_preset(entry));
    count(record.texture_files, sizes.textures);
    for (const PackedTarget& each : record.targets) count_code(each);
  }
  // Presets that share a record may still differ in these.
  for (const auto& [entry, each] : sections_->targets) count_code(each);
  for (const auto& [entry, extras] : sections_->extras) {
    for (const auto& [key, blob] : extras) count({blob}, sizes.code["optimized"]);
  }
  return sizes;
}

}  // namespace halation::loader
