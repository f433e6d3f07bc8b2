#pragma once

#include "cli/json/render_report.hpp"

namespace halation::cli {

/// Prints a line for each pass, the total time, and which pass first makes a NaN or an infinity.
void print_passes(const json::RenderReport& report);

/// Prints the probed pixel of the input and of each pass.
void print_probe(const json::RenderReport& report);

}  // namespace halation::cli
