#include "cli/render/sequence.hpp"

#include <fmt/core.h>

#include "core/files/path.hpp"
#include "core/text.hpp"

namespace halation::cli {

std::optional<Sequence> Sequence::parse(const std::string& path) {
  const std::string_view name = path::name(path);
  const std::size_t percent = name.rfind('%');
  if (percent == std::string_view::npos) return std::nullopt;
  Sequence sequence{path.substr(0, path.size() - name.size() + percent)};
  std::string_view rest = name.substr(percent + 1);
  consume(rest, "0");  // As in ffmpeg, the padding is zeros either way.
  if (!rest.empty() && is_digit(rest[0])) {
    sequence.digits = static_cast<std::size_t>(rest[0] - '0');
    rest.remove_prefix(1);
  }
  if (!consume(rest, "d")) return std::nullopt;
  sequence.after = rest;
  return sequence;
}

std::string Sequence::path_of(std::uint64_t number) const {
  return fmt::format("{}{:0{}}{}", before, number, digits, after);
}

std::optional<std::uint32_t> Sequence::number_of(std::string_view name) const {
  std::string_view rest = name;
  if (!consume(rest, path::name(before)) || !rest.ends_with(after)) return std::nullopt;
  const auto number = parse_index(rest.substr(0, rest.size() - after.size()));
  return number && path::name(path_of(*number)) == name ? number : std::nullopt;
}

}  // namespace halation::cli
