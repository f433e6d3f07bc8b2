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
Result<Image> decode_ppm(std::string_view bytes);

std::string ppm_header(Size size, unsigned largest_sample);
std::string encode_ppm(const Image& image);

}  // namespace halation::cli
