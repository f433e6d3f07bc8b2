#include "glsl/value_sizes.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "glsl/integers.hpp"
#include "glsl/unmeasured_arrays.hpp"
#include "spirv/complexity.hpp"

namespace halation::glsl {
namespace {

constexpr std::size_t kMostLengthTokens = 64;  // In tokens.
constexpr std::size_t kNested = 2;             // Stands for any number of levels above 1.

struct Shape {
  std::uint64_t parts = 1;
  std::size_t depth = 0;  // How deeply structs nest in it.
  // This is how many levels of indexing or member access it may take to get past every array whose
  // length is unknown.
  std::size_t unmeasured_levels = 0;
};

// Holds what is known about a name for the purpose of computing sizes.
struct Symbol {
  Shape shape{};
  bool is_type = false;
  std::string integer{};  // Its digits, if it is an integer constant.
};

// Returns the tokens up to the first `;`, top-level `,` or unmatched closing bracket.
Tokens expression_at(Tokens tokens) {
  int depth = 0;
  const auto end = std::ranges::find_if(tokens, [&](const Token& token) {
    depth += (token.opens() ? 1 : 0) - (token.closes() ? 1 : 0);
    return depth < 0 || token.is(';') || (depth == 0 && token.is(','));
  });
  return {tokens.begin(), end};
}

class SizeChecker {
 public:
  explicit SizeChecker(Tokens tokens) : rest_(tokens) {}

  std::optional<TokenError> check() {
    const Tokens all = rest_;
    while (!rest_.empty() && !error_) step();
    return error_ ? error_ : check_unmeasured_uses(all, unmeasured_);
  }

 private:
  bool is_next(char punctuation) const { return !rest_.empty() && rest_[0].is(punctuation); }
  bool is_next_name() const { return !rest_.empty() && rest_[0].is_identifier(); }
  const Token& take() { return std::exchange(rest_, rest_.subspan(1))[0]; }

  const Symbol& symbol_of(const Token& name) const {
    static const Symbol kPlain;
    const auto found = symbols_.find(name.text());
    return found == symbols_.end() ? kPlain : found->second;
  }

  void declare(std::string_view name, Symbol symbol) {
    const bool is_plain = symbol.shape.parts == 1 && !symbol.is_type && symbol.integer.empty();
    if (is_plain && !symbols_.contains(name)) return;
    shadowed_.emplace_back(name, std::exchange(symbols_[name], std::move(symbol)));
  }

  void follow_scopes(const Token& token) {
    if (token.is(';') || token.is('{')) is_constant_ = false;
    if (token.is('{')) scopes_.push_back(shadowed_.size());
    if (token.is("uniform") || token.is("buffer")) is_uniform_ = true;
    if (token.is('}') || (token.is(';') && scopes_.empty())) is_uniform_ = false;
    if (!token.is('}') || scopes_.empty()) return;
    for (; shadowed_.size() > scopes_.back(); shadowed_.pop_back())
      symbols_[shadowed_.back().first] = shadowed_.back().second;
    scopes_.pop_back();
  }

  // Consumes one token, or a whole declaration. Returns what that adds to an enclosing struct.
  Shape step() {
    const Token& first = take();
    follow_scopes(first);
    if (!first.is_identifier()) return {0};
    if (first.is("struct")) return declarators(struct_body(first), false);
    is_constant_ |= first.is("const");
    if (!(is_next_name() || is_next('[')) || first.is("const") || first.is("return") ||
        first.is("else"))
      return {0};
    if (const Symbol& known = symbol_of(first); known.is_type)
      return declarators(known.shape, false);
    const bool is_qualifier = rest_.size() > 1 && is_next_name() &&
                              (rest_[1].is_identifier() || symbol_of(rest_[0]).is_type);
    if (is_qualifier) return {0};
    return declarators({}, is_constant_ && (first.is("int") || first.is("uint")));
  }

  Shape struct_body(const Token& keyword) {
    const std::string_view name = is_next_name() ? take().text() : "";
    Shape shape{0, 1};
    if (!is_next('{') || ++open_structs_ > limits::kBracketDepth) return {};
    while (!rest_.empty() && !is_next('}') && !error_) {
      const Shape members = step();
      shape.parts += members.parts;
      shape.depth = std::max(shape.depth, members.depth + 1);
      if (members.unmeasured_levels > 0) shape.unmeasured_levels = kNested;
    }
    --open_structs_;
    if (!rest_.empty()) follow_scopes(take());
    check_shape(keyword, shape);
    declare(name, {shape, true});
    return shape;
  }

  Shape declarators(Shape type, bool is_integer) {
    int unsized = 0;
    type = times_lengths(type, unsized);
    Shape total{0, type.depth};
    while (is_next_name() && !error_) {
      const Token& name = take();
      int all_unsized = unsized;
      Shape shape = times_lengths(type, all_unsized);
      std::string integer;
      if (is_next('=')) {
        take();
        const Tokens initializer = expression_at(rest_);
        rest_ = rest_.subspan(initializer.size());
        if (all_unsized > 0)
          shape.parts = std::max(shape.parts, parts_in(initializer, all_unsized > 1));
        if (all_unsized > 0 && holds_unmeasured(initializer)) shape.unmeasured_levels = kNested;
        if (const std::int64_t value = is_integer ? length_of(initializer) : 0; value != 0)
          integer = std::to_string(value);
      }
      check_shape(name, {shape.parts});
      declare(name.text(), {{shape.parts}, false, std::move(integer)});
      if (shape.unmeasured_levels > 0) {
        Unmeasured& known = unmeasured_.try_emplace(name.text(), Unmeasured{&name}).first->second;
        known.is_nested |= shape.unmeasured_levels > 1;
        known.is_uniform |= is_uniform_;
      }
      total.parts += shape.parts;
      total.unmeasured_levels |= shape.unmeasured_levels;
      // In a list of parameters, a type follows the comma.
      if (!is_next(',') || rest_.size() < 3 || rest_[2].is_identifier()) break;
      take();
    }
    return total;
  }

  bool holds_unmeasured(Tokens expression) const {
    return std::ranges::any_of(
        expression, [&](const Token& token) { return unmeasured_.contains(token.text()); });
  }

  Shape times_lengths(Shape shape, int& unsized) {
    const bool had_unmeasured = shape.unmeasured_levels > 0;
    for (std::size_t level = 1; is_next('['); ++level) {
      take();
      const Tokens length = expression_at(rest_);
      rest_ = rest_.subspan(std::min(length.size() + 1, rest_.size()));
      const std::int64_t known = length_of(length);
      unsized += known == 0 ? 1 : 0;
      if (known == 0 && !length.empty()) shape.unmeasured_levels = level;
      if (had_unmeasured) shape.unmeasured_levels = kNested;
      const auto factor = static_cast<std::uint64_t>(std::max<std::int64_t>(known, 1));
      shape.parts = std::min<std::uint64_t>(shape.parts, limits::kValueParts + 1) * factor;
    }
    shape.parts = std::min<std::uint64_t>(shape.parts, limits::kValueParts + 1);
    return shape;
  }

  // Returns 0 unless the expression is integer arithmetic on known constants.
  std::int64_t length_of(Tokens expression) const {
    if (expression.size() > kMostLengthTokens) return 0;
    std::vector<Token> tokens(expression.begin(), expression.end());
    for (Token& token : tokens) {
      if (!token.is_identifier()) continue;
      const std::string& digits = symbol_of(token).integer;
      if (digits.empty()) return 0;
      token = number_token(digits);
    }
    return evaluate_integer(tokens).value_or(0);
  }

  // Estimates how many parts an initialiser lists. An element of another array counts as more than
  // one part only if `is_nested`, which means an array of arrays.
  std::uint64_t parts_in(Tokens initializer, bool is_nested) const {
    // Commas within vectors are counted too, so cap this count well below the limit.
    std::uint64_t parts = std::min<std::uint64_t>(
        1 + std::ranges::count(initializer, ",", &Token::text), limits::kValueParts / 16);
    for (std::size_t i = 0; i < initializer.size(); ++i) {
      const Symbol& known = symbol_of(initializer[i]);
      const bool is_whole = i + 1 == initializer.size() ||
                            !(initializer[i + 1].is('[') || initializer[i + 1].is('.'));
      if (!known.is_type && (is_whole || is_nested)) parts += known.shape.parts - 1;
    }
    return parts;
  }

  void check_shape(const Token& token, Shape shape) {
    if (error_) return;
    if (shape.parts > limits::kValueParts) error_ = {token, spirv::too_many_parts()};
    if (shape.depth > limits::kBracketDepth) {
      error_ = {token, error(Code::Limit, "structs nest deeper than the limit of {}",
                             limits::kBracketDepth)};
    }
  }

  Tokens rest_;
  std::unordered_map<std::string_view, Symbol> symbols_;
  // These shadowed symbols are restored when their scope ends.
  std::vector<std::pair<std::string_view, Symbol>> shadowed_;
  std::vector<std::size_t> scopes_;  // The size of `shadowed_` when each open scope began.
  bool is_constant_ = false;
  bool is_uniform_ = false;
  UnmeasuredNames unmeasured_;
  std::size_t open_structs_ = 0;
  std::optional<TokenError> error_;
};

}  // namespace

std::optional<TokenError> check_value_sizes(Tokens tokens) { return SizeChecker(tokens).check(); }

}  // namespace halation::glsl
