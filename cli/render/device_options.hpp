#pragma once

#include "cli/common.hpp"
#include "cli/render/renderer.hpp"

namespace halation::cli {

/// Declares `--backend`.
void declare_backend(Arguments& arguments, std::string& backend);
Result<> check_backend(const std::string& backend);
/// Opens the backend of that name, or else the first that can draw `preset`.
Result<std::unique_ptr<headless::Gpu>> open_gpu(const std::string& backend, const Preset& preset,
                                                const headless::GpuOptions& options = {});

/// The options that choose a device, and say how a preset is compiled for it.
struct DeviceOptions {
  void declare(Arguments& arguments);
  Result<std::unique_ptr<Renderer>> open(const Context& context, const Preset& preset,
                                         bool inspects_passes, bool keeps_output) const;

  std::string backend;
  std::string memory_budget;
  bool auto_bake = false;
  bool optimizes = false;
  bool no_color_conversion = false;
  BakeOptions baking;
};

}  // namespace halation::cli
