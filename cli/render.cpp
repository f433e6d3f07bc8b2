#include <algorithm>

#include "cli/common.hpp"
#include "cli/headless/gpu.hpp"
#include "core/files/path.hpp"
#include "core/files/snapshot.hpp"
#include "core/images/codec.hpp"
#include "core/limits.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"
#include "loader/dependencies.hpp"
#include "runtime/plan/layout.hpp"

namespace halation::cli {
namespace {

using headless::Api;
using headless::Gpu;

constexpr std::uint32_t kDefaultScale = 4;

bool can_draw(Api api, Language language) {
  switch (language) {
    case Language::Spirv: return api == Api::Vulkan;
    case Language::Glsl: return api == Api::Gl;
    case Language::GlslEs: return api == Api::Gles;
    case Language::Hlsl:
    case Language::Dxbc: return api == Api::D3D11 || api == Api::D3D12;
    case Language::Dxil: return api == Api::D3D12;
    case Language::Msl: break;
  }
  return false;
}

Result<Image> read_input(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string bytes,
                   read_file(*os::native_files(), path, limits::kImageFileBytes));
  Diagnostics warnings;
  auto image = decode_image(bytes, &warnings);
  for (const Diagnostic& each : warnings) print(in_file(path, each));
  if (!image) return in_file(path, image.error());
  // A game's frame has no transparency.
  for (std::size_t alpha = 3; alpha < image->pixels.size(); alpha += 4) image->pixels[alpha] = 255;
  return image;
}

Result<Rect> parse_crop(const std::string& text, Size input) {
  const auto parts = split(text, ',');
  const auto x = parts.size() == 3 ? parse_index(parts[0]) : std::nullopt;
  const auto y = parts.size() == 3 ? parse_index(parts[1]) : std::nullopt;
  if (!x || !y) return usage_error("'{}' is no crop; write X,Y,WIDTHxHEIGHT", text);
  ASSIGN_OR_RETURN(const Size size, parse_size(std::string(parts[2])));
  if (std::uint64_t{*x} + size.width > input.width ||
      std::uint64_t{*y} + size.height > input.height)
    return usage_error("the crop {} leaves the input of {}x{}", text, input.width, input.height);
  return Rect{static_cast<std::int32_t>(*x), static_cast<std::int32_t>(*y), size};
}

Result<> write_picture(Gpu& gpu, const std::string& path) {
  ASSIGN_OR_RETURN(const Image picture, gpu.read_output());
  ASSIGN_OR_RETURN(const std::string png, encode_png(picture, false));
  return write_output(path, png);
}

struct Render {
  void declare(Arguments& arguments) {
    arguments.add("preset", "PRESET", path, "A .slangp preset, a .slang shader or a pack");
    arguments.add("--input", "IN.png", input_path, "The game's picture: PNG, JPEG, TGA or BMP");
    arguments.add("--output", "OUT.png", output_path, "Gets the last frame");
    arguments.require("--input");
    arguments.require("--output");
    arguments.add("--size", "WxH", size,
                  "The viewport (default: four times the input, at most 4096 a side)");
    arguments.add("--crop", "X,Y,WxH", crop, "Use only this part of the input");
    arguments.add("--native", "WxH", native, "Reduce an upscaled input to this size first");
    arguments.add("--frames", "N", frames, "Run with FrameCount 1 to N (default: 1)", 1);
    arguments.add("--scroll", "N", scroll, "Move the input right by N pixels a frame");
    arguments.add("--backend", "API", backend,
                  "vulkan, gl, gles, d3d11 or d3d12 (default: the first of these that works)");
    arguments.add("--set", "NAME=VALUE", assignments, "A parameter's value");
    arguments.add("--passes", "DIR", passes_folder,
                  "Also save each pass's picture, and print its GPU time");
    arguments.add("--memory-budget", "SIZE", memory_budget,
                  "Memory for the chain's images (default: 3G)");
    arguments.add_flag("--auto-bake", auto_bake,
                       "Let the chain bake itself and skip needless passes");
    baking.declare(arguments);
    common.declare(arguments);
  }

  Result<std::unique_ptr<Gpu>> open_gpu(const Preset& preset) const {
    if (!backend.empty())
      return Gpu::open(value_of(headless::kApis, backend).value_or(Api::Vulkan));
    std::string causes;
    for (const auto& [api, name] : headless::kApis) {
      const auto suits = [api = api](AnyTarget target) { return can_draw(api, target.language); };
      if (!preset.packed_targets.empty() && std::ranges::none_of(preset.packed_targets, suits))
        continue;
      auto gpu = Gpu::open(api);
      if (gpu) return gpu;
      if (gpu.error().code == Code::Unsupported) continue;
      causes += fmt::format("; {}: {}", name, gpu.error().message);
    }
    if (causes.empty() && !preset.packed_targets.empty())
      return in_file(preset.path, error(Code::TargetNotPacked,
                                        "the pack holds no target that a backend here can draw"));
    return error(Code::GpuError, "no backend works{}", causes);
  }

  Result<Size> viewport_for(Size input) const {
    if (!size.empty()) return parse_size(size);
    const std::uint32_t scale =
        std::clamp(4096 / std::max(input.width, input.height), 1U, kDefaultScale);
    return Size{input.width * scale, input.height * scale};
  }

  Result<Frame> frame_for(Size input) const {
    Frame frame{.input_size = input};
    if (!crop.empty()) {
      ASSIGN_OR_RETURN(frame.input_crop, parse_crop(crop, input));
    }
    if (!native.empty()) {
      ASSIGN_OR_RETURN(frame.native_size, parse_size(native));
    }
    ASSIGN_OR_RETURN(frame.output_size, viewport_for(runtime::picture_size(frame)));
    return frame;
  }

  Result<> save_passes(Gpu& gpu, Chain& chain, const Frame& last) const {
    const std::vector<double> times = chain.pass_times();
    const auto& compiled = chain.compiled();
    ASSIGN_OR_RETURN(const auto sizes,
                     runtime::pass_sizes(compiled.preset,
                                         runtime::FrameSizes::of(last, chain.active_passes()), {}));
    for (std::uint32_t pass = 0; pass < sizes.size(); ++pass) {
      const Size pass_size = sizes[pass];
      print_line("pass {:<3} {:>11} {:>10}  {}", pass,
                 fmt::format("{}x{}", pass_size.width, pass_size.height),
                 pass < times.size() ? fmt::format("{:.3f} ms", times[pass]) : "no timer",
                 path::name(compiled.preset.passes[pass].path));
      RETURN_IF_FAILED(gpu.set_output(pass_size));
      const auto shown = gpu.draw(
          chain, {.input_size = last.input_size, .output_size = pass_size, .show_pass = pass});
      if (!shown && shown.error().code != Code::Unsupported) return shown;
      if (!shown) print(warning(Code::Unsupported, "{}", shown.error().message));
      if (shown)
        RETURN_IF_FAILED(write_picture(gpu, fmt::format("{}/pass{}.png", passes_folder, pass)));
    }
    return {};
  }

  Result<> render() const {
    if (!backend.empty() && !value_of(headless::kApis, backend))
      return usage_error("the backend must be vulkan, gl, gles, d3d11 or d3d12, not '{}'", backend);
    ASSIGN_OR_RETURN(const Context context, common.context());
    ASSIGN_OR_RETURN(const OpenOptions open, common.open_options());
    ASSIGN_OR_RETURN(const std::uint64_t budget, parse_bytes("--memory-budget", memory_budget));
    ASSIGN_OR_RETURN(const Image input, read_input(input_path));
    ASSIGN_OR_RETURN(Frame frame, frame_for(input.size));
    const Size viewport = frame.output_size;
    ASSIGN_OR_RETURN(Preset preset, context.open(path, open));
    if (loader::depends_on(preset, output_path))
      return in_file(output_path,
                     error(Code::CannotSave, "this would overwrite one of the preset's own files"));
    RETURN_IF_FAILED(set_parameters(preset, assignments));
    ASSIGN_OR_RETURN(const auto gpu, open_gpu(preset));

    ASSIGN_OR_RETURN(const AnyTarget target, gpu->target_for(preset));
    CompileOptions options = baking.compile_options("Compiling");
    options.decode_textures = true;
    if (gpu->is_gl()) {
      ASSIGN_OR_RETURN(options.alternative_targets, gl_runnable_targets(gpu->handles().gl));
    }
    ASSIGN_OR_RETURN(auto compiled, context.compile(preset, target, options));
    ASSIGN_OR_RETURN(Chain chain, gpu->create_chain(context, std::move(compiled),
                                                    {.inspect_passes = !passes_folder.empty(),
                                                     .memory_budget = budget,
                                                     .auto_bake = auto_bake}));
    const headless::WaitOnExit wait(*gpu);

    RETURN_IF_FAILED(gpu->set_output(viewport));
    const Progress progress = progress_bar("Rendering");
    for (frame.frame_count = 1; frame.frame_count <= frames; ++frame.frame_count) {
      frame.swap_count = static_cast<std::uint32_t>(frame.frame_count);
      RETURN_IF_FAILED(gpu->set_input(headless::scrolled(input, frame.frame_count * scroll)));
      RETURN_IF_FAILED(gpu->draw(chain, frame));
      if (progress) progress(frame.frame_count, frames);
    }
    RETURN_IF_FAILED(write_picture(*gpu, output_path));
    if (!passes_folder.empty()) RETURN_IF_FAILED(save_passes(*gpu, chain, frame));
    print_line("Rendered {} at {}x{} on {} into {}", count_of(frames, "frame"), viewport.width,
               viewport.height, gpu->name(), output_path);
    return {};
  }

  ExitStatus run() const { return finish(render()); }

  std::string path;
  std::string input_path;
  std::string output_path;
  std::string size;
  std::string crop;
  std::string native;
  std::uint32_t frames = 1;
  std::uint32_t scroll = 0;
  std::string backend;
  std::vector<std::string> assignments;
  std::string passes_folder;
  std::string memory_budget;
  bool auto_bake = false;
  BakeOptions baking;
  CommonOptions common;
};

}  // namespace

const Command kRender{
    "render", "Run a preset over a picture, without a window",
    "  halation render crt.slangp --input game.png --output shaded.png --size 1440x1080\n"
    "  halation render crt.slangp --input game.png --output shaded.png --frames 5 --passes passes/",
    declare<Render>};

}  // namespace halation::cli
