#include "spirv/known_values.hpp"

#include <algorithm>

namespace halation::spirv {
namespace {

// Changing one element copies the whole list, so a longer array is forgotten when it changes.
constexpr Word kLongestToChange = 64;

}  // namespace

Value KnownValues::scalar(Word bits) {
  cells_.insert(cells_.end(), {0, bits});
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
  if (value == Value::Unknown || size(value) != 0) return std::nullopt;
  return cells_[static_cast<Word>(value) + 1];
}

Value KnownValues::part(Value whole, Word index) const {
  if (index >= size(whole)) return Value::Unknown;
  return static_cast<Value>(cells_[static_cast<Word>(whole) + 1 + index]);
}

Value KnownValues::extract(Value whole, Value path) const {
  if (path == Value::Unknown) return Value::Unknown;
  for (Word depth = 0; depth < size(path); ++depth) {
    const std::optional<Word> index = bits(part(path, depth));
    if (!index) return Value::Unknown;
    whole = part(whole, *index);
  }
  return whole;
}

Value KnownValues::insert(Value whole, Value path, Value new_part, Word depth) {
  if (path != Value::Unknown && depth == size(path)) return new_part;
  const std::optional<Word> index = bits(part(path, depth));
  if (!index || *index >= kLongestToChange || size(whole) > kLongestToChange) return Value::Unknown;
  const Value changed = insert(part(whole, *index), path, new_part, depth + 1);
  if (changed == part(whole, *index)) return whole;
  std::vector<Value> parts(std::max(size(whole), *index + 1));
  for (Word i = 0; i < parts.size(); ++i) parts[i] = i == *index ? changed : part(whole, i);
  return composite(parts);
}

Value KnownValues::meet(Value a, Value b) {
  ++comparisons_;
  if (a == b) return a;
  if (size(a) == 0 || size(b) == 0) return bits(a) && bits(a) == bits(b) ? a : Value::Unknown;
  std::vector<Value> parts(size(a));
  bool is_same = true;
  for (Word i = 0; i < parts.size(); ++i) {
    parts[i] = meet(part(a, i), part(b, i));
    is_same &= parts[i] == part(a, i);
  }
  return is_same ? a : composite(parts);
}

}  // namespace halation::spirv
