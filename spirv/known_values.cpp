#include "spirv/known_values.hpp"

#include <algorithm>

namespace halation::spirv {
namespace {

// Changing one element copies the whole list, so a longer array is forgotten when it changes.
constexpr Word kLongestToChange = 64;

}  // namespace

Value KnownValues::scalar(Word bits) {
  cells_.insert(cells_.end(), {0, 0, bits});
  return static_cast<Value>(cells_.size() - 3);
}

Value KnownValues::scalar(const Estimate& estimate) {
  if (estimate == Estimate{}) return Value::Unknown;
  cells_.insert(cells_.end(), {0, static_cast<Word>(estimates_.size())});
  estimates_.push_back(estimate);
  return static_cast<Value>(cells_.size() - 2);
}

Value KnownValues::composite(std::span<const Value> parts) {
  if (std::ranges::all_of(parts, [](Value each) { return each == Value::Unknown; }))
    return Value::Unknown;
  const auto made = static_cast<Value>(cells_.size());
  cells_.push_back(static_cast<Word>(parts.size()));
  for (const Value each : parts) cells_.push_back(static_cast<Word>(each));
  return made;
}

std::optional<Word> KnownValues::bits(Value value) const {
  const auto at = static_cast<Word>(value);
  if (value == Value::Unknown || size(value) != 0 || cells_[at + 1] != 0) return std::nullopt;
  return cells_[at + 2];
}

Estimate KnownValues::estimate(Value value) const {
  if (value == Value::Unknown) return {};
  if (const std::optional<Word> exact = bits(value)) return Estimate::of_constant(*exact);
  if (size(value) == 0) return estimates_[cells_[static_cast<Word>(value) + 1]];
  comparisons_ += size(value);
  Estimate all = estimate(part(value, 0));
  for (Word i = 1; i < size(value); ++i) all = either(all, estimate(part(value, i)));
  return all;
}

Value KnownValues::estimated(Value value) {
  if (size(value) == 0) return bits(value) ? scalar(estimate(value)) : value;
  std::vector<Value> parts(size(value));
  for (Word i = 0; i < parts.size(); ++i) parts[i] = estimated(part(value, i));
  return composite(parts);
}

Value KnownValues::part(Value whole, Word index) const {
  if (index >= size(whole)) return Value::Unknown;
  return static_cast<Value>(cells_[static_cast<Word>(whole) + 1 + index]);
}

Value KnownValues::extract(Value whole, Value path, Word depth) {
  if (path == Value::Unknown) return Value::Unknown;
  if (depth == size(path)) return whole;
  if (const std::optional<Word> index = bits(part(path, depth)))
    return extract(part(whole, *index), path, depth + 1);
  if (size(whole) == 0 || size(whole) > kLongestToChange) return Value::Unknown;
  Value any = extract(part(whole, 0), path, depth + 1);
  for (Word i = 1; i < size(whole); ++i) any = meet(any, extract(part(whole, i), path, depth + 1));
  return estimated(any);
}

Value KnownValues::insert(Value whole, Value path, Value new_part, Word depth) {
  if (path == Value::Unknown) return Value::Unknown;
  if (depth == size(path)) return new_part;
  const std::optional<Word> index = bits(part(path, depth));
  if (size(whole) > kLongestToChange || index >= kLongestToChange) return Value::Unknown;
  std::vector<Value> parts(std::max(size(whole), index ? *index + 1 : 0));
  bool is_same = true;
  for (Word i = 0; i < parts.size(); ++i) {
    const Value old = part(whole, i);
    const Value changed = index.value_or(i) == i ? insert(old, path, new_part, depth + 1) : old;
    parts[i] = index ? changed : meet(old, changed);
    is_same &= parts[i] == old;
  }
  return is_same ? whole : composite(parts);
}

Value KnownValues::meet(Value a, Value b, decltype(either)& combine) {
  ++comparisons_;
  if (a == b) return a;
  if (size(a) == 0 && size(b) == 0) {
    if (bits(a) && bits(a) == bits(b)) return a;
    const Estimate both = combine(estimate(a), estimate(b));
    return !bits(a) && both == estimate(a) ? a : scalar(both);
  }
  std::vector<Value> parts(std::max(size(a), size(b)));
  bool is_same = true;
  for (Word i = 0; i < parts.size(); ++i) {
    parts[i] = meet(part(a, i), part(b, i), combine);
    is_same &= parts[i] == part(a, i);
  }
  return is_same ? a : composite(parts);
}

}  // namespace halation::spirv
