// What the files that write JSON share. It is heavy, so only they include it.
#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "halation/image.hpp"

namespace halation::json {

using Json = nlohmann::ordered_json;

inline std::string dump(const Json& json, int indent = 2) {
  std::string text = json.dump(indent, ' ', false, Json::error_handler_t::replace);
  // JSON allows the control characters U+007F to U+009F unescaped, but a terminal may act on them.
  replace_all(text, "\x7f", "\\u007f");
  for (int point = 0x80; point < 0xa0; ++point)
    replace_all(text, std::string{'\xc2', static_cast<char>(point)},
                fmt::format("\\u{:04x}", point));
  return indent < 0 ? text : text + "\n";
}

// Widens a float through its shortest spelling, so that 0.1F is written 0.1 and not 0.10000000149.
inline double number(float value) {
  const std::string text = fmt::format("{}", value);
  std::string_view digits = text;
  return consume_double(digits).value_or(0);
}

template <class Range, class Convert>
Json list(const Range& range, Convert convert) {
  Json array = Json::array();
  for (const auto& each : range) array.push_back(convert(each));
  return array;
}

inline Json size_json(Size size) { return {{"width", size.width}, {"height", size.height}}; }

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace halation::json
