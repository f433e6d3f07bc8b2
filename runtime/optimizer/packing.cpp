#include "runtime/optimizer/packing.hpp"

#include <algorithm>

namespace halation::runtime::optimizer {
namespace {

constexpr std::size_t kChannels = 4;
// A float holds whole numbers of this many bits exactly.
constexpr std::size_t kBitsAChannel = 24;

// The terms that read one stored value, each at its own shift from the first.
struct Readers {
  std::vector<Loaded> terms;
  Shift origin{};

  Shift shift_of(const Loaded& each) const {
    return {each.shift[0] - origin[0], each.shift[1] - origin[1]};
  }
};

// One float, or some bits.
using Channel = std::vector<Readers>;

struct Place {
  Texture table;
  Word channel;
  Word bit;
  Shift shift;
};

// Channels that are read at the same shifts come together, so that they share their samples.
std::vector<Channel> channels_for(const Formula& formula, std::span<const Loaded> loaded) {
  std::vector<Readers> values;
  for (const Loaded& each : loaded) {
    auto same = std::ranges::find(
        values, each.function, [](const Readers& value) { return value.terms.front().function; });
    if (same == values.end()) same = values.insert(same, {{}, each.shift});
    same->terms.push_back(each);
    for (const Axis axis : kAxes)
      same->origin.at(axis) = std::min(same->origin.at(axis), each.shift.at(axis));
  }
  std::ranges::stable_sort(values, std::greater{},
                           [](const Readers& value) { return value.terms.size(); });
  std::vector<Channel> channels;
  std::optional<std::size_t> for_bits;
  for (Readers& value : values) {
    const bool is_bit = formula[value.terms.front().term].type == Scalar::Bool;
    if (is_bit && for_bits && channels[*for_bits].size() < kBitsAChannel) {
      channels[*for_bits].push_back(std::move(value));
      continue;
    }
    if (is_bit) for_bits = channels.size();
    channels.push_back({std::move(value)});
  }
  return channels;
}

PlannedImage image_for(const Domain& domain, std::span<const Channel> channels) {
  Shift margin{};
  for (const Channel& channel : channels) {
    for (const Readers& value : channel) {
      for (const Loaded& each : value.terms) {
        for (const Axis axis : kAxes)
          margin.at(axis) = std::max(margin.at(axis), value.shift_of(each).at(axis));
      }
    }
  }
  const Format format = channels.size() == 1   ? Format::R32_SFLOAT
                        : channels.size() == 2 ? Format::R32G32_SFLOAT
                                               : Format::R32G32B32A32_SFLOAT;
  return {PlannedImage::Role::Target, domain.size(margin), format};
}

TermId write_channel(Formula& formula, const Domain& domain, Size table, const Channel& channel,
                     std::map<Shift, Rewriter>& writers) {
  TermId sum = formula.literal(0);
  for (std::size_t bit = 0; bit < channel.size(); ++bit) {
    const Loaded& first = channel[bit].terms.front();
    const Shift shift = channel[bit].shift_of(first);
    const TermId value =
        writers.try_emplace(shift, domain.writer(table, shift)).first->second(first.term);
    if (formula[first.term].type == Scalar::Float) return value;
    const TermId weight = formula.literal(static_cast<float>(1 << bit));
    sum = formula.apply(Op::OpFAdd, {sum, formula.select(value, weight, formula.literal(0))});
  }
  return sum;
}

TermId read_bit(Formula& formula, TermId channel, Word bit) {
  const TermId bits = formula.apply(Op::OpConvertFToS, Scalar::Int, {channel});
  const TermId masked =
      formula.apply(Op::OpBitwiseAnd, {bits, formula.literal(Scalar::Int, 1U << bit)});
  return formula.apply(Op::OpINotEqual, Scalar::Bool, {masked, formula.literal(Scalar::Int, 0)});
}

}  // namespace

Split split_off(Formula& formula, const Shading& shading, const Domain& domain,
                std::span<const Loaded> loaded, std::uint32_t first_table) {
  Split split{{}, shading};
  std::unordered_map<TermId, Place> places;
  const std::vector<Channel> all = channels_for(formula, loaded);
  for (std::size_t first = 0; first < all.size(); first += kChannels) {
    const auto channels = std::span(all).subspan(first, std::min(kChannels, all.size() - first));
    const Texture texture{.table = first_table + static_cast<std::uint32_t>(split.tables.size()),
                          .image = image_for(domain, channels),
                          .sampler = {.wrap = domain.wrap()},
                          .changes = domain.changes()};
    Shading table{{}, texture.image, texture.table, domain.name()};
    table.color.fill(formula.literal(0));
    std::map<Shift, Rewriter> writers;
    for (Word channel = 0; channel < channels.size(); ++channel) {
      table.color.at(channel) =
          write_channel(formula, domain, texture.image.size, channels[channel], writers);
      for (Word bit = 0; bit < channels[channel].size(); ++bit) {
        const Readers& value = channels[channel][bit];
        for (const Loaded& each : value.terms)
          places.emplace(each.term, Place{texture, channel, bit, value.shift_of(each)});
      }
    }
    split.tables.push_back(table);
  }

  Rewriter reader(formula, [&](Rewriter& self, TermId id) {
    const auto found = places.find(id);
    if (found == places.end()) return self.rebuild(id);
    const auto& [table, channel, bit, shift] = found->second;
    const TermId value = formula.channel(domain.read(table, id, shift, self), channel);
    return formula[id].type == Scalar::Bool ? read_bit(formula, value, bit) : value;
  });
  split.reader.color = reader(shading.color);
  return split;
}

}  // namespace halation::runtime::optimizer
