#include "reflect/glsl/value_sizes.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "reflect/glsl/integers.hpp"
#include "reflect/spirv/complexity.hpp"

namespace halation::glsl {
namespace {

constexpr std::size_t kLongestLength = 64;  // In tokens.

struct Shape {
  std::uint64_t parts = 1;
  std::size_t depth = 0;  // Of structs.
};

// The tokens up to the first `,` or `;` or unmatched bracket.
Tokens expression_at(Tokens tokens) {
  int depth = 0;
  const auto end = std::ranges::find_if(tokens, [&](const Token& token) {
    depth += (token.opens() ? 1 : 0) - (token.closes() ? 1 : 0);
    return depth < 0 || token.is(';') || (depth == 0 && token.is(','));
  });
  return {tokens.begin(), end};
}

// Scopes are ignored: a name means what it was last declared as.
class SizeChecker {
 public:
  explicit SizeChecker(Tokens tokens) : rest_(tokens) {}

  std::optional<Refusal> check() {
    while (!rest_.empty() && !refusal_) step();
    return refusal_;
  }

 private:
  bool is_next(char punctuation) const { return !rest_.empty() && rest_[0].is(punctuation); }
  bool is_next_name() const { return !rest_.empty() && rest_[0].is_identifier(); }
  const Token& take() { return std::exchange(rest_, rest_.subspan(1))[0]; }

  // Passes one token, or a whole declaration. Returns what that adds to a struct around it.
  Shape step() {
    const Token& first = take();
    if (!first.is_identifier()) return {0};
    if (first.is("struct")) return declarators(struct_body(first), false);
    if (!(is_next_name() || is_next('[')) || first.is("const") || first.is("return") ||
        first.is("else"))
      return {0};
    const auto known = structs_.find(first.text());
    if (known != structs_.end()) return declarators(known->second, false);
    // A qualifier, or else a built-in type.
    if (rest_.size() > 1 && is_next_name() && (rest_[1].is_identifier() || is_type(rest_[0])))
      return {0};
    return declarators({}, first.is("int") || first.is("uint"));
  }

  bool is_type(const Token& token) const {
    return token.is("struct") || structs_.contains(token.text());
  }

  Shape struct_body(const Token& keyword) {
    const std::string_view name = is_next_name() ? take().text() : "";
    Shape shape{0, 1};
    if (!is_next('{') || ++open_structs_ > limits::kBracketDepth) return {};
    while (!rest_.empty() && !is_next('}') && !refusal_) {
      const Shape members = step();
      shape = {shape.parts + members.parts, std::max(shape.depth, members.depth + 1)};
    }
    --open_structs_;
    if (!rest_.empty()) take();
    judge(keyword, shape);
    return structs_[name] = shape;
  }

  Shape declarators(Shape type, bool is_integer) {
    int unsized = 0;
    type.parts = times_lengths(type.parts, unsized);
    Shape total{0, type.depth};
    while (is_next_name() && !refusal_) {
      const Token& name = take();
      int all_unsized = unsized;
      std::uint64_t parts = times_lengths(type.parts, all_unsized);
      if (is_next('=')) {
        take();
        const Tokens initializer = expression_at(rest_);
        rest_ = rest_.subspan(initializer.size());
        if (all_unsized > 0) parts = std::max(parts, parts_in(initializer, all_unsized > 1));
        if (is_integer) integers_[name.text()] = std::to_string(length_of(initializer));
      }
      judge(name, {parts});
      if (parts > 1 || values_.contains(name.text())) values_[name.text()] = parts;
      total.parts += parts;
      // In a list of parameters, a type follows the comma.
      if (!is_next(',') || rest_.size() < 3 || rest_[2].is_identifier()) break;
      take();
    }
    return total;
  }

  std::uint64_t times_lengths(std::uint64_t parts, int& unsized) {
    while (is_next('[')) {
      take();
      const Tokens length = expression_at(rest_);
      rest_ = rest_.subspan(std::min(length.size() + 1, rest_.size()));
      unsized += length.empty() ? 1 : 0;
      const auto factor = static_cast<std::uint64_t>(std::max<std::int64_t>(length_of(length), 1));
      parts = std::min<std::uint64_t>(parts, limits::kValueParts + 1) * factor;
    }
    return std::min<std::uint64_t>(parts, limits::kValueParts + 1);
  }

  std::int64_t length_of(Tokens expression) const {
    if (expression.size() > kLongestLength) return 0;
    std::vector<Token> tokens(expression.begin(), expression.end());
    for (Token& token : tokens) {
      if (!token.is_identifier()) continue;
      const auto known = integers_.find(token.text());
      if (known == integers_.end()) return 0;
      token = number_token(known->second);
    }
    return evaluate_integer(tokens).value_or(0);
  }

  // About how many parts an initialiser lists. Only in an array of arrays can an element of
  // another bring more than one.
  std::uint64_t parts_in(Tokens initializer, bool is_nested) const {
    // Commas within vectors count too, so these alone must not pass the limit.
    std::uint64_t parts = std::min<std::uint64_t>(
        1 + std::ranges::count(initializer, ",", &Token::text), limits::kValueParts / 16);
    for (std::size_t i = 0; i < initializer.size(); ++i) {
      const auto known = values_.find(initializer[i].text());
      const bool is_whole = i + 1 == initializer.size() ||
                            !(initializer[i + 1].is('[') || initializer[i + 1].is('.'));
      if (known != values_.end() && (is_whole || is_nested)) parts += known->second;
    }
    return parts;
  }

  void judge(const Token& token, Shape shape) {
    if (refusal_) return;
    if (shape.parts > limits::kValueParts) refusal_ = {token, spirv::too_many_parts()};
    if (shape.depth > limits::kBracketDepth) {
      refusal_ = {
          token, error("limit", "structs nest deeper than the limit of {}", limits::kBracketDepth)};
    }
  }

  Tokens rest_;
  std::unordered_map<std::string_view, Shape> structs_;
  std::unordered_map<std::string_view, std::uint64_t> values_;  // The parts of each aggregate.
  std::unordered_map<std::string_view, std::string> integers_;
  std::size_t open_structs_ = 0;
  std::optional<Refusal> refusal_;
};

}  // namespace

std::optional<Refusal> check_value_sizes(Tokens tokens) { return SizeChecker(tokens).check(); }

}  // namespace halation::glsl
