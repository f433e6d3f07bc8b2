#include "cli/check/redactor.hpp"

#include <algorithm>

#include "cli/pictures/picture.hpp"
#include "core/files/path.hpp"
#include "core/limits.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"

namespace halation::cli {
namespace {

constexpr std::string_view kSourceExtensions[] = {".slang", ".slangp", ".params", ".inc", ".h",
                                                  ".glsl",  ".hlsl",   ".vert",   ".frag"};

}  // namespace

Redactor::Redactor(const RecordingFiles& files, const std::vector<std::string>& given_paths)
    : files_(files) {
  for (const std::string& given : given_paths) {
    const std::string whole = path::normalize(os::absolute_path(given));
    const bool is_folder = os::native_files()->status(whole).kind == FileKind::Folder;
    folders_.insert(os::canonical_path(is_folder ? whole : std::string(path::folder(whole))));
  }
}

bool Redactor::is_private(const std::string& path) const {
  const std::string real = os::canonical_path(path);
  if (real.empty()) return true;
  if (std::ranges::count(kSourceExtensions, path::extension(real)) > 0) return false;
  // A checkout's hidden files are not the author's: .git/config may hold the job's token.
  for (std::string_view inner = real; inner != path::folder(inner); inner = path::folder(inner)) {
    if (path::name(inner).starts_with('.')) return true;
    if (folders_.contains(path::folder(inner))) return false;
  }
  return true;
}

void Redactor::load_new_private_files() {
  for (const std::string& path : files_.files_read(reads_seen_)) {
    ++reads_seen_;
    if (is_picture_name(path) || !is_private(path)) continue;
    if (const auto file = os::read_if_present(path, limits::kTextFileBytes))
      private_text_.append(file->bytes).append("\n");
  }
}

void Redactor::redact(Diagnostic& diagnostic) {
  if (diagnostic.location.line > 0 && is_private(diagnostic.location.file)) {
    diagnostic.source_line.clear();
    diagnostic.message =
        "the details are left out, since this file is hidden or outside the folders given, and is "
        "not named as a shader source; give its folder too to see them";
    return;
  }
  // A message about another file may still quote a private word, as in "did you mean".
  load_new_private_files();
  std::string& message = diagnostic.message;
  for (std::size_t open = message.find('\''); open != std::string::npos;
       open = message.find('\'', open + 1)) {
    const std::string word(word_at(std::string_view(message).substr(open + 1)));
    const bool is_quoted = !word.empty() && message[open + 1 + word.size()] == '\'';
    if (is_quoted && diagnostic.source_line.find(word) == std::string::npos &&
        private_text_.find(word) != std::string::npos)
      message.replace(open + 1, word.size(), "...");
  }
}

}  // namespace halation::cli
