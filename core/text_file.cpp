#include "core/text_file.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"

namespace halation {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr int kLinesPerMark = 64;
constexpr std::size_t kLongestQuote = 200;

// Nothing on a line with a NUL can be read, nor anything after a CR on a file's only line. Either
// would otherwise pass for a file that sets nothing.
bool can_be_read_as_lines(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("\r\n \t") + 1);
  const std::string_view first = text.substr(0, text.find('\n'));
  return first.find('\0') == std::string_view::npos &&
         (first.size() < text.size() || trim(first).find('\r') == std::string_view::npos);
}

}  // namespace

Result<TextFile> TextFile::decode(const std::string& path, std::string bytes) {
  if (!can_be_read_as_lines(bytes)) {
    return error(
        "encoding",
        "'{}' is not lines of text; save it as UTF-8 with LF or CRLF, and not as UTF-16 or "
        "with CR alone",
        path);
  }
  TextFile file{path, {}, Digest::of(bytes), bytes.starts_with(kByteOrderMark)};
  if (file.had_byte_order_mark) bytes.erase(0, kByteOrderMark.size());
  const std::size_t size = bytes.size();
  file.text = to_utf8(std::move(bytes));
  file.was_converted = file.text.size() != size;
  for (Lines lines(file.text); lines.next();) {
    if (lines.number() % kLinesPerMark == 1)
      file.line_marks.push_back(static_cast<std::size_t>(lines.text().data() - file.text.data()));
  }
  return file;
}

bool TextFile::may_have_converted(std::string_view part) const {
  return was_converted && !is_ascii(part);
}

Diagnostic TextFile::at(int line, Diagnostic diagnostic) const {
  diagnostic.location = {path, line};
  const int index = std::max(line, 1) - 1;
  const auto mark = static_cast<std::size_t>(index / kLinesPerMark);
  if (mark >= line_marks.size()) return diagnostic;
  for (Lines lines(std::string_view(text).substr(line_marks[mark])); lines.next();) {
    if (lines.number() <= index % kLinesPerMark) continue;
    const std::string_view whole = trim(lines.text());
    std::size_t length = std::min(whole.size(), kLongestQuote);
    while (length < whole.size() && (whole[length] & 0xc0) == 0x80) ++length;
    diagnostic.source_line = whole.substr(0, length);
    if (length < whole.size()) diagnostic.source_line += "...";
    break;
  }
  return diagnostic;
}

}  // namespace halation
