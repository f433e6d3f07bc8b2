#pragma once

#include <optional>
#include <string>

#include "halation/image.hpp"

namespace halation::cli {

/// What became of one preset. It is kept beside the pictures, so that a later run can resume.
struct Record {
  std::string inputs;  ///< This is a digest of all that the picture depends on.
  Size size{};
  double frame_milliseconds = 0;
  std::string device{};
  std::uint32_t missed_time_limit = 0;  ///< It is in seconds, and 0 if the preset was drawn.
};

std::string encode_record(const Record& record);

/// Reads a record, or the JSON that `render` prints, which has most of its fields. Returns nothing
/// if it is missing or damaged.
std::optional<Record> decode_record(std::string_view text);
std::optional<Record> read_record(const std::string& path);

}  // namespace halation::cli
