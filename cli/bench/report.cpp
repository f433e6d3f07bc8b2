#include "cli/bench/report.hpp"

#include <algorithm>
#include <cmath>

#include "cli/common.hpp"
#include "cli/json/writing.hpp"

namespace halation::cli {
namespace {

using json::Json;

constexpr std::pair<const char*, double PresetTimes::*> kFigures[] = {
    {"first_picture_ms", &PresetTimes::first_picture},
    {"frame_ms", &PresetTimes::frame},
    {"spread_ms", &PresetTimes::spread},
    {"longest_frame_ms", &PresetTimes::longest_frame},
    {"unoptimized_frame_ms", &PresetTimes::unoptimized_frame},
    {"psnr", &PresetTimes::psnr}};

Json failure_json(const std::string& failure) { return failure.empty() ? Json() : Json(failure); }

std::string failure_in(const Json& fields) {
  const Json& failure = fields.at("error");
  return failure.is_null() ? "" : failure.get<std::string>();
}

DeviceReport device_from(const Json& fields) {
  DeviceReport device{
      fields.at("backend"), fields.at("index"), fields.at("device"), {}, failure_in(fields)};
  for (const Json& each : fields.at("cases"))
    device.cases.push_back({each.at("name"), failure_in(each)});
  return device;
}

PresetTimes times_from(const Json& fields) {
  PresetTimes times{.preset = fields.at("preset"), .failure = failure_in(fields)};
  if (!times.failure.empty()) return times;
  for (const auto& [name, figure] : kFigures) times.*figure = fields.at(name);
  times.fits = fields.at("fits");
  times.is_gpu_time = fields.at("is_gpu_time");
  return times;
}

}  // namespace

std::string to_json(const DeviceReport& device) {
  const auto case_json = [](const CaseResult& each) {
    return Json{{"name", each.name}, {"error", failure_json(each.failure)}};
  };
  return json::dump({{"device", device.name},
                     {"backend", device.backend},
                     {"index", device.index},
                     {"version", version()},
                     {"cases", json::list(device.cases, case_json)},
                     {"error", failure_json(device.failure)}},
                    -1);
}

std::string to_json(const PresetTimes& times) {
  Json fields{{"preset", times.preset}};
  for (const auto& [name, figure] : kFigures)
    fields[name] = times.failure.empty() ? Json(std::round(times.*figure * 1000) / 1000) : Json();
  fields["fits"] = times.fits;
  fields["is_gpu_time"] = times.is_gpu_time;
  fields["error"] = failure_json(times.failure);
  return json::dump(fields, -1);
}

BenchReport read_report(std::string_view lines) {
  BenchReport report;
  for (const std::string_view line : split(lines, '\n')) {
    try {
      const Json fields = Json::parse(line);
      if (fields.contains("device")) report.device = device_from(fields);
      if (fields.contains("preset")) report.times = times_from(fields);
    } catch (const Json::exception&) {
      continue;  // A driver may print lines of its own.
    }
  }
  return report;
}

void print_text(const DeviceReport& device) {
  if (device.name.empty()) return print_line("--backend {}: {}", device.backend, device.failure);
  print_line("--backend {} --device {}: {}", device.backend, device.index, device.name);
  if (!device.failure.empty()) print_line("  FAILED: {}", device.failure);
  if (device.cases.empty()) return;
  print_line("  {} of {} right", std::ranges::count(device.cases, "", &CaseResult::failure),
             count_of(device.cases.size(), "picture"));
  for (const CaseResult& each : device.cases) {
    if (!each.failure.empty()) print_line("  WRONG {}: {}", each.name, each.failure);
  }
}

void print_table_heading() {
  print_line("  Fits  Frame, ms  Spread  Longest  Unoptimised  PSNR  First picture  Preset");
}

void print_text(const PresetTimes& times) {
  if (!times.failure.empty()) return print_line("  FAILED {}: {}", times.preset, times.failure);
  print_line("  {:<4} {:>10.2f} {:>7.2f} {:>8.2f} {:>12.2f} {:>5.0f} {:>14.0f}  {}{}",
             times.fits ? "yes" : "no", times.frame, times.spread, times.longest_frame,
             times.unoptimized_frame, times.psnr, times.first_picture, times.preset,
             times.is_gpu_time ? "" : " (no GPU timer)");
}

}  // namespace halation::cli
