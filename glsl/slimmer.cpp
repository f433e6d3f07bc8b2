#include "glsl/slimmer.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "core/alignment.hpp"
#include "glsl/std140.hpp"

namespace halation::glsl {
namespace {

// Names are told apart by a short hash. A collision only keeps more code than is needed.
constexpr std::uint32_t kNameCount = 1 << 18;
std::uint32_t name_of(const Token& token) { return token.hash % kNameCount; }

// Calling these constructors and functions writes no argument, adds no branch and needs no
// capability.
constexpr std::string_view kPlainTypes[] = {
    "bool",   "bvec2",  "bvec3",  "bvec4",  "float",  "int",    "ivec2",
    "ivec3",  "ivec4",  "mat2",   "mat2x2", "mat2x3", "mat2x4", "mat3",
    "mat3x2", "mat3x3", "mat3x4", "mat4",   "mat4x2", "mat4x3", "mat4x4",
    "uint",   "uvec2",  "uvec3",  "uvec4",  "vec2",   "vec3",   "vec4"};
constexpr std::string_view kPlainFunctions[] = {
    "abs",         "acos",     "asin",      "atan",  "ceil", "clamp", "cos",        "cross",
    "degrees",     "distance", "dot",       "exp",   "exp2", "floor", "fract",      "inverse",
    "inversesqrt", "length",   "log",       "log2",  "max",  "min",   "mix",        "mod",
    "normalize",   "pow",      "radians",   "round", "sign", "sin",   "smoothstep", "sqrt",
    "step",        "tan",      "transpose", "trunc"};

constexpr std::string_view kPureOperators[] = {"!=", "<<", "<=", "==", ">=", ">>", "^^"};
constexpr std::string_view kBlockQualifiers[] = {"binding", "layout", "set", "std140", "uniform"};

bool is_among(std::span<const std::string_view> words, const Token& token) {
  return std::ranges::find(words, token.text()) != words.end();
}

bool writes_or_branches(const Token& token) {
  if (token.kind != Token::Kind::Punctuation) return false;
  if (token.length == 1) return token.is('=') || token.is('?');
  return !is_among(kPureOperators, token);
}

struct BlockMember {
  Token type;
  Token name;
  std::size_t offset;
};

// One declaration or definition at file scope.
struct Item {
  enum class Kind { Fixed, Function, Variables, UniformBlock };

  Tokens tokens;
  Kind kind = Kind::Fixed;
  bool is_live = false;
  std::vector<BlockMember> members{};
};

// Returns the members between a block's braces, or none unless all are of plain std140 types.
std::vector<BlockMember> plain_members(Tokens body) {
  std::vector<BlockMember> members;
  std::size_t offset = 0;
  for (std::size_t i = 0; i < body.size();) {
    const Token& type = body[i++];
    const auto layout = std140_layout(type.text());
    do {
      if (!layout || i + 1 >= body.size() || !body[i].is_identifier()) return {};
      offset = round_up(offset, layout->alignment);
      members.push_back({type, body[i], offset});
      offset += layout->size;
      i += 2;
    } while (body[i - 1].is(','));
    if (!body[i - 1].is(';')) return {};
  }
  return members;
}

Tokens::iterator find(Tokens tokens, char punctuation) {
  return std::ranges::find_if(tokens, [&](const Token& token) { return token.is(punctuation); });
}

// Finds a function's name, which stands before the last pair of brackets ahead of the body: a
// return type or a layout may have brackets too. Returns null if the item has other braces, and so
// defines more than the function.
const Token* function_name(Tokens definition) {
  auto at = find(definition, '{');
  int depth = 0;
  const auto body_end = std::find_if(at, definition.end(), [&](const Token& token) {
    depth += (token.opens() ? 1 : 0) - (token.closes() ? 1 : 0);
    return depth == 0;
  });
  if (definition.end() - body_end != 1) return nullptr;
  do {
    if (at == definition.begin()) return nullptr;
    --at;
    depth += (at->closes() ? 1 : 0) - (at->opens() ? 1 : 0);
  } while (depth > 0);
  return at != definition.begin() && at[-1].is_identifier() ? &at[-1] : nullptr;
}

class Slimmer {
 public:
  std::optional<std::string> slim(Tokens tokens) {
    if (!split_items(tokens)) return std::nullopt;
    for (std::size_t i = 0; i < items_.size(); ++i) classify(items_[i], i);
    std::ranges::sort(definitions_);
    for (Item& item : items_) {
      if (item.kind == Item::Kind::Fixed || item.kind == Item::Kind::UniformBlock) keep(item);
    }
    while (!unvisited_.empty()) {
      const Item& item = *unvisited_.back();
      unvisited_.pop_back();
      visit(item);
    }
    for (const Item& item : items_) {
      if (item.is_live) print(item);
    }
    return std::move(text_);
  }

 private:
  bool split_items(Tokens tokens) {
    std::size_t start = 0;
    int depth = 0;
    bool in_function = false;
    bool has_directive = false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      if (token.kind != Token::Kind::Punctuation && token.kind != Token::Kind::Directive) continue;
      has_directive |= token.kind == Token::Kind::Directive;
      if (depth == 0 && token.is('{')) in_function = i > start && tokens[i - 1].is(')');
      depth += (token.opens() ? 1 : 0) - (token.closes() ? 1 : 0);
      if (depth < 0) return false;
      const bool ends =
          token.is(';') || (in_function && token.is('}')) || (has_directive && i == start);
      if (depth > 0 || !ends) continue;
      // A directive takes effect wherever it stands, so the item that contains it must be kept.
      items_.push_back({tokens.subspan(start, i + 1 - start),
                        has_directive ? Item::Kind::Fixed : Item::Kind::Variables});
      if (in_function) note_function(items_.back());
      start = i + 1;
      in_function = has_directive = false;
    }
    return start == tokens.size();
  }

  void note_function(Item& item) {
    const Token* name = item.kind == Item::Kind::Fixed ? nullptr : function_name(item.tokens);
    if (name != nullptr) functions_.insert(name->text());
    item.kind = name == nullptr || name->is("main") ? Item::Kind::Fixed : Item::Kind::Function;
  }

  void classify(Item& item, std::size_t index) {
    if (item.kind == Item::Kind::Function) {
      definitions_.emplace_back(name_of(*function_name(item.tokens)), index);
    } else if (item.kind == Item::Kind::Variables &&
               !declares_plain_variables(item.tokens, index)) {
      item.members = uniform_block_members(item.tokens);
      item.kind = item.members.empty() ? Item::Kind::Fixed : Item::Kind::UniformBlock;
    }
  }

  // This is also true of a prototype that returns a plain type, which is then kept or dropped with
  // its function.
  bool declares_plain_variables(Tokens tokens, std::size_t index) {
    std::size_t i = 0;
    while (tokens[i].is("const") || tokens[i].is("highp")) ++i;
    if (!is_among(kPlainTypes, tokens[i++])) return false;
    bool expects_name = true;
    bool in_initializer = false;
    for (int depth = 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      depth += (token.opens() ? 1 : 0) - (token.closes() ? 1 : 0);
      if (depth == 0 && token.is(',')) {
        expects_name = true;
        in_initializer = false;
      } else if (depth == 0 && expects_name && token.is_identifier()) {
        definitions_.emplace_back(name_of(token), index);
        expects_name = false;
      } else if (depth == 0 && !in_initializer && token.is('=')) {
        in_initializer = true;
      } else if (in_initializer &&
                 (writes_or_branches(token) || (token.is('(') && !is_plain_call(tokens[i - 1])))) {
        return false;
      }
    }
    return true;
  }

  bool is_plain_call(const Token& callee) const {
    if (!callee.is_identifier() || is_among(kPlainTypes, callee)) return true;
    return is_among(kPlainFunctions, callee) && !functions_.contains(callee.text());
  }

  static std::vector<BlockMember> uniform_block_members(Tokens tokens) {
    const auto open = find(tokens, '{');
    if (open == tokens.end() || open - tokens.begin() < 2 || !open[-2].is("uniform")) return {};
    for (const Token& token : Tokens(tokens.begin(), open - 1)) {
      if (token.is_identifier() && !is_among(kBlockQualifiers, token)) return {};
    }
    const auto close = find(tokens, '}');
    if (close == tokens.end() || tokens.end() - close > 3) return {};
    return plain_members({open + 1, close});
  }

  void keep(Item& item) {
    if (!std::exchange(item.is_live, true)) unvisited_.push_back(&item);
  }

  void visit(const Item& item) {
    if (item.kind == Item::Kind::UniformBlock) return;
    bool follows_dot = false;
    for (const Token& token : item.tokens) {
      if (token.is_identifier()) {
        const std::uint32_t name = name_of(token);
        if (!follows_dot && !names_[name]) keep_definitions_of(name);
        (follows_dot ? fields_ : names_)[name] = true;
      }
      follows_dot = token.is('.');
    }
  }

  void keep_definitions_of(std::uint32_t name) {
    for (const auto& definition :
         std::ranges::equal_range(definitions_, name, {}, &Definition::first)) {
      keep(items_[definition.second]);
    }
  }

  void print(const Item& item) {
    if (item.kind != Item::Kind::UniformBlock) return print(item.tokens);
    const auto close = find(item.tokens, '}');
    const bool has_instance = close[1].is_identifier();
    print({item.tokens.begin(), find(item.tokens, '{') + 1});
    for (const BlockMember& member : item.members) {
      const bool is_mentioned = (has_instance ? fields_ : names_)[name_of(member.name)];
      // A block cannot be empty. Explicit offsets keep the layout that the author declared.
      if (!is_mentioned && &member != item.members.data()) continue;
      text_.append("layout(offset=").append(std::to_string(member.offset)).append(")");
      text_.append(member.type.text()).append(" ").append(member.name.text()).append(";");
    }
    print({close, item.tokens.end()});
  }

  void print(Tokens tokens) {
    for (const Token& token : tokens) append_token(text_, token);
  }

  using Definition = std::pair<std::uint32_t, std::size_t>;

  std::vector<Item> items_;
  std::vector<Definition> definitions_;
  std::unordered_set<std::string_view> functions_;
  std::vector<const Item*> unvisited_;
  std::vector<bool> names_ = std::vector<bool>(kNameCount);
  std::vector<bool> fields_ = std::vector<bool>(kNameCount);
  std::string text_;
};

}  // namespace

std::optional<std::string> slim(Tokens tokens) { return Slimmer().slim(tokens); }

}  // namespace halation::glsl
