#include "core/text.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <numeric>

namespace halation {
namespace {

// Counts insertions, deletions, changes and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(previous.begin(), previous.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
    older.swap(previous);
    previous.swap(row);
  }
  return previous[b.size()];
}

bool consume_sign(std::string_view& text) {
  if (consume(text, "-")) return true;
  consume(text, "+");
  return false;
}

}  // namespace

std::string lower_ascii(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string_view word_at(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_word_character)};
}

std::string_view trim_start(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return text;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return trim_start(text);
}

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    if (end > 0) pieces.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
    result.append(text, done, at - done).append(to);
    done = at + from.size();
  }
  if (done > 0) text = result.append(text, done);
}

std::optional<double> consume_double(std::string_view& text) {
  std::string_view rest = trim_start(text);
  const bool negative = consume_sign(rest);
  if (rest.starts_with('-')) return std::nullopt;
  double value = 0;
  const auto [end, status] = fast_float::from_chars(rest.data(), rest.data() + rest.size(), value);
  if (status == std::errc::invalid_argument) return std::nullopt;
  text = rest.substr(static_cast<std::size_t>(end - rest.data()));
  return negative ? -value : value;
}

std::optional<float> consume_float(std::string_view& text) {
  const std::optional<double> value = consume_double(text);
  return value ? std::optional(static_cast<float>(*value)) : std::nullopt;
}

std::optional<std::int64_t> consume_integer(std::string_view& text) {
  std::string_view rest = trim_start(text);
  const bool negative = consume_sign(rest);
  if (rest.empty() || !is_digit(rest.front())) return std::nullopt;
  int base = rest.starts_with('0') ? 8 : 10;
  if (rest.size() > 2 && (rest.starts_with("0x") || rest.starts_with("0X")) &&
      std::string_view("0123456789abcdefABCDEF").find(rest[2]) != std::string_view::npos) {
    rest.remove_prefix(2);
    base = 16;
  }
  std::int64_t value = std::numeric_limits<std::int64_t>::max();
  const char* end = std::from_chars(rest.data(), rest.data() + rest.size(), value, base).ptr;
  text = rest.substr(static_cast<std::size_t>(end - rest.data()));
  return negative ? -value : value;
}

std::optional<std::uint32_t> parse_index(std::string_view text) {
  if (text.empty() || !std::ranges::all_of(text, is_digit)) return std::nullopt;
  std::uint32_t value = std::numeric_limits<std::uint32_t>::max();
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

std::optional<std::string> closest_name(std::string_view name,
                                        std::span<const std::string> candidates,
                                        std::size_t most_edits) {
  if (name.size() > 128) return std::nullopt;
  const std::string folded = lower_ascii(name);
  std::size_t best = std::clamp<std::size_t>(name.size() / 3, 1, most_edits) + 1;
  std::optional<std::string> closest;
  for (const std::string& candidate : candidates) {
    const auto [shorter, longer] = std::minmax({candidate.size(), name.size()});
    if (longer - shorter >= best || candidate == name) continue;
    const std::size_t distance = edit_distance(folded, lower_ascii(candidate));
    if (distance < best) {
      best = distance;
      closest = candidate;
    }
  }
  return closest;
}

std::string suggestion(std::string_view name, std::span<const std::string> candidates) {
  const auto closest = closest_name(name, candidates);
  return closest ? "; did you mean '" + *closest + "'?" : "";
}

bool Lines::next() {
  if (rest_.empty()) return false;
  line_ = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(std::min(line_.size() + 1, rest_.size()));
  ++number_;
  return true;
}

}  // namespace halation
