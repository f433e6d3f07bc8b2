// The built-in shader that draws `Source` unchanged, for history and for the final blit.
#pragma once

#include <memory>

#include "core/digest.hpp"
#include "halation/file_system.hpp"

namespace halation::loader {

/// The copy shader's path in diagnostics.
inline constexpr const char* kCopyShaderName = "(copy)";

Digest copy_shader_digest();

/// Returns a file system in which every path holds `text`, which must be static.
std::shared_ptr<const FileSystem> built_in_file(std::string_view text);
std::shared_ptr<const FileSystem> copy_shader_files();

}  // namespace halation::loader
