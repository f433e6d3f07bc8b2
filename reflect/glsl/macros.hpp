// Macro definition and expansion, by C's rules.
#pragma once

#include <bitset>
#include <deque>
#include <unordered_map>

#include "reflect/glsl/nesting.hpp"

namespace halation::glsl {

/// Thrown inside the preprocessor alone, whose recursion would otherwise be mostly error checks.
struct Stop {
  std::optional<Diagnostic> reason{};  ///< Nothing for malformed code, which glslang will explain.
};

class Macros {
 public:
  /// `line` is what follows "#define".
  void define(Tokens line);
  void undefine(const Token& name) { table_.erase(name); }
  bool is_defined(const Token& name) const { return may_expand(name) && table_.contains(name); }

  /// A quick test that is false for nearly every token that is no macro.
  bool may_expand(const Token& token) const {
    return token.is_identifier() && hashes_[token.hash % hashes_.size()];
  }

  /// Expands the first token of `input` into `output`, taking any arguments from `input` too.
  void expand_first(Tokens& input, std::vector<Token>& output);
  std::vector<Token> expand_all(Tokens input);

  /// Counts a token of output against the limits.
  void spend(std::size_t bytes);

 private:
  struct Macro {
    bool takes_arguments = false;
    std::vector<std::string_view> parameters{};
    Tokens body{};
    bool is_expanding = false;
  };
  struct Expansion {
    Macro* macro = nullptr;
    std::vector<Token> tokens{};
    std::size_t position = 0;
  };
  // The expansions under way, innermost last, in front of the rest of the input.
  struct Stream {
    Tokens& input;
    std::vector<Expansion> expansions{};

    bool has_expanded_tokens();
    const Token* peek();
    Token take();
  };
  struct SameName {
    std::size_t operator()(const Token& token) const { return token.hash; }
    bool operator()(const Token& a, const Token& b) const { return a.text() == b.text(); }
  };
  using Arguments = std::vector<std::vector<Token>>;

  Arguments take_arguments(const Macro& macro, Stream& stream);
  std::vector<Token> substitute(const Macro& macro, const Arguments& arguments);
  Token paste(const Token& left, const Token& right);

  std::unordered_map<Token, Macro, SameName, SameName> table_;
  std::bitset<1 << 15> hashes_;
  // Shared, so that tokens stay valid in a copy.
  std::shared_ptr<std::deque<std::string>> pasted_ = std::make_shared<std::deque<std::string>>();
  std::size_t argument_depth_ = 0;
  std::size_t tokens_spent_ = 0;
  std::size_t bytes_spent_ = 0;
};

}  // namespace halation::glsl
