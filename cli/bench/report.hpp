// What `bench` finds, and how it is written as text and as JSON.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace halation::cli {

struct CaseResult {
  std::string name;
  std::string failure{};  ///< It is empty if the picture was right.
};

struct DeviceReport {
  std::string backend;
  std::uint32_t index = 0;
  std::string name{};
  std::vector<CaseResult> cases{};
  std::string failure{};  ///< Says why the device could not be tried.
};

/// Times are in milliseconds.
struct PresetTimes {
  std::string preset;
  double first_picture = 0;
  double frame = 0;   ///< The median.
  double spread = 0;  ///< From the 10th percentile to the 90th.
  double longest_frame = 0;
  double unoptimized_frame = 0;
  double psnr = 0;  ///< Of the optimised picture against the unoptimised, in dB.
  bool fits = false;
  bool is_gpu_time = false;  ///< Otherwise the times are from submitting a frame until it is done.
  std::string failure{};
};

struct BenchReport {
  std::optional<DeviceReport> device;
  std::optional<PresetTimes> times;
};

/// These return one line of JSON, without a line break.
std::string to_json(const DeviceReport& device);
std::string to_json(const PresetTimes& times);
/// Reads such lines, and ignores any others.
BenchReport read_report(std::string_view lines);

void print_text(const DeviceReport& device);
void print_table_heading();
void print_text(const PresetTimes& times);

}  // namespace halation::cli
