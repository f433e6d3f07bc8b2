// Converts plain values to and from bytes, for cache keys, cache entries and packs.
//
// Numbers are little-endian; bools and enums take one byte; strings and vectors start with a
// 32-bit count; an optional starts with a bool. A struct takes part through a function
// `fields(archive, value)` in its namespace, which lists its members once for both directions.
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/digest.hpp"

namespace halation {

static_assert(std::endian::native == std::endian::little, "byte swapping is not implemented");

/// These are the number types that may be stored. Keys must not depend on the machine, so `long`
/// and `size_t` do not compile wherever they differ from all of these.
template <class T>
concept FixedWidth =
    std::same_as<T, bool> || std::same_as<T, std::uint8_t> || std::same_as<T, std::int32_t> ||
    std::same_as<T, std::uint32_t> || std::same_as<T, std::uint64_t> || std::same_as<T, float>;

/// Matches `T` and `const T`, so that one `fields` serves both reading and writing.
template <class Actual, class T>
concept MaybeConst = std::same_as<std::remove_const_t<Actual>, T>;

void fields(auto& archive, MaybeConst<Digest> auto& digest) { archive(digest.high, digest.low); }

class ByteWriter {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (write(values), ...);
  }

  template <class Enum>
  void enumeration(Enum value, Enum /*last*/) {
    write(static_cast<std::uint8_t>(value));
  }

  std::string take() { return std::move(bytes_); }

 private:
  template <class T>
  void write(const T& value) {
    if constexpr (FixedWidth<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
      const std::string_view text = value;
      write(static_cast<std::uint32_t>(text.size()));
      bytes_.append(text);
    } else {
      fields(*this, value);
    }
  }

  template <class T>
  void write(const std::vector<T>& values) {
    write(static_cast<std::uint32_t>(values.size()));
    if constexpr (std::same_as<T, std::uint32_t>) {
      bytes_.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    } else {
      for (const T& value : values) write(value);
    }
  }

  template <class T>
  void write(const std::optional<T>& value) {
    write(value.has_value());
    if (value) write(*value);
  }

  std::string bytes_;
};

/// Once anything is out of bounds or out of range, all further reads do nothing.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (read(values), ...);
  }

  template <class Enum>
  void enumeration(Enum& value, Enum last) {
    value = static_cast<Enum>(read_byte(static_cast<std::uint8_t>(last)));
  }

  bool ok() const { return ok_; }
  std::string_view rest() const { return rest_; }

 private:
  // An element may take four bytes here and a hundred in memory, so counts need a limit of their
  // own. Nothing that is stored comes near this one.
  static constexpr std::uint32_t kLongestVector = 1 << 19;
  // Few elements are stored in fewer bytes, so this caps how many it is worth reserving room for.
  static constexpr std::size_t kTypicalElementBytes = 16;

  std::string_view take(std::size_t count) {
    ok_ = ok_ && count <= rest_.size();
    if (!ok_) return {};
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::uint8_t read_byte(std::uint8_t largest) {
    std::uint8_t byte = 0;
    read(byte);
    ok_ = ok_ && byte <= largest;
    return ok_ ? byte : 0;
  }

  std::uint32_t read_count() {
    std::uint32_t count = 0;
    read(count);
    return count;
  }

  template <class T>
  void read(T& value) {
    if constexpr (FixedWidth<T>) {
      const std::string_view bytes = take(sizeof value);
      if (ok_) std::memcpy(&value, bytes.data(), sizeof value);
    } else {
      fields(*this, value);
    }
  }

  void read(bool& value) { value = read_byte(1) != 0; }
  void read(std::string& text) { text = take(read_count()); }

  void read(std::vector<std::uint32_t>& words) {
    const std::uint32_t count = read_count();
    ok_ = ok_ && count <= rest_.size() / sizeof words[0];
    if (!ok_ || count == 0) return;
    words.resize(count);
    std::memcpy(words.data(), take(count * sizeof words[0]).data(), count * sizeof words[0]);
  }

  template <class T>
  void read(std::vector<T>& values) {
    const std::uint32_t count = read_count();
    // A damaged count must not decide how much memory is taken.
    ok_ = ok_ && count <= kLongestVector;
    if (ok_) values.reserve(std::min<std::size_t>(count, rest_.size() / kTypicalElementBytes));
    while (ok_ && values.size() < count) read(values.emplace_back());
  }

  template <class T>
  void read(std::optional<T>& value) {
    if (read_byte(1) != 0) read(value.emplace());
  }

  std::string_view rest_;
  bool ok_ = true;
};

template <class... Values>
std::string to_bytes(const Values&... values) {
  ByteWriter writer;
  writer(values...);
  return writer.take();
}

/// Returns the value that `bytes` encode, or nothing if they are malformed or have bytes left over.
template <class T>
std::optional<T> from_bytes(std::string_view bytes) {
  T value{};
  ByteReader reader(bytes);
  reader(value);
  if (!reader.ok() || !reader.rest().empty()) return std::nullopt;
  return value;
}

template <class... Values>
Digest digest_of(const Values&... values) {
  return Digest::of(to_bytes(values...));
}

}  // namespace halation
