#include "presets/lint.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "presets/vocabulary.hpp"

namespace halation::presets {
namespace {

constexpr std::size_t kMostWarningsPerFile = 200;

class Linter {
 public:
  Linter(const ReferenceTree& tree, const PresetKeys& keys,
         const std::vector<Parameter>& parameters, Diagnostics& warnings)
      : tree_(tree),
        keys_(keys),
        parameters_(parameters),
        warnings_(warnings),
        settings_{"shaders", "textures"} {
    for (const Parameter& parameter : parameters) overridable_.insert(parameter.name);
    for (const Texture& texture : keys.textures) {
      overridable_.insert(texture.name);
      for (const char* option : {"_linear", "_mipmap", "_wrap_mode"})
        settings_.push_back(texture.name + option);
    }
  }

  void lint(const Layer& layer) {
    std::unordered_map<std::string_view, const ConfigLine*> firsts;
    const std::size_t before = warnings_.size();
    for (const ConfigLine* line : layer.entries) {
      if (warnings_.size() - before >= kMostWarningsPerFile) break;
      const auto [first, is_new] = firsts.try_emplace(line->key, line);
      if (!is_new) {
        warn(*line, warning(Code::DuplicateKey,
                            "'{}' is already set to '{}' on line {}, and the first one counts",
                            line->key, first->second->value, first->second->number));
      } else if (!keys_.used.contains(line) && !overridable_.contains(line->key) &&
                 line->key != "parameters") {
        warn(*line, explain_ignored_key(*line, &layer == &tree_.root()));
      }
      if (path::is_absolute(line->value) ||
          line->value.substr(std::min<std::size_t>(1, line->value.size())).starts_with(":\\")) {
        warn(*line, warning(Code::AbsolutePath, "an absolute path works on this machine only"));
      }
    }
  }

  // The planner follows RetroArch, in which these flags are read and then have no effect.
  void check_ignored_flags() {
    const auto check = [&](bool is_ignored, const std::string& key, std::string_view why) {
      if (is_ignored)
        warn(*tree_.root().find(key), warning(Code::IgnoredKey, "'{}' does nothing{}", key, why));
    };
    check(keys_.passes.front().settings.mipmap_input, "mipmap_input0",
          ": the game's picture gets no mipmaps");
    for (std::size_t pass = 0; pass < keys_.passes.size(); ++pass) {
      const PassSettings& settings = keys_.passes[pass].settings;
      if (settings.scaled) continue;
      const std::string index = std::to_string(pass);
      const std::string why = fmt::format(" without 'scale_type{}'", index);
      check(settings.srgb_framebuffer, "srgb_framebuffer" + index, why);
      check(settings.float_framebuffer, "float_framebuffer" + index, why);
      check(settings.rgb10_framebuffer, "rgb10_framebuffer" + index, why);
    }
  }

  void check_counts() {
    const auto check = [&](std::size_t count, std::size_t most, const char* what) {
      if (count <= most) return;
      warn(*tree_.root().find("shaders"),
           warning(Code::NotInRetroArch, "RetroArch takes at most {} {}; there are {}", most, what,
                   count));
    };
    check(keys_.passes.size(), 64, "passes");
    check(keys_.textures.size(), 64, "textures");
    check(parameters_.size(), 1024, "parameters");
  }

 private:
  Diagnostic explain_ignored_key(const ConfigLine& line, bool is_root) {
    const std::string_view key = line.key;
    const std::string_view stem = key.substr(0, key.find_last_not_of("0123456789") + 1);
    const auto index = parse_index(key.substr(stem.size()));
    const bool is_pass_key = index && std::ranges::find(kPassKeys, stem) != std::end(kPassKeys);
    const auto ignored = [&](std::string_view why) {
      return warning(Code::IgnoredKey, "'{}' does nothing{}", key, why);
    };
    if (!is_root && (is_pass_key || std::ranges::find(settings_, key) != settings_.end())) {
      return ignored(" here: a file with a #reference can set only parameters and texture paths");
    }
    if (is_pass_key && *index >= keys_.passes.size())
      return ignored(fmt::format(": 'shaders' is {}", keys_.passes.size()));
    if (is_pass_key && stem.starts_with("scale")) {
      return ignored(keys_.passes[*index].settings.scaled
                         ? ": the key for both axes wins"
                         : fmt::format(" without 'scale_type{}'", *index));
    }
    if (key == "feedback_pass") return ignored(" in a slang preset");

    std::vector<std::string> candidates = settings_;
    for (const char* pass_key : kPassKeys)
      candidates.push_back(pass_key + std::to_string(index.value_or(0)));
    if (const std::string hint = suggestion(key, candidates); !hint.empty()) return ignored(hint);
    if (parameter_names_.empty()) parameter_names_ = names_in(parameters_);
    std::string_view value = line.value;
    const std::string hint = suggestion(key, parameter_names_);
    if (!consume_float(value)) return ignored(hint);
    return warning(Code::UnknownParameter, "no shader of this preset has a parameter '{}'{}", key,
                   hint);
  }

  void warn(const ConfigLine& line, Diagnostic diagnostic) {
    warnings_.push_back(line.at_line(std::move(diagnostic)));
  }

  const ReferenceTree& tree_;
  const PresetKeys& keys_;
  const std::vector<Parameter>& parameters_;
  Diagnostics& warnings_;
  std::unordered_set<std::string_view> overridable_;
  std::vector<std::string> settings_;
  std::vector<std::string> parameter_names_;
};

}  // namespace

std::optional<Diagnostic> check_range(const Parameter& parameter) {
  const auto [low, high] = std::minmax(parameter.minimum, parameter.maximum);
  if (parameter.value >= low && parameter.value <= high) return std::nullopt;
  return warning(Code::OutOfRange, "{} is outside the range of '{}', {} to {}; it is used as it is",
                 parameter.value, parameter.name, low, high);
}

void lint_preset(const ReferenceTree& tree, const PresetKeys& keys,
                 const std::vector<Parameter>& parameters,
                 const std::vector<const ConfigLine*>& setters, Diagnostics& warnings) {
  Linter linter(tree, keys, parameters, warnings);
  std::unordered_set<const TextFile*> seen;
  for (const Layer& layer : tree.layers) {
    if (seen.insert(layer.file).second) linter.lint(layer);
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const auto outside = setters[i] != nullptr ? check_range(parameters[i]) : std::nullopt;
    if (outside) warnings.push_back(setters[i]->at_line(*outside));
  }
  linter.check_ignored_flags();
  linter.check_counts();
}

}  // namespace halation::presets
