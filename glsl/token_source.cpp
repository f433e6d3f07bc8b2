#include "glsl/token_source.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace halation::glsl {

void TokenSource::open_next_part() {
  part_ = later_.front();
  later_ = later_.subspan(1);
  rest_ = part_.lexed->tokens;
  counted_to_ = nullptr;
  // RetroArch restores the true line number wherever it joins two files.
  line_offset_ = 0;
}

Tokens TokenSource::take_line() {
  const auto take_up_to_next_line = [&] {
    const auto end = std::find_if(rest_.begin() + 1, rest_.end(),
                                  [](const Token& token) { return token.starts_line; });
    const Tokens taken(rest_.begin(), end);
    rest_ = {end, rest_.end()};
    last_ = &taken.back();
    return taken;
  };
  // Only a comment can carry a line on into the next file.
  const auto goes_on = [&] {
    return rest_.empty() && part_.lexed->end_state != LexerState::Plain && peek() != nullptr &&
           !peek()->starts_line;
  };
  has_new_line_ = true;
  const Tokens first = take_up_to_next_line();
  if (!goes_on()) return first;
  std::vector<Token>& line = joined_lines_.emplace_back(first.begin(), first.end());
  do {
    const Tokens more = take_up_to_next_line();
    line.insert(line.end(), more.begin(), more.end());
  } while (goes_on());
  return line;
}

void TokenSource::skip_to_directive() {
  const auto is_directive = [](const Token& token) { return token.starts_line && token.is_hash(); };
  rest_ = {std::ranges::find_if(rest_, is_directive), rest_.end()};
}

void TokenSource::check_float_suffix(const Token& token) const {
  if (!token.lacks_point || is_in_conditional) return;
  throw PreprocessError{
      error(Code::GlslError, "'{}': a float needs a decimal point or an exponent", token.text())};
}

int TokenSource::true_line() {
  const LexedText& lexed = *part_.lexed;
  if (!lexed.holds(*last_)) return part_.first_line;
  if (counted_to_ == nullptr) {
    counted_to_ = lexed.text.data();
    counted_line_ = part_.first_line;
  }
  // To find where a name ends, glslang has already read past any line continuation after it.
  const char* end = last_->start + (last_->is_identifier() ? last_->length : 0);
  counted_line_ += lexed.count_breaks(std::exchange(counted_to_, end), end);
  return counted_line_;
}

int TokenSource::line() { return static_cast<int>(true_line() + line_offset_); }

void TokenSource::renumber(std::optional<int> line) {
  line_offset_ = line ? std::int64_t{*line} - true_line() - 1 : 0;
}

}  // namespace halation::glsl
