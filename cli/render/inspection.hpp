// Looks into the passes of the frame that was drawn last.
#pragma once

#include "cli/json/render_report.hpp"
#include "cli/render/protected_files.hpp"
#include "cli/render/renderer.hpp"

namespace halation::cli {

struct InspectionOptions {
  std::string folder;  ///< If it is not empty, each pass's pictures are saved there.
  const ProtectedFiles& kept;
  std::optional<json::Point> probe;  ///< It is a pixel of the output.
};

/// Fails if any pass has made a NaN in the last frame. The chain needs `inspect_passes`.
Result<> check_for_nans(Renderer& renderer);

/// Returns the median time on the clock for drawing the last frame again.
Result<double> time_frame(Renderer& renderer);

/// Adds the passes to `report`. The chain needs `inspect_passes`, and `picture` is its input.
/// Afterwards the renderer may be at an earlier frame.
Result<> inspect_passes(Renderer& renderer, const Image& picture, const InspectionOptions& options,
                        json::RenderReport& report);

}  // namespace halation::cli
