#include "cli/json/json.hpp"
#include "cli/pictures/picture.hpp"
#include "cli/render/device_options.hpp"
#include "cli/render/inspection.hpp"
#include "cli/render/playback.hpp"
#include "cli/render/report_text.hpp"
#include "cli/render/warm_up.hpp"
#include "cli/watch.hpp"
#include "core/files/path.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"

namespace halation::cli {
namespace {

// This is ten seconds of a game.
constexpr std::uint32_t kUsualWarmUpLimit = 600;

Result<std::optional<json::Point>> parse_probe(const std::string& text) {
  if (text.empty()) return {std::nullopt};
  const auto parts = split(text, ',');
  const auto x = parts.size() == 2 ? parse_index(parts[0]) : std::nullopt;
  const auto y = parts.size() == 2 ? parse_index(parts[1]) : std::nullopt;
  if (x && y) return {json::Point{*x, *y}};
  return usage_error(
      "'{}' is not a valid pixel position; write X,Y, counting from 0,0 at the top left", text);
}

struct Render {
  void declare(Arguments& arguments) {
    arguments.add("preset", "PRESET", path, "A .slangp preset, a .slang shader or a pack");
    arguments.add(
        "--input", "IN", input_path,
        "A PNG, JPEG, TGA, BMP or PPM; a folder of them; in%04d.png; or - for a PPM stream");
    arguments.add("--output", "OUT", output_path,
                  "A picture, for the last frame; a folder; out%04d.png; or - for a PPM stream");
    arguments.require("--input");
    playback.frame.declare(arguments);
    arguments.add("--frames", "N", playback.frames,
                  "Draw N frames (default: 1 of a picture, and all of a video)", 1);
    arguments.add("--scroll", "N", playback.scroll, "Move the input right by N pixels a frame");
    arguments.add_flag(
        "--separate", playback.separates_pictures,
        "Start each picture of a video without history or feedback, as for a folder");
    arguments.add("--warm-up", "N|auto", warm_up,
                  "First draw N frames that are not kept, or draw until the picture settles");
    arguments.suggest("--warm-up", {"auto"});
    arguments.add("--warm-up-limit", "N", warm_up_limit,
                  "The most frames that '--warm-up auto' draws (default: 600)");
    arguments.add("--set", "NAME=VALUE", assignments, "A parameter's value");
    arguments.add("--passes", "DIR", passes_folder,
                  "Save each pass's picture, and print its time, its range and its NaNs");
    arguments.add("--probe", "X,Y", probe,
                  "Print each pass's value under this pixel of the output");
    arguments.add_flag("--fail-on-nan", fails_on_nan,
                       "Stop with status 1 if any pass makes a NaN in any frame");
    arguments.add_flag("--json", json, "Print JSON, with the time that a frame takes");
    arguments.add_flag("--watch", watches, "Render again whenever a file is saved");
    device.declare(arguments);
    common.declare(arguments);
  }

  bool inspects() const { return !passes_folder.empty() || !probe.empty(); }

  Result<> check_usage() const {
    RETURN_IF_FAILED(check_backend(device.backend));
    if (output_path.empty() && !inspects() && !json && !fails_on_nan)
      return usage_error(
          "--output is required, unless --passes, --probe, --json or --fail-on-nan is given");
    if (output_path == kStandardStream && (inspects() || json || watches))
      return usage_error(
          "'--output -' cannot be combined with --passes, --probe, --json or --watch");
    if (input_path == kStandardStream && watches)
      return usage_error("--watch cannot read a stream again; name a picture or a folder");
    if (!warm_up.empty() && warm_up != "auto" && !parse_index(warm_up))
      return usage_error("--warm-up takes a number of frames or 'auto', not '{}'", warm_up);
    if (warm_up_limit != kUsualWarmUpLimit && warm_up != "auto")
      return usage_error("--warm-up-limit needs '--warm-up auto'");
    RETURN_IF_FAILED(parse_probe(probe));
    return {};
  }

  PlaybackOptions playback_options(const Input& input) const {
    PlaybackOptions options = playback;
    options.separates_pictures |= input.kind() == Input::Kind::Folder;
    options.warms_up_until_settled = warm_up == "auto";
    options.warm_up_frames = warm_up == "auto" ? warm_up_limit : parse_index(warm_up).value_or(0);
    return options;
  }

  Result<json::RenderReport> examine(Renderer& renderer, const Played& played,
                                     const ProtectedFiles& kept) const {
    json::RenderReport report{renderer.gpu().name(), renderer.frame().output_size, played.frames,
                              played.warm_up_frames};
    ASSIGN_OR_RETURN(const auto point, parse_probe(probe));
    if (point && (point->x >= report.size.width || point->y >= report.size.height))
      return usage_error("{} is outside the {}x{} output", probe, report.size.width,
                         report.size.height);
    if (inspects()) {
      RETURN_IF_FAILED(
          inspect_passes(renderer, played.last_picture, {passes_folder, kept, point}, report));
    } else if (json) {
      ASSIGN_OR_RETURN(report.frame_milliseconds, time_frame(renderer));
    }
    return report;
  }

  Result<> advise(Renderer& renderer, const Input& input, const Played& played) const {
    if (!played.has_settled)
      print_note("the picture was still changing after {} of warm-up",
                 count_of(warm_up_limit, "frame"));
    const bool is_at_rest = playback.scroll == 0 && (input.kind() == Input::Kind::Still ||
                                                     playback_options(input).separates_pictures);
    if (!warm_up.empty() || !is_at_rest) return {};
    if (inspects() || fails_on_nan) RETURN_IF_FAILED(renderer.redraw());
    ASSIGN_OR_RETURN(const bool is_unsettled, needs_warm_up(renderer));
    if (is_unsettled) {
      print_note(
          "this preset reads earlier frames, and its picture has not settled; '--warm-up auto' "
          "draws until it has settled");
    }
    return {};
  }

  void print_report(const json::RenderReport& report) const {
    if (json) return fmt::print("{}", json::render_json(report));
    if (inspects()) print_passes(report);
    print_probe(report);
    const std::string summary = fmt::format(
        "Rendered {}{} at {}x{} on {}", count_of(report.frames, "frame"),
        report.warm_up_frames > 0 ? fmt::format(" after {} of warm-up", report.warm_up_frames) : "",
        report.size.width, report.size.height, report.device);
    if (output_path == kStandardStream) return fmt::print(stderr, "{}\n", printable(summary));
    print_line("{}{}{}", summary, output_path.empty() ? "" : " into ", output_path);
  }

  Result<> render(const std::shared_ptr<RecordingFiles>& files) const {
    RETURN_IF_FAILED(check_usage());
    ASSIGN_OR_RETURN(const ColorSpace space, playback.frame.output_space());
    ASSIGN_OR_RETURN(const Context context, common.context(files));
    ASSIGN_OR_RETURN(const OpenOptions open, common.open_options());
    if (files) {
      files->note_read(input_path);
      files->note_read(os::absolute_path(std::string(path::folder(input_path))));
      files->note_search([this] { return Input::list(input_path); });
    }
    ASSIGN_OR_RETURN(const auto input, Input::open(input_path));
    for (const std::string& file : input->files()) {
      if (files) files->note_read(file);
    }
    ASSIGN_OR_RETURN(Preset preset, context.open(path, open));
    RETURN_IF_FAILED(set_parameters(preset, assignments));

    const bool is_still = input->kind() == Input::Kind::Still;
    // A user who names one picture as both the input and the output means to replace it.
    const bool may_replace_input = is_still && !watches && output_path != kStandardStream &&
                                   !Sequence::parse(output_path) && !is_animation(input_path);
    const ProtectedFiles all_read(
        preset, input->files(),
        input->reads_standard_input() ? os::identity_of_standard_input() : std::nullopt);
    const ProtectedFiles preset_alone(preset, {});
    ASSIGN_OR_RETURN(const auto output,
                     output_path.empty()
                         ? Result<std::unique_ptr<Output>>(nullptr)
                         : Output::open(output_path, space, playback.frame.subframes, *input,
                                        may_replace_input ? preset_alone : all_read));
    ASSIGN_OR_RETURN(const auto renderer,
                     device.open(context, preset, inspects() || fails_on_nan, output != nullptr));
    if (fails_on_nan) renderer->examine = [&] { return check_for_nans(*renderer); };
    ASSIGN_OR_RETURN(const Played played,
                     play(*input, *renderer, output.get(), playback_options(*input)));
    renderer->examine = {};
    ASSIGN_OR_RETURN(const json::RenderReport report, examine(*renderer, played, all_read));
    print_report(report);
    std::fflush(stdout);
    if (!is_still && played.frames > 1 && output && output->kind() == Output::Kind::File)
      print_note("only the last frame is kept; a name such as 'out%04d.png' gets them all");
    return advise(*renderer, *input, played);
  }

  ExitStatus run() const {
    if (!watches) return finish(render(nullptr));
    return watch([&](const auto& files) { return finish(render(files)); });
  }

  std::string path;
  std::string input_path;
  std::string output_path;
  PlaybackOptions playback;
  std::string warm_up;
  std::uint32_t warm_up_limit = kUsualWarmUpLimit;
  std::vector<std::string> assignments;
  std::string passes_folder;
  std::string probe;
  bool fails_on_nan = false;
  bool json = false;
  bool watches = false;
  DeviceOptions device;
  CommonOptions common;
};

}  // namespace

const Command kRender{
    "render", "Run a preset over a picture or a video, without a window",
    "  halation render crt.slangp --input game.png --output shaded.png --size 1440x1080 --warm-up "
    "auto\n"
    "  halation render crt.slangp --input game.png --passes passes/ --probe 100,50\n"
    "  halation render crt.slangp --input shots/ --output shaded/\n"
    "  ffmpeg -i in.mp4 -f image2pipe -c:v ppm - | halation render crt.slangp --input - --output - "
    "|\n"
    "    ffmpeg -f image2pipe -c:v ppm -framerate 60 -i - out.mp4",
    declare<Render>};

}  // namespace halation::cli
