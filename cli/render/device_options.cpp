#include "cli/render/device_options.hpp"

#include <algorithm>

#include "runtime/chain_state.hpp"

namespace halation::cli {
namespace {

using headless::Gpu;

Result<std::unique_ptr<Gpu>> open_any_gpu(const Preset& preset,
                                          const headless::GpuOptions& options) {
  const std::vector<AnyTarget>& packed = preset.packed_targets;
  bool has_opened = false;
  auto found = headless::first_that_works([&](headless::Api api) -> Result<std::unique_ptr<Gpu>> {
    ASSIGN_OR_RETURN(auto gpu, Gpu::open(api, options));
    has_opened = true;
    if (packed.empty() || std::ranges::count(packed, gpu->target_for(preset)) > 0) return gpu;
    return error(Code::TargetNotPacked, "it takes {}", to_string(gpu->target()));
  });
  if (found || !has_opened) return found;
  return in_file(preset.path, error(Code::TargetNotPacked,
                                    "the pack holds no target that a backend here can draw, so {}",
                                    found.error().message));
}

}  // namespace

void declare_backend(Arguments& arguments, std::string& backend) {
  static const std::string kHelp =
      headless::api_names() + " (default: the first of these that works)";
  arguments.add("--backend", "API", backend, kHelp.c_str());
  arguments.suggest("--backend", names_in(headless::kApis));
}

Result<> check_backend(const std::string& backend) {
  if (backend.empty() || value_of(headless::kApis, backend)) return {};
  return usage_error("the backend must be {}, not '{}'", headless::api_names(), backend);
}

Result<std::unique_ptr<Gpu>> open_gpu(const std::string& backend, const Preset& preset,
                                      const headless::GpuOptions& options) {
  const auto api = value_of(headless::kApis, backend);
  return api ? Gpu::open(*api, options) : open_any_gpu(preset, options);
}

void DeviceOptions::declare(Arguments& arguments) {
  declare_backend(arguments, backend);
  arguments.add("--memory-budget", "SIZE", memory_budget,
                "Memory for the chain's images (default: 3G)");
  arguments.add_flag("--auto-bake", auto_bake,
                     "Bake automatically, and skip passes that cannot change the picture");
  arguments.add_flag("--optimize", optimizes,
                     "Draw with the fully optimised chain from the first frame");
  arguments.add_flag("--no-color-conversion", no_color_conversion,
                     "Write the last pass's values, whatever colour space it is made for");
  baking.declare(arguments);
}

Result<std::unique_ptr<Renderer>> DeviceOptions::open(const Context& context, const Preset& preset,
                                                      bool inspects_passes,
                                                      bool keeps_output) const {
  ASSIGN_OR_RETURN(const std::uint64_t budget, parse_bytes("--memory-budget", memory_budget));
  ASSIGN_OR_RETURN(auto gpu, open_gpu(backend, preset));
  const AnyTarget target = gpu->target_for(preset);
  CompileOptions options = baking.compile_options("Compiling");
  options.decode_textures = true;
  if (gpu->is_gl()) options.alternative_targets = gpu->runnable_targets();
  ASSIGN_OR_RETURN(auto compiled, context.compile(preset, target, options));
  const auto make_chain = [&](bool is_inspected) {
    auto chain = gpu->create_chain(context, compiled,
                                   {.inspect_passes = is_inspected,
                                    .memory_budget = budget,
                                    .auto_bake = auto_bake || optimizes,
                                    .no_color_conversion = no_color_conversion});
    if (chain && optimizes) runtime::ChainState::of(*chain).baker.bake_fully_at_once();
    return chain;
  };
  std::optional<Chain> plain;
  if (inspects_passes && keeps_output) {
    ASSIGN_OR_RETURN(plain, make_chain(false));
  }
  ASSIGN_OR_RETURN(Chain chain, make_chain(inspects_passes));
  return std::make_unique<Renderer>(std::move(gpu), std::move(chain), std::move(plain));
}

}  // namespace halation::cli
