#include "cli/pictures/ppm.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"

namespace halation::cli {
namespace {

constexpr std::size_t kLongestHeader = 4096;
// Memory is taken in steps of this size, so that a header alone cannot claim a gigabyte.
constexpr std::size_t kStepBytes = 8 * limits::kMebibyte;

Diagnostic not_ppm() {
  return error(
      Code::BadImage,
      "this is not a binary PPM picture; ffmpeg writes them with '-f image2pipe -c:v ppm'");
}

// Returns the signature, the width, the height and the largest sample; or nothing at a clean end.
Result<std::vector<std::string>> read_header(const ByteSource& source) {
  std::vector<std::string> words;
  std::string word;
  bool is_in_comment = false;
  for (std::size_t length = 0; words.size() < 4; ++length) {
    char c = 0;
    ASSIGN_OR_RETURN(const std::size_t count, source({&c, 1}));
    if (count == 0 && words.empty() && word.empty()) return words;
    if (count == 0) return error(Code::BadImage, "it is truncated in its header");
    is_in_comment = c == '#' || (is_in_comment && c != '\n' && c != '\r');
    const bool is_gap = is_blank(c) || c == '\n';
    if (!is_in_comment && !is_gap) word += c;
    if (length > kLongestHeader || (words.empty() && !kPpmSignature.starts_with(word)))
      return not_ppm();
    if (!is_in_comment && is_gap && !word.empty()) words.push_back(std::exchange(word, {}));
  }
  return words;
}

Result<std::string> read_samples(const ByteSource& source, std::size_t wanted) {
  std::string samples;
  for (std::size_t have = 0; have < wanted;) {
    if (have == samples.size()) samples.resize(std::min(wanted, have + kStepBytes));
    ASSIGN_OR_RETURN(const std::size_t count, source(std::span(samples).subspan(have)));
    if (count == 0)
      return error(Code::BadImage, "it is truncated after {} of its {} bytes", have, wanted);
    have += count;
  }
  return samples;
}

std::string scaled_to_bytes(const std::string& samples, unsigned largest) {
  const std::size_t width = largest > 255 ? 2 : 1;
  std::string bytes(samples.size() / width, '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    unsigned sample = 0;
    for (std::size_t part = 0; part < width; ++part)
      sample = sample << 8 | static_cast<std::uint8_t>(samples[i * width + part]);
    bytes[i] = static_cast<char>((std::min(sample, largest) * 255 + largest / 2) / largest);
  }
  return bytes;
}

void copy_colors(const void* from, std::size_t from_step, void* to, std::size_t to_step,
                 std::size_t count) {
  for (std::size_t i = 0; i < count; ++i)
    std::memcpy(static_cast<char*>(to) + i * to_step,
                static_cast<const char*>(from) + i * from_step, 3);
}

}  // namespace

Result<std::optional<Image>> read_ppm(const ByteSource& source) {
  ASSIGN_OR_RETURN(const std::vector<std::string> header, read_header(source));
  if (header.empty()) return {std::nullopt};
  const Size size{parse_index(header[1]).value_or(0), parse_index(header[2]).value_or(0)};
  const unsigned largest = parse_index(header[3]).value_or(0);
  if (header[0] != kPpmSignature || std::min({size.width, size.height, largest}) == 0 ||
      largest > 65535)
    return not_ppm();
  if (std::max(size.width, size.height) > limits::kImageSide) {
    return error(Code::Limit, "the image is {}x{}; the limit is {} a side", size.width, size.height,
                 limits::kImageSide);
  }
  const std::size_t count = std::size_t{size.width} * size.height;
  ASSIGN_OR_RETURN(std::string samples, read_samples(source, count * (largest > 255 ? 6 : 3)));
  if (largest != 255) samples = scaled_to_bytes(samples, largest);
  Image image{size, std::vector<std::uint8_t>(count * 4, 255)};
  copy_colors(samples.data(), 3, image.pixels.data(), 4, count);
  return std::optional(std::move(image));
}

Result<Image> consume_ppm(std::string_view& bytes) {
  ASSIGN_OR_RETURN(std::optional<Image> image, read_ppm([&](std::span<char> room) {
                     const std::size_t count = bytes.copy(room.data(), room.size());
                     bytes.remove_prefix(count);
                     return Result(count);
                   }));
  if (!image) return not_ppm();
  return *std::move(image);
}

ByteSource file_source(const std::string& path) {
  const auto file = std::make_shared<std::ifstream>(
      std::filesystem::path(std::u8string(path.begin(), path.end())), std::ios::binary);
  return [file](std::span<char> room) -> Result<std::size_t> {
    file->read(room.data(), std::ssize(room));
    if (!file->is_open() || file->bad()) return error(Code::IoError, "cannot read it");
    return static_cast<std::size_t>(file->gcount());
  };
}

bool is_ppm_video(const std::string& path) {
  if (os::native_files()->status(path).kind != FileKind::Regular) return false;
  const ByteSource source = file_source(path);
  if (!read_ppm(source)) return false;
  std::string rest(kLongestHeader, '\0');
  const Result<std::size_t> count = source(rest);
  return count && rest.find(kPpmSignature) < *count;
}

bool is_deep_ppm(const std::string& path) {
  const auto words = read_header(file_source(path));
  if (!words || words->empty()) return false;
  std::string_view largest = words->back();
  return consume_double(largest).value_or(0) > 255;
}

std::string ppm_header(Size size, unsigned largest_sample) {
  return fmt::format("{}\n{} {}\n{}\n", kPpmSignature, size.width, size.height, largest_sample);
}

std::string encode_ppm(const Image& image) {
  std::string bytes = ppm_header(image.size, 255);
  const std::size_t start = bytes.size();
  const std::size_t count = image.pixels.size() / 4;
  bytes.resize(start + count * 3);
  copy_colors(image.pixels.data(), 4, &bytes[start], 3, count);
  return bytes;
}

}  // namespace halation::cli
