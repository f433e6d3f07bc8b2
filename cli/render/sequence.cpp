#include "cli/render/sequence.hpp"

#include <fmt/core.h>

#include <charconv>

#include "core/files/path.hpp"
#include "core/text.hpp"

namespace halation::cli {

std::optional<Sequence> Sequence::parse(const std::string& path) {
  const std::string_view name = path::name(path);
  const std::size_t percent = name.rfind('%');
  if (percent == std::string_view::npos) return std::nullopt;
  Sequence sequence{path.substr(0, path.size() - name.size() + percent)};
  std::string_view rest = name.substr(percent + 1);
  // As in ffmpeg, the padding is zeros either way. Without the 0, "my%20dog" would be a sequence.
  const std::size_t most_digits = consume(rest, "0") ? 2 : 1;
  const std::size_t end = rest.find('d');
  const auto digits = end == 0 ? 1 : parse_index(rest.substr(0, end));
  if (end > most_digits || !digits) return std::nullopt;
  sequence.digits = *digits;
  sequence.after = rest.substr(end + 1);
  return sequence;
}

std::string Sequence::path_of(std::uint64_t number) const {
  return fmt::format("{}{:0{}}{}", before, number, digits, after);
}

std::optional<std::uint64_t> Sequence::number_in(std::string_view name) const {
  if (!consume(name, path::name(before)) || !name.ends_with(after)) return std::nullopt;
  // Frames may be numbered by the clock, which takes more than 32 bits.
  const char* const end = name.data() + name.size() - after.size();
  std::uint64_t number = 0;
  const auto read = std::from_chars(name.data(), end, number);
  return read.ec == std::errc() && read.ptr == end ? std::optional(number) : std::nullopt;
}

bool Sequence::holds(std::string_view name) const {
  const auto number = number_in(name);
  return number && path::name(path_of(*number)) == name;
}

}  // namespace halation::cli
