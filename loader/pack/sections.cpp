// Users have stored these bytes, so the records here are frozen. Anything new takes a new tag.
#include "loader/pack/sections.hpp"

#include "core/bytes.hpp"

namespace halation::loader {
namespace {

constexpr std::string_view kTargetsTag = "targets";
constexpr std::string_view kReflectionTag = "reflection";
constexpr std::string_view kVariantsTag = "variants";
constexpr std::string_view kExtrasTag = "extras";

struct Section {
  std::string tag;
  std::string bytes;
};

void fields(auto& archive, MaybeConst<Section> auto& self) { archive(self.tag, self.bytes); }

struct TargetRecord {
  std::string entry;
  std::string target;
  std::vector<std::uint32_t> programs;
};

void fields(auto& archive, MaybeConst<TargetRecord> auto& self) {
  archive(self.entry, self.target, self.programs);
}

struct ReflectionRecord {
  std::uint32_t program = 0;
  PackedReflection facts;
};

void fields(auto& archive, MaybeConst<ReflectionRecord> auto& self) {
  auto& facts = self.facts;
  archive(self.program, facts.filtered, facts.texture_uses.gathered,
          facts.texture_uses.sampled_in_loops, facts.vertex_needs_strict_floats,
          facts.fragment_needs_strict_floats);
}

struct VariantRecord {
  std::uint32_t program = 0;
  std::string key;
  std::uint32_t fragment_code = 0;
};

void fields(auto& archive, MaybeConst<VariantRecord> auto& self) {
  archive(self.program, self.key, self.fragment_code);
}

struct ExtraRecord {
  std::string entry;
  Digest key;
  std::uint32_t blob = 0;
};

void fields(auto& archive, MaybeConst<ExtraRecord> auto& self) {
  archive(self.entry, self.key, self.blob);
}

// Returns no records for a section that is absent, and nothing for one that is damaged.
template <class Record>
std::optional<std::vector<Record>> records_of(const std::vector<Section>& sections,
                                              std::string_view tag) {
  const auto section = std::ranges::find(sections, tag, &Section::tag);
  if (section == sections.end()) return std::vector<Record>{};
  return from_bytes<std::vector<Record>>(section->bytes);
}

}  // namespace

PackedReflection PackedReflection::of(const StoredProgram& stored) {
  PackedReflection facts{0, stored.shader_interface.texture_uses,
                         stored.program.vertex.needs_strict_floats,
                         stored.program.fragment.needs_strict_floats};
  for (const TextureBinding& texture : stored.program.fragment.bindings.textures)
    facts.filtered |= texture.is_filtered ? 1U << texture.slot : 0;
  return facts;
}

void PackedReflection::apply_to(StoredProgram& stored) const {
  for (TextureBinding& texture : stored.program.fragment.bindings.textures)
    texture.is_filtered = (filtered >> texture.slot & 1) != 0;
  stored.shader_interface.texture_uses = texture_uses;
  stored.program.vertex.needs_strict_floats = vertex_needs_strict_floats;
  stored.program.fragment.needs_strict_floats = fragment_needs_strict_floats;
}

std::string encode_sections(const Sections& sections) {
  std::vector<TargetRecord> targets;
  for (const auto& [entry, packed] : sections.targets)
    targets.push_back({entry, to_string(packed.target), packed.programs});
  std::vector<ReflectionRecord> reflection;
  for (const auto& [program, facts] : sections.reflection) reflection.push_back({program, facts});
  std::vector<VariantRecord> variants;
  for (const auto& [program, by_key] : sections.variants) {
    for (const auto& [key, code] : by_key) variants.push_back({program, key, code});
  }
  std::vector<ExtraRecord> extras;
  for (const auto& [entry, by_key] : sections.extras) {
    for (const auto& [key, blob] : by_key) extras.push_back({entry, key, blob});
  }
  std::vector<Section> all{{std::string(kTargetsTag), to_bytes(targets)},
                           {std::string(kReflectionTag), to_bytes(reflection)},
                           {std::string(kVariantsTag), to_bytes(variants)}};
  if (!extras.empty()) all.push_back({std::string(kExtrasTag), to_bytes(extras)});
  return to_bytes(all);
}

std::optional<Sections> decode_sections(std::string_view bytes) {
  const auto stored = from_bytes<std::vector<Section>>(bytes);
  if (!stored) return std::nullopt;
  auto targets = records_of<TargetRecord>(*stored, kTargetsTag);
  const auto reflection = records_of<ReflectionRecord>(*stored, kReflectionTag);
  const auto variants = records_of<VariantRecord>(*stored, kVariantsTag);
  const auto extras = records_of<ExtraRecord>(*stored, kExtrasTag);
  if (!targets || !reflection || !variants || !extras) return std::nullopt;
  Sections sections;
  for (TargetRecord& record : *targets) {
    if (const auto target = parse_target(record.target))
      sections.targets.emplace(record.entry, PackedTarget{*target, std::move(record.programs)});
  }
  for (const auto& [program, facts] : *reflection) sections.reflection[program] = facts;
  for (const auto& [program, key, code] : *variants) sections.variants[program][key] = code;
  for (const auto& [entry, key, blob] : *extras) sections.extras[entry][key] = blob;
  return sections;
}

}  // namespace halation::loader
