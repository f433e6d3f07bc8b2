// Macro definition and expansion, as glslang 12 does them. RetroArch compiles with glslang, so
// where it departs from C, so does this:
// - A name that was left alone inside its own macro is expanded when an argument is read again.
// - `##` joins a name to a name or a number, or two operators, and nothing else.
// - `##` also takes in what follows its right side without a blank, as the `px` of `3px`.
// - In an argument, `__LINE__` is the line that had been reached when the argument was last read.
// - `#define NAME+1`, without a blank, defines nothing.
#pragma once

#include <bitset>
#include <functional>
#include <unordered_map>

#include "glsl/token_source.hpp"

namespace halation::glsl {

/// Gives the value of a name that starts with `GL_` or `__`, if the compiler defines it.
using PredefinedMacros = std::function<std::optional<int>(const Token& name)>;

class Macros {
 public:
  /// ES has no `##`, and does not let `__LINE__`, `__FILE__` or `__VERSION__` be redefined.
  void follow_es_rules() { is_es_ = true; }
  bool is_es() const { return is_es_; }

  /// `line` is what follows "#define" or "#undef".
  void define(Tokens line);
  void undefine(Tokens line);
  bool is_defined(const Token& name, const PredefinedMacros& predefined);

  /// This quick test is true for every macro, and false for nearly every other token.
  bool may_expand(const Token& token) const {
    return token.is_identifier() && (hashes_[token.hash % hashes_.size()] || is_reserved(token));
  }

  /// Expands the next token of `source` into `output`, taking any arguments from `source` too.
  void expand(TokenSource& source, const PredefinedMacros& predefined, std::vector<Token>& output);
  /// Expands the expression of an #if, with each `defined` replaced by its value.
  std::vector<Token> expand_condition(Tokens line, const PredefinedMacros& predefined);

  /// Counts a token against the limits.
  void spend(std::size_t bytes);
  /// Keeps text for tokens to point into, for as long as any copy of this object lives.
  std::string_view keep(std::string text);

 private:
  struct Macro {
    bool takes_arguments = false;
    bool has_paste = false;
    std::vector<Token> parameters{};
    Tokens body{};
    bool is_expanding = false;
  };
  struct SameName {
    std::size_t operator()(const Token& token) const { return token.hash; }
    bool operator()(const Token& a, const Token& b) const { return a.text() == b.text(); }
  };
  class Stream;
  using Arguments = std::vector<std::vector<Token>>;

  static bool is_reserved(const Token& name) {
    return name.text().starts_with("GL_") || name.text().starts_with("__");
  }

  const Token& checked_name(Tokens line, const char* directive) const;
  void check_paste(const Token& name, const Macro& macro) const;
  Macro* find(const Token& name);
  void expand_next(Stream& stream, std::vector<Token>& output);
  bool start_expansion(Token& name, Stream& stream);
  std::vector<Token> expand_argument(Tokens argument, const PredefinedMacros& predefined);
  Arguments take_arguments(const Token& name, const Macro& macro, Stream& stream);
  std::vector<Token> substitute(const Macro& macro, const Arguments& arguments,
                                const PredefinedMacros& predefined);
  Token paste_all(Token left, Stream& stream);
  Token paste(const Token& left, const Token& right);
  Token take_defined(const Token& keyword, Stream& stream);

  std::unordered_map<Token, Macro, SameName, SameName> table_;
  std::bitset<1 << 15> hashes_;
  /// The value of each `__LINE__` in an argument, by the address of its text.
  std::unordered_map<const char*, int> argument_lines_;
  std::shared_ptr<std::deque<std::string>> texts_ = std::make_shared<std::deque<std::string>>();
  bool is_es_ = false;
  std::size_t argument_depth_ = 0;
  std::size_t tokens_spent_ = 0;
  std::size_t bytes_spent_ = 0;
};

}  // namespace halation::glsl
