#include "glsl/integers.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace halation::glsl {
namespace {

// Operands are 32-bit, as in glslang, so no operation overflows this type.
using Value = std::int64_t;

struct Operator {
  std::string_view text;
  int precedence;
  Value (*apply)(Value, Value);
};

constexpr Operator kOperators[] = {
    {"||", 1, [](Value a, Value b) -> Value { return a != 0 || b != 0; }},
    {"&&", 2, [](Value a, Value b) -> Value { return a != 0 && b != 0; }},
    {"|", 3, [](Value a, Value b) { return a | b; }},
    {"^", 4, [](Value a, Value b) { return a ^ b; }},
    {"&", 5, [](Value a, Value b) { return a & b; }},
    {"==", 6, [](Value a, Value b) -> Value { return a == b; }},
    {"!=", 6, [](Value a, Value b) -> Value { return a != b; }},
    {"<", 7, [](Value a, Value b) -> Value { return a < b; }},
    {">", 7, [](Value a, Value b) -> Value { return a > b; }},
    {"<=", 7, [](Value a, Value b) -> Value { return a <= b; }},
    {">=", 7, [](Value a, Value b) -> Value { return a >= b; }},
    {"<<", 8, [](Value a, Value b) { return a << (b & 31); }},
    {">>", 8, [](Value a, Value b) { return a >> (b & 31); }},
    {"+", 9, [](Value a, Value b) { return a + b; }},
    {"-", 9, [](Value a, Value b) { return a - b; }},
    {"*", 10, [](Value a, Value b) { return a * b; }},
    {"/", 10, [](Value a, Value b) { return a == INT32_MIN && b == -1 ? 0 : a / b; }},
    {"%", 10, [](Value a, Value b) { return a % b; }},
};

Value wrapped(Value value) { return static_cast<std::int32_t>(value); }

class Evaluator {
 public:
  Evaluator(Tokens tokens, bool names_are_errors)
      : rest_(tokens), names_are_errors_(names_are_errors) {}

  std::optional<Value> evaluate() {
    const Value value = binary(1);
    if (malformed_ || !rest_.empty()) return std::nullopt;
    return value;
  }

 private:
  bool take(char punctuation) {
    if (rest_.empty() || !rest_.front().is(punctuation)) return false;
    rest_ = rest_.subspan(1);
    return true;
  }

  Value binary(int lowest_precedence) {
    const bool names_were_errors = names_are_errors_;
    Value left = unary();
    while (!rest_.empty() && !malformed_) {
      const auto* op = std::ranges::find(kOperators, rest_.front().text(), &Operator::text);
      if (op == std::end(kOperators) || op->precedence < lowest_precedence) break;
      rest_ = rest_.subspan(1);
      if ((op->text == "||" && left == 1) || (op->text == "&&" && left == 0))
        names_are_errors_ = false;
      const Value right = binary(op->precedence + 1);
      malformed_ |= right == 0 && (op->text == "/" || op->text == "%");
      if (!malformed_) left = wrapped(op->apply(left, right));
    }
    names_are_errors_ = names_were_errors;
    return left;
  }

  Value unary() {
    if (take('+')) return unary();
    if (take('-')) return wrapped(-unary());
    if (take('~')) return ~unary();
    if (take('!')) return unary() == 0 ? 1 : 0;
    if (take('(')) {
      const Value value = binary(1);
      malformed_ |= !take(')');
      return value;
    }
    if (rest_.empty()) {
      malformed_ = true;
      return 0;
    }
    const Token token = rest_.front();
    rest_ = rest_.subspan(1);
    malformed_ |= token.is_identifier() && names_are_errors_;
    if (token.is_identifier()) return 0;
    std::string_view text = token.text();
    const auto value = consume_integer(text);
    malformed_ |= !value || (!text.empty() && text != "u" && text != "U");
    return wrapped(value.value_or(0));
  }

  Tokens rest_;
  bool names_are_errors_;
  bool malformed_ = false;
};

}  // namespace

std::optional<std::int64_t> evaluate_integer(Tokens tokens, bool names_are_errors) {
  return Evaluator(tokens, names_are_errors).evaluate();
}

}  // namespace halation::glsl
