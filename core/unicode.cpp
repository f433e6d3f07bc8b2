#include "core/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>

#include "core/os.hpp"
#include "core/text.hpp"

namespace halation {
namespace {

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

bool is_utf8(std::string_view text) {
  return utf8proc_decompose(bytes_of(text), std::ssize(text), nullptr, 0, {}) >= 0;
}

}  // namespace

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

std::string to_utf8(std::string bytes) {
  if (is_ascii(bytes)) return bytes;
  std::string text;
  for (Lines lines(bytes); lines.next();) {
    const std::string_view line(lines.text().data(), lines.rest().data());
    text += is_ascii(line) || is_utf8(line) ? line : os::from_windows_1252(line);
  }
  return text;
}

std::string fold_case(std::string_view text) {
  const std::string valid = to_utf8(std::string(text));
  utf8proc_uint8_t* folded = nullptr;
  const auto size = utf8proc_map(bytes_of(valid), std::ssize(valid), &folded,
                                 utf8proc_option_t(UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE));
  if (size < 0) throw std::bad_alloc();
  const std::unique_ptr<void, void (*)(void*)> owner(folded, std::free);
  return {folded, folded + size};
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    utf8proc_int32_t point = 0;
    const auto read = utf8proc_iterate(bytes_of(text), std::ssize(text), &point);
    const std::size_t length = read > 0 ? static_cast<std::size_t>(read) : 1;
    const bool is_text =
        read > 0 && (point == '\t' || utf8proc_category(point) != UTF8PROC_CATEGORY_CC);
    result += is_text ? text.substr(0, length) : "?";
    text.remove_prefix(length);
  }
  return result;
}

}  // namespace halation
