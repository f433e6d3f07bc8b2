// The JSON that `render` writes, and the SARIF that `check` does.
#include <cmath>
#include <set>

#include "cli/json/json.hpp"
#include "cli/json/writing.hpp"
#include "presets/formats.hpp"

namespace halation::json {
namespace {

Json point_json(Point point) { return {{"x", point.x}, {"y", point.y}}; }

// JSON has no numbers for these three.
Json value_json(float value) {
  if (std::isfinite(value)) return number(value);
  return std::isnan(value) ? "nan" : value > 0 ? "inf" : "-inf";
}

Json sample_json(const std::optional<Sample>& sample) {
  if (!sample) return nullptr;
  Json json = point_json(sample->place);
  json["value"] = list(sample->channels, value_json);
  return json;
}

Json pass_json(const PassReport& pass) {
  const auto end_of = [](const std::optional<ValueRange>& range, float ValueRange::* end) {
    return range ? Json(number(*range.*end)) : Json();
  };
  return {{"shader", pass.shader},
          {"size", size_json(pass.size)},
          {"format", name_of(presets::kFormats, pass.format)},
          {"milliseconds", or_null(pass.milliseconds)},
          {"min", end_of(pass.color, &ValueRange::min)},
          {"max", end_of(pass.color, &ValueRange::max)},
          {"alpha_min", end_of(pass.alpha, &ValueRange::min)},
          {"alpha_max", end_of(pass.alpha, &ValueRange::max)},
          {"nan", pass.nan},
          {"infinite", pass.infinite},
          {"first_fault", pass.first_fault ? point_json(*pass.first_fault) : Json()},
          {"probe", sample_json(pass.probe)}};
}

std::string uri_of(std::string_view path) {
  std::string uri;
  for (const char c : path) {
    const bool is_plain =
        is_word_character(c) || std::string_view("-.~/").find(c) != std::string_view::npos;
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<std::uint8_t>(c));
  }
  return uri;
}

Json location_json(const Location& place, int column = 0) {
  Json physical{{"artifactLocation", {{"uri", uri_of(place.file)}, {"uriBaseId", "%SRCROOT%"}}}};
  if (place.line > 0) physical["region"] = {{"startLine", place.line}};
  if (column > 0) physical["region"]["startColumn"] = column;
  return {{"physicalLocation", physical}};
}

// In a message, SARIF takes "[text](target)" for a link.
std::string plain_message(std::string text) {
  if (text.find("](") == std::string::npos) return text;
  for (const std::string special : {"\\", "[", "]"}) replace_all(text, special, "\\" + special);
  return text;
}

}  // namespace

std::string render_json(const RenderReport& report) {
  Json json{{"device", report.device},
            {"size", size_json(report.size)},
            {"frames", report.frames},
            {"warm_up_frames", report.warm_up_frames},
            {"frame_milliseconds", report.frame_milliseconds}};
  if (report.passes.empty()) return dump(json);
  json.update({{"passes", list(report.passes, pass_json)},
               {"total_milliseconds", or_null(report.total_milliseconds)},
               {"first_faulty_pass", report.first_fault ? Json(report.first_fault->pass) : Json()},
               {"input_probe", sample_json(report.input_probe)}});
  return dump(json);
}

std::string sarif_json(const Diagnostics& diagnostics) {
  std::set<std::string> codes;
  for (const Diagnostic& each : diagnostics) codes.insert(each.code);
  const auto result_json = [](const Diagnostic& each) -> Json {
    return {{"ruleId", each.code},
            {"level", each.severity == Severity::Error ? "error" : "warning"},
            {"message", {{"text", plain_message(each.message)}}},
            {"locations", Json::array({location_json(each.location, each.column)})},
            {"relatedLocations",
             list(each.chain, [](const Location& step) { return location_json(step); })}};
  };
  const Json driver{
      {"name", "halation"},
      {"version", version()},
      {"rules", list(codes, [](const std::string& code) { return Json{{"id", code}}; })}};
  const Json run{{"tool", {{"driver", driver}}},
                 {"columnKind", "unicodeCodePoints"},
                 {"results", list(diagnostics, result_json)}};
  return dump({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
               {"version", "2.1.0"},
               {"runs", Json::array({run})}});
}

}  // namespace halation::json
