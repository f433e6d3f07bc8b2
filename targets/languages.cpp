#include "targets/languages.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <map>

#include "core/errors.hpp"
#include "targets/left_out.hpp"

namespace halation {
namespace targets {
namespace {

constexpr int kNoVersions[] = {0};
constexpr int kGlslVersions[] = {150, 330, 400, 410, 420, 430, 440, 450, 460};
constexpr int kGlslEsVersions[] = {300, 310, 320};
constexpr int kShaderModels[] = {40, 41, 50, 51, 60, 61, 62, 63, 64, 65, 66, 67, 68};
constexpr int kDxbcModels[] = {40, 41, 50};
constexpr int kDxilModels[] = {60, 61, 62, 63, 64, 65, 66, 67, 68};
constexpr int kMslVersions[] = {12, 20, 21, 22, 23, 24, 30, 31, 32};

constexpr LanguageInfo kLanguages[] = {
    {Language::Spirv, "spirv", "", false, "spv", kNoVersions},
    {Language::Glsl, "glsl", "", false, "glsl", kGlslVersions},
    {Language::GlslEs, "glsl", "es", false, "glsl", kGlslEsVersions},
    {Language::Hlsl, "hlsl", "", false, "hlsl", kShaderModels},
    {Language::Msl, "msl", "", true, "metal", kMslVersions},
    {Language::Wgsl, "wgsl", "", false, "wgsl", kNoVersions},
    {Language::Dxbc, "dxbc", "", false, "dxbc", kDxbcModels},
    {Language::Dxil, "dxil", "", false, "dxil", kDxilModels},
};

std::vector<AnyTarget> every_default() {
  return {Spirv{}, Glsl{}, Hlsl{}, Msl{}, Wgsl{}, Dxbc{}, Dxil{}};
}

// A host can cast any number to a Language.
bool is_known(Language language) {
  return std::ranges::count(kLanguages, language, &LanguageInfo::value) > 0;
}

std::string spell_version(const LanguageInfo& language, int version) {
  return language.version_has_point
             ? fmt::format("{}.{}{}", version / 10, version % 10, language.suffix)
             : fmt::format("{}{}", version, language.suffix);
}

// A version may be written with a point after its first digit, or without.
std::string without_point(std::string spelling) {
  const std::size_t colon = spelling.find(':');
  if (colon != std::string::npos && spelling.find('.') == colon + 2) spelling.erase(colon + 2, 1);
  return spelling;
}

Diagnostic unknown_target(std::string_view text) {
  const std::string_view wanted = text.substr(0, text.find(':'));
  std::vector<std::string_view> names;
  std::vector<std::string> versions;
  for (const LanguageInfo& language : kLanguages) {
    if (std::ranges::count(names, language.name) == 0) names.push_back(language.name);
    for (const int version : language.versions) {
      if (language.name == wanted && version != 0)
        versions.push_back(spell_version(language, version));
    }
  }
  if (versions.empty()) {
    return error(Code::BadTarget, "'{}' is not a valid target; the targets are {} and {}", text,
                 fmt::join(names.begin(), names.end() - 1, ", "), names.back());
  }
  return error(Code::BadTarget,
               "'{}' is not a valid target; the version after '{}:' must be one of {}", text,
               wanted, fmt::join(versions, ", "));
}

struct TargetNames {
  TargetNames() {
    for (const LanguageInfo& language : kLanguages) {
      std::vector<const char*>& list = highest_first[language.value];
      for (const int version : language.versions) {
        const std::string& name =
            texts.emplace_back(to_string(make_target(language.value, version)));
        list.insert(list.begin(), name.c_str());
      }
    }
  }

  std::deque<std::string> texts;
  std::map<Language, std::vector<const char*>> highest_first;
};

}  // namespace

const LanguageInfo& info_of(Language language) {
  return *std::ranges::find(kLanguages, language, &LanguageInfo::value);
}

std::vector<AnyTarget> default_targets() {
  std::vector<AnyTarget> targets = every_default();
  std::erase_if(targets, [](AnyTarget target) {
    return target.language > Language::Msl || is_left_out(target.language);
  });
  return targets;
}

Result<> check_target(AnyTarget target) {
  if (is_known(target.language) &&
      std::ranges::binary_search(info_of(target.language).versions, target.version))
    return {};
  return unknown_target(to_string(target));
}

AnyTarget best_target(std::span<const AnyTarget> runnable, std::span<const AnyTarget> packed) {
  return *std::ranges::max_element(runnable, {}, [&](AnyTarget target) {
    const bool is_packed = std::ranges::count(packed, target) > 0;
    return std::pair(is_packed, is_packed && is_bytecode(target));
  });
}

std::span<const char* const> names_up_to(AnyTarget target) {
  static const TargetNames kNames;
  const std::span<const int> versions = info_of(target.language).versions;
  const auto count = std::ranges::upper_bound(versions, target.version) - versions.begin();
  return std::span(kNames.highest_first.at(target.language)).last(static_cast<std::size_t>(count));
}

}  // namespace targets

std::string to_string(AnyTarget target) {
  if (!targets::is_known(target.language)) return "unknown";
  const targets::LanguageInfo& language = targets::info_of(target.language);
  if (language.versions.back() == 0) return std::string(language.name);
  return fmt::format("{}:{}", language.name, targets::spell_version(language, target.version));
}

Result<AnyTarget> parse_target(std::string_view text) {
  for (const AnyTarget target : targets::every_default()) {
    if (text == targets::info_of(target.language).name) return target;
  }
  const std::string wanted = targets::without_point(std::string(text));
  for (const targets::LanguageInfo& language : targets::kLanguages) {
    for (const int version : language.versions) {
      const AnyTarget target = targets::make_target(language.value, version);
      if (targets::without_point(to_string(target)) == wanted) return target;
    }
  }
  return targets::unknown_target(text);
}

}  // namespace halation
