#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "loader/pack/migration/migration.hpp"

namespace halation::loader::migration {
namespace {

// These are the bits of a slot's value, which the GLSL below tests by number.
constexpr unsigned kHasBorder = 1;
constexpr unsigned kIsLinear = 2;
constexpr unsigned kPicksLevel = 4;
constexpr unsigned kBlendsLevels = 8;
constexpr unsigned kHasNoAlpha = 16;

int bits_of(const targets::SamplerState& sampler) {
  using enum targets::SamplerState::Levels;
  return static_cast<int>(kHasBorder | (sampler.is_linear ? kIsLinear : 0) |
                          (sampler.levels == Nearest ? kPicksLevel : 0) |
                          (sampler.levels == Blended ? kBlendsLevels : 0) |
                          (sampler.has_alpha ? 0 : kHasNoAlpha));
}

// Returns where the wrappers go: after the directives, and after ES's default precisions.
std::size_t end_of_preamble(std::string_view code) {
  constexpr std::string_view kLastPrecision = "precision highp int;";
  if (const std::size_t at = code.find(kLastPrecision); at != std::string_view::npos)
    return at + kLastPrecision.size();
  std::size_t end = 0;
  while (end < code.size() && (code[end] == '#' || code[end] == '\n'))
    end = std::min(code.find('\n', end), code.size() - 1) + 1;
  return end;
}

// An offset is written like "ivec2(-1, 2)". The bound keeps a damaged pack's text from multiplying.
constexpr std::size_t kLongestOffset = 64;

// A linear sample that overlaps the border is the edge's, times the share of it that lies inside.
// Between two levels the shares are blended, which is close to blending the faded samples.
constexpr std::string_view kFunctions = R"(
float hal_share_at(int border, vec2 size, vec2 uv, vec2 offset) {
  vec2 at = uv * size + offset;
  vec2 share = (border & 2) != 0 ? clamp(min(at, size - at) + 0.5, 0.0, 1.0)
                                 : step(0.0, at) * (1.0 - step(size, at));
  return share.x * share.y;
}
float hal_share(int border, ivec2 texels, vec2 uv, ivec2 offset, float lod) {
  if (border == 0) return 1.0;
  vec2 size = vec2(texels);
  if ((border & 12) == 0) return hal_share_at(border, size, uv, vec2(offset));
  lod = clamp(lod, 0.0, floor(log2(max(size.x, size.y) + 0.5)));
  if ((border & 4) != 0) lod = ceil(lod - 0.5);
  int level = int(lod);
  return mix(hal_share_at(border, vec2(max(texels >> level, 1)), uv, vec2(offset)),
             hal_share_at(border, vec2(max(texels >> (level + 1), 1)), uv, vec2(offset)),
             fract(lod));
}
float hal_lod(ivec2 texels, vec2 dx, vec2 dy) {
  return log2(max(max(length(dx * vec2(texels)), length(dy * vec2(texels))), 1e-9));
}
)";

// The share is compared with 0, since an infinite texel times 0 would not be 0.
constexpr std::string_view kWrapper = R"(
{kind}vec4 {name}(highp {kind}sampler2D image, int border, {point} point{parameters}) {{
  vec2 uv = {uv};
  ivec2 texels = textureSize(image, 0);
  float share = hal_share(border, texels, uv,{offset}, (border & 12) != 0 ? {lod} : 0.0);
  {kind}vec4 color = {builtin}(image, point{arguments});
  color = share > 0.0 ? color{fade} : {kind}vec4(0);
  return (border & 16) != 0 ? {kind}vec4(color.rgb, 1) : color;
}}
)";

/// One of GLSL's functions that sample, whose name is texture[Proj][Lod|Grad][Offset].
struct Builtin {
  std::string_view name;
  bool projects = false;
  bool has_lod = false;
  bool has_gradients = false;
  bool has_offset = false;

  static std::optional<Builtin> named(std::string_view name) {
    std::string_view rest = name;
    if (!consume(rest, "texture")) return std::nullopt;
    const Builtin builtin{name, consume(rest, "Proj"), consume(rest, "Lod"), consume(rest, "Grad"),
                          consume(rest, "Offset")};
    return rest.empty() ? std::optional(builtin) : std::nullopt;
  }

  /// Counts the arguments before the offset and the bias.
  std::size_t leading_arguments() const { return has_gradients ? 4 : has_lod ? 3 : 2; }
};

using Calls = std::map<const char*, std::vector<std::string_view>>;

/// Returns the arguments of each call, by the address of its opening parenthesis.
Calls find_calls(std::string_view code) {
  Calls calls;
  std::vector<std::pair<const char*, std::size_t>> open;  // Each has its next argument's start.
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at] == '(') open.emplace_back(&code[at], at + 1);
    if (open.empty() || (code[at] != ',' && code[at] != ')')) continue;
    auto& [call, start] = open.back();
    calls[call].push_back(code.substr(start, at - start));
    start = at + 1;
    if (code[at] == ')') open.pop_back();
  }
  return calls;
}

// A sampler can only be declared, or be an argument. So its border goes with it as one more
// argument, and the functions that sample are replaced by wrappers which take that.
class BorderWriter {
 public:
  BorderWriter(const CompiledAst<AnyTarget>& fragment, const targets::Borders& borders)
      : rest_(fragment.code), calls_(find_calls(fragment.code)) {
    for (const TextureBinding& texture : fragment.bindings.textures) {
      if (borders.contains(texture.slot))
        borders_[texture.code_name] = bits_of(borders.at(texture.slot));
    }
  }

  std::string run() && {
    while (!rest_.empty()) {
      const std::string_view word = word_at(rest_);
      if (word.empty()) {
        copy_punctuation();
      } else {
        rest_.remove_prefix(word.size());
        copy_word(word);
      }
    }
    return code_.insert(end_of_preamble(code_), std::string(kFunctions) + wrappers_);
  }

 private:
  struct KnownSampler {
    std::string_view kind;  // It is "", "i" or "u", as in `usampler2D` and `uvec4`.
    std::string border;     // It is a number, or the name of a parameter.
  };

  void copy_punctuation() {
    // Only the end of a function or a struct has a brace at the start of a line.
    if (rest_.starts_with("\n}")) parameters_.clear();
    if (!offsets_.empty() && rest_.data() == offsets_.back().data()) {
      rest_.remove_prefix(offsets_.back().size());
      offsets_.pop_back();
      return;
    }
    code_ += rest_.front();
    rest_.remove_prefix(1);
  }

  void copy_word(std::string_view word) {
    if (word == "sampler2D" || word == "isampler2D" || word == "usampler2D")
      return copy_declaration(word);
    // A name with an underscore is the shader's own, since `protect_names` appends one.
    if (rest_.starts_with('(') && word.find('_') == std::string_view::npos &&
        find(word_at(rest_.substr(1))) != nullptr &&
        (word.starts_with("texture") || word.starts_with("texel")))
      return copy_builtin(word);
    const bool is_argument = (code_.ends_with('(') || code_.ends_with(", ")) &&
                             (rest_.starts_with(',') || rest_.starts_with(')'));
    code_ += word;
    if (const KnownSampler* sampler = is_argument ? find(word) : nullptr)
      code_ += ", " + sampler->border;
  }

  void copy_declaration(std::string_view type) {
    const std::string_view kind = type.substr(0, type.find("sampler"));
    consume(rest_, " ");
    const std::string_view name = word_at(rest_);
    rest_.remove_prefix(name.size());
    code_ += fmt::format("{} {}", type, name);
    if (rest_.starts_with(';')) {
      globals_[name] = {kind, std::to_string(borders_[name])};
    } else {
      parameters_[name] = {kind, fmt::format("hal_border{}", parameters_.size())};
      code_ += ", int " + parameters_[name].border;
    }
  }

  void copy_builtin(std::string_view function) {
    const std::vector<std::string_view>& arguments = calls_[rest_.data()];
    const std::string_view name = word_at(rest_.substr(1));
    const KnownSampler& sampler = *find(name);
    rest_.remove_prefix(1 + name.size());
    const auto builtin = Builtin::named(function);
    const std::size_t fewest =
        builtin ? builtin->leading_arguments() + (builtin->has_offset ? 1 : 0) : 0;
    if (!builtin || sampler.border == "0" || arguments.size() < fewest ||
        (builtin->has_offset && arguments[fewest - 1].size() > kLongestOffset)) {
      code_ += fmt::format("{}({}", function, name);
      return;
    }
    // An offset must be a constant, so it moves from the call into the wrapper.
    const std::string_view offset = builtin->has_offset ? arguments[fewest - 1] : " ivec2(0)";
    if (builtin->has_offset) offsets_.emplace_back(offset.data() - 1, offset.size() + 1);
    code_ += fmt::format("{}({}, {}",
                         wrapper_for(*builtin, sampler.kind, offset, arguments.size() > fewest),
                         name, sampler.border);
  }

  std::string wrapper_for(const Builtin& builtin, std::string_view kind, std::string_view offset,
                          bool has_bias) {
    const auto [entry, is_new] =
        wrapper_names_.try_emplace(fmt::format("{} {} {} {}", builtin.name, kind, offset, has_bias),
                                   fmt::format("hal_sample{}", wrapper_names_.size()));
    if (!is_new) return entry->second;
    std::string parameters;
    std::string arguments;
    std::string lod = "hal_lod(texels, dFdx(uv), dFdy(uv))";
    if (builtin.has_lod) {
      parameters = ", float lod";
      arguments = ", lod";
      lod = "lod";
    } else if (builtin.has_gradients) {
      parameters = ", vec2 dx, vec2 dy";
      arguments = ", dx, dy";
      lod = "hal_lod(texels, dx, dy)";
    }
    if (builtin.has_offset) arguments += fmt::format(",{}", offset);
    if (has_bias) {
      parameters += ", float bias";
      arguments += ", bias";
      lod += " + bias";
    }
    const auto add = [&](std::string_view point, std::string_view uv) {
      wrappers_ += fmt::format(kWrapper, fmt::arg("kind", kind), fmt::arg("name", entry->second),
                               fmt::arg("point", point), fmt::arg("parameters", parameters),
                               fmt::arg("uv", uv), fmt::arg("offset", offset), fmt::arg("lod", lod),
                               fmt::arg("builtin", builtin.name), fmt::arg("arguments", arguments),
                               fmt::arg("fade", kind.empty() ? " * share" : ""));
    };
    if (builtin.projects) {
      add("vec3", "point.xy / point.z");
      add("vec4", "point.xy / point.w");
    } else {
      add("vec2", "point");
    }
    return entry->second;
  }

  const KnownSampler* find(std::string_view name) const {
    for (const auto* scope : {&parameters_, &globals_}) {
      if (const auto found = scope->find(name); found != scope->end()) return &found->second;
    }
    return nullptr;
  }

  std::string_view rest_;
  Calls calls_;
  std::string code_;
  std::string wrappers_;
  std::map<std::string_view, int> borders_;
  std::map<std::string_view, KnownSampler> globals_;
  std::map<std::string_view, KnownSampler> parameters_;
  std::map<std::string, std::string> wrapper_names_;
  std::vector<std::string_view> offsets_;  // The text ahead that is to be left out, nearest last.
};

}  // namespace

std::string glsl_with_borders(const CompiledAst<AnyTarget>& fragment,
                              const targets::Borders& borders) {
  return BorderWriter(fragment, borders).run();
}

}  // namespace halation::loader::migration
