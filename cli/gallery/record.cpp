#include "cli/gallery/record.hpp"

#include "cli/json/writing.hpp"
#include "core/limits.hpp"
#include "core/os/os.hpp"

namespace halation::cli {

std::string encode_record(const Record& record) {
  return json::dump({{"inputs", record.inputs},
                     {"size", json::size_json(record.size)},
                     {"frame_milliseconds", record.frame_milliseconds},
                     {"device", record.device},
                     {"missed_time_limit", record.missed_time_limit}});
}

std::optional<Record> decode_record(std::string_view text) {
  try {
    const auto fields = json::Json::parse(text);
    return Record{fields.value("inputs", ""),
                  {fields.at("size").at("width"), fields.at("size").at("height")},
                  fields.at("frame_milliseconds"),
                  fields.at("device"),
                  fields.value("missed_time_limit", 0U)};
  } catch (const json::Json::exception&) {
    return std::nullopt;
  }
}

std::optional<Record> read_record(const std::string& path) {
  const auto file = os::read_if_present(path, limits::kMebibyte);
  return file ? decode_record(file->bytes) : std::nullopt;
}

}  // namespace halation::cli
