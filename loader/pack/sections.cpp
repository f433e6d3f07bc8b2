// Users have stored these bytes, so the records here are frozen. Anything new takes a new tag.
#include "loader/pack/sections.hpp"

#include "core/bytes.hpp"

namespace halation::loader {
namespace {

constexpr std::string_view kTargetsTag = "targets";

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

}  // namespace

std::string encode_sections(const std::vector<LaterTarget>& targets) {
  std::vector<TargetRecord> records;
  records.reserve(targets.size());
  for (const auto& [entry, packed] : targets)
    records.push_back({entry, to_string(packed.target), packed.programs});
  return to_bytes(std::vector<Section>{{std::string(kTargetsTag), to_bytes(records)}});
}

std::optional<std::vector<LaterTarget>> decode_sections(std::string_view bytes) {
  const auto sections = from_bytes<std::vector<Section>>(bytes);
  if (!sections) return std::nullopt;
  std::vector<LaterTarget> targets;
  const auto section = std::ranges::find(*sections, kTargetsTag, &Section::tag);
  if (section == sections->end()) return targets;
  auto records = from_bytes<std::vector<TargetRecord>>(section->bytes);
  if (!records) return std::nullopt;
  for (TargetRecord& record : *records) {
    if (const auto target = parse_target(record.target))
      targets.push_back({std::move(record.entry), {*target, std::move(record.programs)}});
  }
  return targets;
}

}  // namespace halation::loader
