// The preprocessor's input: the tokens of one stage, across the files that they come from.
#pragma once

#include <deque>

#include "glsl/nesting.hpp"

namespace halation::glsl {

/// This exception is thrown only inside the preprocessor, whose recursive code would otherwise be
/// mostly error checks.
struct PreprocessError {
  Diagnostic reason;
};

class TokenSource {
 public:
  struct Part {
    const LexedText* lexed;
    int first_line;
  };

  TokenSource() = default;
  explicit TokenSource(std::span<const Part> parts) : later_(parts) {}
  /// Reads one directive's tokens, which have no line numbers.
  explicit TokenSource(Tokens tokens) : rest_(tokens) {}

  /// Returns null at the end.
  const Token* peek() {
    while (rest_.empty() && !later_.empty()) open_next_part();
    return rest_.empty() ? nullptr : &rest_.front();
  }

  /// Takes the token that `peek` returned.
  const Token& take() {
    last_ = &rest_.front();
    rest_ = rest_.subspan(1);
    has_new_line_ |= last_->is_on_new_line;
    if (last_->lacks_point) check_float_suffix(*last_);
    return *last_;
  }

  /// Takes the token that `peek` returned, and the rest of its line.
  Tokens take_line();
  void skip_to_directive();

  /// Says whether the file has had a line break since the last call.
  bool take_new_line() { return std::exchange(has_new_line_, false); }

  /// Throws for a number such as `1f`, which glslang accepts only inside an #if block.
  void check_float_suffix(const Token& token) const;
  bool is_in_conditional = false;

  /// Returns the value of `__LINE__` at the last token taken.
  int line();
  /// Numbers the following lines from `line` on, as #line does. Pass std::nullopt to restore the
  /// true numbers.
  void renumber(std::optional<int> line);

 private:
  void open_next_part();
  int true_line();

  Tokens rest_;
  std::span<const Part> later_;
  Part part_{};
  const Token* last_ = nullptr;
  bool has_new_line_ = false;
  std::deque<std::vector<Token>> joined_lines_;

  // Lines are counted only when they are asked for, from where the last count ended.
  const char* counted_to_ = nullptr;
  int counted_line_ = 0;
  std::int64_t line_offset_ = 0;
};

}  // namespace halation::glsl
