#include "core/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>

namespace halation {
namespace {

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

// Android's iconv lacks this code page, and small Linux systems leave its module out.
std::string from_windows_1252(std::string_view bytes) {
  // These are the bytes from 0x80. All others equal their code points, as in Latin-1.
  constexpr std::u16string_view kUnlikeLatin1 =
      u"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  std::string text;
  for (const char each : bytes) {
    const auto byte = static_cast<unsigned char>(each);
    const std::size_t index = byte - std::size_t{0x80};
    utf8proc_uint8_t encoded[4];
    const auto length =
        utf8proc_encode_char(index < kUnlikeLatin1.size() ? kUnlikeLatin1[index] : byte, encoded);
    text.append(encoded, encoded + length);
  }
  return text;
}

}  // namespace

bool is_utf8(std::string_view text) {
  // Nearly all of a preset is ASCII, and a call for each such byte would slow a warm load.
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  while (true) {
    text = {std::ranges::find_if_not(text, is_ascii), text.end()};
    if (text.empty()) return true;
    utf8proc_int32_t point = 0;
    const auto length = utf8proc_iterate(bytes_of(text), std::ssize(text), &point);
    if (length < 0) return false;
    text.remove_prefix(static_cast<std::size_t>(length));
  }
}

std::string to_utf8(std::string_view bytes) {
  return is_utf8(bytes) ? std::string(bytes) : from_windows_1252(bytes);
}

std::string fold_case(std::string_view text) {
  const std::string valid = to_utf8(text);
  utf8proc_uint8_t* folded = nullptr;
  const auto size = utf8proc_map(bytes_of(valid), std::ssize(valid), &folded,
                                 utf8proc_option_t(UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE));
  if (size < 0) throw std::bad_alloc();
  const std::unique_ptr<void, void (*)(void*)> owner(folded, std::free);
  return {folded, folded + size};
}

std::size_t count_characters(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; }));
}

std::vector<std::string_view> characters_of(std::string_view text) {
  std::vector<std::string_view> characters;
  while (!text.empty()) {
    utf8proc_int32_t point = 0;
    const auto read = utf8proc_iterate(bytes_of(text), std::ssize(text), &point);
    characters.push_back(text.substr(0, read > 0 ? static_cast<std::size_t>(read) : 1));
    text.remove_prefix(characters.back().size());
  }
  return characters;
}

CharacterKind kind_of_character(std::string_view character) {
  utf8proc_int32_t point = 0;
  if (utf8proc_iterate(bytes_of(character), std::ssize(character), &point) <= 0)
    return CharacterKind::Other;
  const std::string_view category = utf8proc_category_string(point);
  if (category[0] == 'Z' || point == '\t') return CharacterKind::Space;
  if (category[0] != 'P' && category[0] != 'S') return CharacterKind::Other;
  const bool is_paired = utf8proc_get_property(point)->bidi_mirrored != 0 || category == "Ps" ||
                         category == "Pe" || category == "Pi" || category == "Pf";
  return is_paired ? CharacterKind::PairedMark : CharacterKind::Mark;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    utf8proc_int32_t point = 0;
    const auto read = utf8proc_iterate(bytes_of(text), std::ssize(text), &point);
    const std::size_t length = read > 0 ? static_cast<std::size_t>(read) : 1;
    const bool is_control = point < 0x20 || (point >= 0x7F && point < 0xA0);
    const bool is_text = read > 0 && (point == '\t' || !is_control);
    result += is_text ? text.substr(0, length) : "?";
    text.remove_prefix(length);
  }
  return result;
}

}  // namespace halation
