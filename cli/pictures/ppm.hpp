// Binary PPM, in which one picture can follow another through a pipe.
#pragma once

#include <functional>
#include <span>

#include "halation/image.hpp"
#include "halation/result.hpp"

namespace halation::cli {

inline constexpr std::string_view kPpmSignature = "P6";

/// Fills the start of `room`, and returns how many bytes it gave. That is 0 only at the end.
using ByteSource = std::function<Result<std::size_t>(std::span<char> room)>;

/// Reads the next picture, and no byte beyond it. Returns nothing if the stream has ended cleanly.
Result<std::optional<Image>> read_ppm(const ByteSource& source);
/// Decodes the picture at the front of `bytes`, and takes it off.
Result<Image> consume_ppm(std::string_view& bytes);

/// Returns a source that reads a file piece by piece, since a video may not fit in memory.
ByteSource file_source(const std::string& path);
/// Returns whether a regular file holds a PPM picture, and then the start of another.
bool is_ppm_video(const std::string& path);
/// Returns whether a file starts with a PPM picture whose samples take two bytes.
bool is_deep_ppm(const std::string& path);

std::string ppm_header(Size size, unsigned largest_sample);
std::string encode_ppm(const Image& image);

}  // namespace halation::cli
