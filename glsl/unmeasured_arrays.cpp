#include "glsl/unmeasured_arrays.hpp"

#include "core/errors.hpp"
#include "core/limits.hpp"

namespace halation::glsl {
namespace {

// Records what has been seen of the current expression, inside one pair of brackets.
struct Expression {
  bool is_comparison = false;
  const Token* array = nullptr;
};

TokenError whole_use_error(const Token& name) {
  return {name, error(Code::Limit,
                      "'{}' is used as a whole, and its length cannot be checked against the limit "
                      "of {} parts; write the length with integer arithmetic",
                      name.text(), limits::kValueParts)};
}

}  // namespace

std::optional<TokenError> check_unmeasured_uses(Tokens tokens, const UnmeasuredNames& names) {
  if (names.empty()) return std::nullopt;
  std::vector<Expression> open(1);
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token.opens()) open.emplace_back();
    if (token.closes() && open.size() > 1) {
      const Token* inner = open.back().array;
      open.pop_back();
      if (inner != nullptr && token.is(')')) open.back().array = inner;
    }
    Expression& expression = open.back();
    if (token.is(';') || token.is('}')) expression = {};
    expression.is_comparison |= token.is("==") || token.is("!=");
    const auto found = token.is_identifier() ? names.find(token.text()) : names.end();
    if (found != names.end() && found->second.declaration != &token) {
      if (found->second.is_uniform) return whole_use_error(token);
      if (found->second.is_nested || !(tokens[i + 1].is('[') || tokens[i + 1].is('.')))
        expression.array = &token;
    }
    if (expression.is_comparison && expression.array != nullptr)
      return whole_use_error(*expression.array);
  }
  return std::nullopt;
}

}  // namespace halation::glsl
