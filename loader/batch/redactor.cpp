#include "loader/batch/redactor.hpp"

#include <algorithm>

#include "core/files/path.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"

namespace halation::loader {
namespace {

constexpr std::size_t kNone = std::string::npos;
constexpr std::string_view kSourceExtensions[] = {".slang", ".slangp", ".params", ".inc", ".h",
                                                  ".glsl",  ".hlsl",   ".vert",   ".frag"};

// A message about a public line may still hold a private word: in a "did you mean", out of a macro,
// or in glslang's list of a struct's members. So only the names that are on that line stay.
void hide_other_names(Diagnostic& diagnostic) {
  std::string& message = diagnostic.message;
  if (const std::size_t open = message.find('{'); open != kNone) {
    const std::size_t close = message.rfind('}');
    message.replace(open + 1, close == kNone || close < open ? kNone : close - open - 1, "...");
  }
  for (std::size_t open = message.find('\''); open != kNone; open = message.find('\'', open + 1)) {
    const std::string word(word_at(std::string_view(message).substr(open + 1)));
    const bool is_quoted = !word.empty() && message[open + 1 + word.size()] == '\'';
    if (is_quoted && diagnostic.source_line.find(word) == kNone)
      message.replace(open + 1, word.size(), "...");
  }
}

}  // namespace

Redactor::Redactor(Opener& opener, const OpenOptions& options,
                   const std::vector<std::string>& given_paths)
    : opener_(opener), options_(options) {
  Snapshot& files = opener.files();
  for (const std::string& given : given_paths) {
    const std::string whole = path::normalize(files.files()->absolute(given));
    const bool is_folder = files.status(whole).kind == FileKind::Folder;
    folders_.insert(files.real_path(is_folder ? whole : std::string(path::folder(whole))));
  }
}

bool Redactor::is_private(const std::string& path) {
  if (opener_.files().status(path).kind != FileKind::Regular) return false;
  const std::string& real = opener_.files().real_path(path);
  if (std::ranges::count(kSourceExtensions, path::extension(real)) > 0) return false;
  // A checkout's hidden files are not the author's: .git/config may hold the job's token.
  for (std::string_view inner = real; inner != path::folder(inner); inner = path::folder(inner)) {
    if (path::name(inner).starts_with('.')) break;
    if (folders_.contains(path::folder(inner))) return false;
  }
  // A host's callbacks may serve files that are not the machine's, as those of a web page are not.
  return os::native_files()->status(real).kind == FileKind::Regular;
}

bool Redactor::reads_private_file(const std::string& path, const Preset* preset) {
  const auto has_private = [&](const std::vector<std::string>& paths) {
    return std::ranges::any_of(paths, [&](const std::string& each) { return is_private(each); });
  };
  const bool has_shaders = preset != nullptr && has_sources(*preset);
  return (has_shaders && has_private(sources_of(*preset).shaders->paths)) ||
         has_private(opener_.preset_files(path, options_));
}

void Redactor::redact(Diagnostics& diagnostics, const std::string& path, const Preset* preset) {
  if (diagnostics.empty()) return;
  const bool may_name_private_words = reads_private_file(path, preset);
  for (Diagnostic& each : diagnostics) {
    if (each.location.line > 0 && is_private(each.location.file)) {
      each.source_line.clear();
      each.message =
          "the details are left out, since this file is hidden or outside the given folders, and "
          "does not have a shader source's extension; to see the details, check its folder too";
    } else if (may_name_private_words) {
      hide_other_names(each);
    }
  }
}

}  // namespace halation::loader
