#include "cli/render/report_text.hpp"

#include <cmath>

#include "cli/common.hpp"
#include "core/files/path.hpp"

namespace halation::cli {
namespace {

std::string describe(const std::optional<double>& milliseconds) {
  return milliseconds ? fmt::format("{:.3f} ms", *milliseconds) : "no timer";
}

std::string describe(const json::PassReport& pass) {
  std::string text = pass.color ? fmt::format("{:.4g} to {:.4g}", pass.color->min, pass.color->max)
                                : "no finite colour";
  if (pass.alpha && (pass.alpha->min != 1 || pass.alpha->max != 1))
    text += fmt::format(", alpha {:.4g} to {:.4g}", pass.alpha->min, pass.alpha->max);
  return text + fmt::format(", {} NaN, {} infinite", pass.nan, pass.infinite);
}

void print_sample(const std::string& label, const json::Sample& sample, std::string_view shader) {
  std::string values;
  for (std::size_t channel = 0; channel < 4; ++channel) {
    if (channel >= sample.channels.size()) {
      values += fmt::format("{:>12}", "");
    } else if (const float value = sample.channels[channel]; std::isnan(value)) {
      values += fmt::format("{:>12}", "NaN");
    } else {
      values += fmt::format("{:>12.6g}", value);
    }
  }
  print_line("{:<8} {:>11}{}  {}", label, fmt::format("{},{}", sample.place.x, sample.place.y),
             values, shader);
}

}  // namespace

void print_passes(const json::RenderReport& report) {
  std::size_t longest_name = 0;
  for (const json::PassReport& pass : report.passes)
    longest_name = std::max(longest_name, path::name(pass.shader).size());
  for (std::size_t i = 0; i < report.passes.size(); ++i) {
    const json::PassReport& pass = report.passes[i];
    print_line("pass {:<3} {:>11} {:>10}  {:<{}}  {}", i,
               fmt::format("{}x{}", pass.size.width, pass.size.height), describe(pass.milliseconds),
               path::name(pass.shader), longest_name, describe(pass));
  }
  print_line("total {:>25}", describe(report.total_milliseconds));
  if (!report.first_fault) return;
  const json::Fault& fault = *report.first_fault;
  print_line("The first pass to make {} is pass {}, {}; in frame {}, --probe {},{} shows one",
             fault.is_nan ? "a NaN" : "an infinity", fault.pass, report.passes[fault.pass].shader,
             fault.frame, fault.output_pixel.x, fault.output_pixel.y);
}

void print_probe(const json::RenderReport& report) {
  if (!report.input_probe) return;
  print_line("{:>20}{:>12}{:>12}{:>12}{:>12}", "pixel", "red", "green", "blue", "alpha");
  print_sample("input", *report.input_probe, "");
  for (std::size_t i = 0; i < report.passes.size(); ++i) {
    const json::PassReport& pass = report.passes[i];
    if (pass.probe) print_sample(fmt::format("pass {}", i), *pass.probe, path::name(pass.shader));
  }
}

}  // namespace halation::cli
