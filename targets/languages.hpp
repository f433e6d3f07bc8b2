// The one table of target languages, and the targets that follow from it.
#pragma once

#include <span>

#include "halation/program.hpp"

namespace halation::targets {

struct LanguageInfo {
  Language value;
  /// A target is spelt as `name`, a colon, the version and `suffix`, as in "glsl:300es".
  std::string_view name;
  std::string_view suffix;
  bool version_has_point;      ///< The version 21 is then spelt "2.1".
  std::string_view extension;  ///< `compile` gives it to the files that it writes.
  /// In ascending order. It is just 0 for a language without versions.
  std::span<const int> versions;
};

const LanguageInfo& info_of(Language language);

/// Returns each language at its default version, which is what "all" means. Scripts rely on there
/// being four, so a new language does not join them. One that the build leaves out is not listed.
std::vector<AnyTarget> default_targets();

/// Returns the target of this language and version.
inline AnyTarget make_target(Language language, int version) {
  AnyTarget target;
  target.language = language;
  target.version = version;
  return target;
}

inline bool is_bytecode(AnyTarget target) {
  return target.language == Language::Dxbc || target.language == Language::Dxil;
}

/// Returns the HLSL from which bytecode is compiled. Any other target is returned as it is.
inline AnyTarget text_of(AnyTarget target) {
  return is_bytecode(target) ? Hlsl{target.version} : target;
}

/// Returns the first of `runnable` that a pack holds, though bytecode comes before text. If the
/// pack holds none, it returns the first of all.
AnyTarget best_target(std::span<const AnyTarget> runnable, std::span<const AnyTarget> packed);

/// Fails if the language or the version does not exist.
Result<> check_target(AnyTarget target);

/// Returns the names of a valid `target` and of each lower version of its language, highest first.
/// They live as long as the process.
std::span<const char* const> names_up_to(AnyTarget target);

}  // namespace halation::targets
