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
  // Each string holds ranges, as pairs of a first and a last character.
  const auto is_in = [&](std::u32string_view ranges) {
    const auto wanted = static_cast<char32_t>(point);
    for (; !ranges.empty(); ranges.remove_prefix(2)) {
      if (ranges[0] <= wanted && wanted <= ranges[1]) return true;
    }
    return false;
  };
  // utf8proc's table of categories would make the browser's player a sixth larger, so these are
  // Unicode's blocks of spaces, brackets, punctuation and symbols.
  if (is_in(U"\t\t  \u00a0\u00a0\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000"))
    return CharacterKind::Space;
  if (is_in(
          U"()<<>>[[]]{{}}\u00ab\u00ab\u00bb\u00bb\u2018\u201f\u2039\u203a\u2045\u2046\u2264\u228b"
          U"\u2308\u230b\u2329\u232a\u2768\u2775\u27e6\u27ef\u2983\u2998\u3008\u3011\u3014\u301f"
          U"\uff08\uff09\uff1c\uff1c\uff1e\uff1e\uff3b\uff3b\uff3d\uff3d\uff5b\uff5b\uff5d\uff5d"
          U"\uff5f\uff60\uff62\uff63"))
    return CharacterKind::PairedMark;
  const bool is_mark = is_in(
      U"!/"
      U":@[`{~\u00a1\u00a9\u00ac\u00ac\u00ae\u00b1\u00b4\u00b4\u00b6\u00b8\u00bf\u00bf\u00d7\u00d7"
      U"\u00f7\u00f7\u2010\u2027\u2030\u205e\u20a0\u20cf\u2190\u245f\u2500\u2775\u2794\u2bff"
      U"\u2e00\u2e7f\u3001\u3004\u3012\u3020\u3030\u3030\u30fb\u30fb\ufe30\ufe6f\uff01\uff0f"
      U"\uff1a\uff20\uff3b\uff40\uff5b\uff65\uffe0\uffee\U0001f000\U0001faff");
  return is_mark ? CharacterKind::Mark : CharacterKind::Other;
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
