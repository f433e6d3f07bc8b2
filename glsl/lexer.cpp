#include "glsl/lexer.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/text.hpp"

namespace halation::glsl {
namespace {

constexpr std::size_t kNone = std::string_view::npos;
constexpr std::size_t kLongestToken = 1024;  // This is glslang's limit.

// RetroArch deletes every CR, and glslang joins a line that ends in a backslash to the next.
void splice(std::string_view text, LexedText& lexed) {
  lexed.spliced = std::make_unique<std::string>();
  std::string& spliced = *lexed.spliced;
  spliced.reserve(text.size() + 1);  // The pointers to the splices must stay valid.
  for (Lines lines(text); lines.next();) {
    const std::size_t start = spliced.size();
    spliced += lines.text();
    spliced.erase(
        std::remove(spliced.begin() + static_cast<std::ptrdiff_t>(start), spliced.end(), '\r'),
        spliced.end());
    if (spliced.size() > start && spliced.back() == '\\') {
      spliced.pop_back();
      lexed.splices.push_back(spliced.data() + spliced.size());
    } else {
      spliced += '\n';
    }
  }
  lexed.text = spliced;
}

bool is_hex_digit(char c) { return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f'); }

// Reads one token. Unlike C, glslang ends a number where its grammar does, so `3px` is two tokens.
class TokenReader {
 public:
  explicit TokenReader(std::string_view text) : text_(text), token_{text.data()} {}

  Token read() {
    if (is_digit(at(0)) || (at(0) == '.' && is_digit(at(1)))) {
      read_number();
    } else if (is_word_character(at(0))) {
      read_identifier();
    } else if (at(0) == '"') {
      read_string();
    } else {
      read_punctuation();
    }
    if (length_ > kLongestToken + (token_.kind == Token::Kind::String ? 2 : 0))
      error_ = "a name, a number or a string is longer than 1024 characters";
    token_.length = static_cast<std::uint16_t>(std::min<std::size_t>(length_, UINT16_MAX));
    return token_;
  }

  std::size_t length() const { return length_; }
  const char* fault() const { return error_; }

 private:
  char at(std::size_t index) const { return index < text_.size() ? text_[index] : '\n'; }

  bool take_letter(char lower_case) {
    const bool is_next = (at(length_) | 0x20) == lower_case;
    length_ += is_next ? 1 : 0;
    return is_next;
  }

  std::string_view take_while(bool (*belongs)(char)) {
    const std::size_t start = length_;
    while (belongs(at(length_))) ++length_;
    return text_.substr(start, length_ - start);
  }

  void read_identifier() {
    token_.kind = Token::Kind::Identifier;
    token_.hash = 2166136261;  // FNV-1a
    for (; is_word_character(at(length_)); ++length_)
      token_.hash = (token_.hash ^ static_cast<unsigned char>(text_[length_])) * 16777619;
  }

  void read_number() {
    token_.kind = Token::Kind::Number;
    if (at(0) == '0' && (at(1) | 0x20) == 'x') {
      length_ = 2;
      return finish_integer(take_while(is_hex_digit), 16);
    }
    const std::string_view digits = take_while(is_digit);
    if (std::string_view(".eEfFhH").find(at(length_)) == kNone)
      return finish_integer(digits, at(0) == '0' ? 8 : 10);
    if (at(length_) == '.') {
      ++length_;
      take_while(is_digit);
    }
    if (take_letter('e')) {
      length_ += at(length_) == '+' || at(length_) == '-' ? 1 : 0;
      if (take_while(is_digit).empty()) error_ = "a number's exponent has no digits";
    }
    token_.lacks_point = length_ == digits.size();
    const char width = static_cast<char>(at(length_) | 0x20);
    if ((width == 'l' || width == 'h') && (at(length_ + 1) | 0x20) == 'f') ++length_;
    if (!take_letter('f') && token_.lacks_point) error_ = "a number has an unknown suffix";
  }

  void finish_integer(std::string_view digits, int base) {
    const bool is_unsigned = take_letter('u');
    const bool is_long = take_letter('l');
    const bool is_short = (is_unsigned || !is_long) && take_letter('s');
    std::uint64_t value = 0;
    const auto [end, status] =
        std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
    const std::uint64_t largest = is_long                  ? UINT64_MAX
                                  : is_short && base == 10 ? UINT16_MAX
                                                           : UINT32_MAX;
    if (status == std::errc::result_out_of_range || value > largest) {
      error_ = "an integer is too large for its type";
    } else if (status != std::errc() || end != digits.data() + digits.size()) {
      error_ = base == 8 ? "a number that starts with 0 is octal, and cannot hold 8 or 9"
                         : "a hexadecimal number has no digits";
    }
  }

  void read_string() {
    token_.kind = Token::Kind::String;
    for (length_ = 1; at(length_) != '"' && at(length_) != '\n'; ++length_) {
      if (at(length_) != '\\' || at(length_ + 1) == '\n') continue;
      const char escaped = at(++length_);
      if (std::string_view("'\"?\\abfnrtv01234567").find(escaped) == kNone &&
          !(escaped == 'x' && is_hex_digit(at(length_ + 1))))
        error_ = "a backslash between quotes does not start a valid escape sequence";
    }
    if (at(length_) == '"') {
      ++length_;
    } else {
      error_ = "a quote is not closed on its line";
    }
  }

  void read_punctuation() {
    length_ = 1;
    const char first = at(0);
    bool may_double = false;
    bool may_assign = true;
    switch (first) {
      case '+':
      case '-':
      case '<':
      case '>':
      case '&':
      case '|':
      case '^': may_double = true; break;
      case '=':
      case '!':
      case '*':
      case '/':
      case '%': break;
      case '#':
      case ':': may_double = true; [[fallthrough]];
      case '(':
      case ')':
      case '[':
      case ']':
      case '{':
      case '}':
      case ',':
      case ';':
      case '.':
      case '?':
      case '~': may_assign = false; break;
      default: return;
    }
    token_.kind = Token::Kind::Punctuation;
    if (may_double && at(1) == first) {
      length_ = (first == '<' || first == '>') && at(2) == '=' ? 3 : 2;
    } else if (may_assign && at(1) == '=') {
      length_ = 2;
    }
  }

  std::string_view text_;
  Token token_;
  std::size_t length_ = 0;
  const char* error_ = nullptr;
};

// Records the first malformed token. `line` holds the tokens of its line, and ends with it.
void note_fault(LexedText& lexed, Tokens line, const char* cause) {
  const auto word_is = [&](std::size_t index, std::string_view word) {
    return line[0].is('#') && index < line.size() && line[index].is(word);
  };
  // A #line may name a Windows path, whose backslashes are not escapes.
  if (word_is(1, "line") && line.back().kind == Token::Kind::String &&
      line.back().text().substr(1).ends_with('"'))
    return;
  auto& first = word_is(1, "pragma") && word_is(2, "parameter") ? lexed.malformed_in_parameter
                                                                : lexed.malformed;
  if (!first) first = {line.back(), cause};
}

}  // namespace

int LexedText::count_breaks(const char* from, const char* to) const {
  const auto after = [&](const char* place) { return std::ranges::upper_bound(splices, place); };
  const auto first = from == text.data() ? splices.begin() : after(from);
  return static_cast<int>(std::count(from, to, '\n') + (after(to) - first));
}

bool LexedText::holds(const Token& token) const {
  return !std::less{}(token.start, text.data()) &&
         std::less{}(token.start, text.data() + text.size());
}

LexedText lex(std::string_view text, LexerState state) {
  LexedText lexed;
  lexed.text = text;
  if (text.find("\\\n") != kNone || text.find('\r') != kNone || text.ends_with('\\'))
    splice(text, lexed);
  text = lexed.text;
  lexed.tokens.reserve(text.size() / 8);
  auto next_splice = lexed.splices.begin();
  std::size_t line_start = 0;
  bool in_comment = state != LexerState::Plain;
  bool starts_line = state != LexerState::InCommentAfterTokens;
  bool is_on_new_line = true;
  bool follows_blank = false;
  while (!text.empty()) {
    if (in_comment) {
      const std::size_t end = text.find("*/");
      if (end == kNone) break;
      is_on_new_line |= text.substr(0, end).find('\n') != kNone;
      text.remove_prefix(end + 2);
      in_comment = false;
      follows_blank = true;
    } else if (text[0] == ' ' || text[0] == '\t' || text[0] == '\n') {
      follows_blank = text[0] != '\n';
      starts_line |= !follows_blank;
      text.remove_prefix(1);
    } else if (text.starts_with("//")) {
      text.remove_prefix(std::min(text.find('\n'), text.size()));
    } else if (text.starts_with("/*")) {
      text.remove_prefix(2);
      in_comment = true;
    } else {
      for (; next_splice != lexed.splices.end() && *next_splice <= text.data(); ++next_splice)
        is_on_new_line = true;
      if (starts_line) line_start = lexed.tokens.size();
      TokenReader reader(text);
      Token& token = lexed.tokens.emplace_back(reader.read());
      token.is_on_new_line = std::exchange(is_on_new_line, false) || starts_line;
      token.starts_line = std::exchange(starts_line, false);
      token.follows_blank = std::exchange(follows_blank, false);
      if (reader.fault() != nullptr)
        note_fault(lexed, Tokens(lexed.tokens).subspan(line_start), reader.fault());
      text.remove_prefix(reader.length());
    }
  }
  if (in_comment)
    lexed.end_state = starts_line ? LexerState::InComment : LexerState::InCommentAfterTokens;
  return lexed;
}

void append_token(std::string& text, const Token& token) {
  const auto stands_alone = [](char c) { return std::string_view("()[]{},;\n").find(c) != kNone; };
  if (token.kind == Token::Kind::Directive) {
    if (!text.empty() && text.back() != '\n') text += '\n';
    text.append(token.text()).append("\n");
    return;
  }
  if (!text.empty() && !stands_alone(text.back()) && !stands_alone(*token.start)) text += ' ';
  text += token.text();
}

}  // namespace halation::glsl
