#include <algorithm>
#include <filesystem>
#include <iterator>
#include <random>
#include <set>

#include "cli/bench/built_in_files.hpp"
#include "cli/bench/cases.hpp"
#include "cli/bench/timing.hpp"
#include "cli/child.hpp"
#include "cli/render/device_options.hpp"
#include "cli/selection.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"

namespace halation::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t kEveryDevice = 99;
constexpr const char* kExampleName = "(example)";

// A new folder, so that no other user can have put a link in it.
class TemporaryFolder {
 public:
  TemporaryFolder() {
    do {
      path_ = fs::temp_directory_path() / fmt::format("halation-{:08x}", std::random_device()());
    } while (!fs::create_directory(path_));
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove(path_, ignored);
  }

  std::string stem() const {
    const std::u8string text = (path_ / "bench").generic_u8string();
    return {text.begin(), text.end()};
  }

 private:
  fs::path path_;
};

struct Bench {
  void declare(Arguments& arguments) {
    selection.declare(arguments, "Presets, or folders to search for them (default: test the GPUs)");
    arguments.make_optional("paths");
    declare_backend(arguments, backend);
    arguments.add("--device", "N", device, "Which of the backend's devices, from 0", 0,
                  kEveryDevice - 1);
    arguments.add("--input-size", "WxH", input_size, "The game's picture (default: 320x240)");
    arguments.add("--size", "WxH", size, "The viewport (default: 1280x960)");
    arguments.add("--fps", "N", fps, "The frame rate that a preset must hold (default: 60)");
    arguments.add("--time-limit", "SECONDS", time_limit,
                  "Give up on a preset after this long (default: 120); 0 for no limit");
    arguments.add_flag("--json", json, "Print a line of JSON for each device and preset");
    common.declare(arguments);
  }

  Result<Workload> workload() const {
    Workload read;
    ASSIGN_OR_RETURN(read.input, parse_size(input_size));
    ASSIGN_OR_RETURN(read.output, parse_size(size));
    std::string_view rest = fps;
    read.frames_per_second = consume_double(rest).value_or(0);
    if (!rest.empty() || !(read.frames_per_second >= 1 && read.frames_per_second <= 10'000))
      return usage_error("--fps takes a rate from 1 to 10000, such as 59.94, not '{}'", fps);
    return read;
  }

  template <class Row>
  void show(const Row& row) const {
    json ? fmt::print("{}\n", to_json(row)) : print_text(row);
    std::fflush(stdout);
  }

  using OnDevice = std::function<void(const DeviceReport&)>;

  // An empty `preset` stands for the built-in cases and the example. `on_device` is called before
  // the timing, so that its output survives a crash.
  Result<BenchReport> measure_here(const DeviceReport& wanted, const std::string& preset,
                                   const OnDevice& on_device) const {
    const headless::Api api = value_of(headless::kApis, wanted.backend).value();
    BenchReport report{wanted, {}};
    const auto gpu = headless::Gpu::open(api, {.device = wanted.index});
    if (!gpu) {
      report.device->failure = gpu.error().message;
      on_device(*report.device);
      return report;
    }
    report.device->name = (*gpu)->name();
    if (preset.empty()) report.device->cases = check_built_in_cases(**gpu);
    on_device(*report.device);
    CommonOptions settings = common;
    settings.no_cache |= preset.empty();
    ASSIGN_OR_RETURN(const Context context,
                     settings.context(preset.empty() ? std::make_shared<BuiltInFiles>() : nullptr));
    ASSIGN_OR_RETURN(const OpenOptions options, common.open_options());
    ASSIGN_OR_RETURN(const Workload work, workload());
    const auto times = time_preset(**gpu, context, preset.empty() ? BuiltInFiles::kExample : preset,
                                   options, work);
    report.times =
        times ? *times
              : PresetTimes{.failure = std::string(split(to_string(times.error()), '\n').front())};
    report.times->preset = preset.empty() ? kExampleName : preset;
    return report;
  }

  // Another process draws, so that a crash or a hang of the driver ends only this measurement.
  Result<BenchReport> measure(const DeviceReport& wanted, const std::string& preset,
                              const OnDevice& on_device) const {
    if (time_limit == 0) return measure_here(wanted, preset, on_device);
    std::vector<std::string> words{"bench",
                                   "--json",
                                   "--time-limit=0",
                                   "--backend=" + wanted.backend,
                                   fmt::format("--device={}", wanted.index),
                                   "--input-size=" + input_size,
                                   "--size=" + size,
                                   "--fps=" + fps};
    std::ranges::move(common.as_arguments(), std::back_inserter(words));
    if (!preset.empty()) words.push_back(os::absolute_path(preset));
    const TemporaryFolder folder;
    ASSIGN_OR_RETURN(const ChildRun child,
                     run_child(words, folder.stem(), std::chrono::seconds(time_limit)));
    BenchReport report = read_report(child.output);
    if (!report.device) report.device = DeviceReport{wanted.backend, wanted.index, "unknown"};
    on_device(*report.device);
    if (!report.times && report.device->failure.empty())
      report.times = PresetTimes{.failure = child.cause};
    if (report.times) report.times->preset = preset.empty() ? kExampleName : preset;
    return report;
  }

  Result<ExitStatus> test_devices() const {
    ExitStatus status = kDone;
    std::set<std::string> names;
    for (const std::string& each :
         backend.empty() ? names_in(headless::kApis) : std::vector{backend}) {
      const bool is_chosen = device != kEveryDevice;
      for (std::uint32_t index = is_chosen ? device : 0; index < kEveryDevice; ++index) {
        bool is_shown = false;
        const auto introduce = [&](const DeviceReport& found) {
          // OpenGL lists its default device twice.
          is_shown = found.failure.empty()
                         ? names.insert(each + found.name).second || found.name == "unknown"
                         : index == 0 || is_chosen;
          if (is_shown) show(found);
        };
        ASSIGN_OR_RETURN(const BenchReport report, measure({each, index}, "", introduce));
        if (!report.times) break;
        if (!is_shown) continue;
        const DeviceReport& found = report.device.value();
        if (!json) print_table_heading();
        show(*report.times);
        const auto right = std::ranges::count(found.cases, "", &CaseResult::failure);
        if (right < std::ssize(found.cases) || !report.times->failure.empty())
          status = kSystemFault;
        if (is_chosen || found.cases.empty()) break;
      }
    }
    if (names.empty()) return error(Code::GpuError, "no backend has a device that works");
    return status;
  }

  Result<ExitStatus> time_presets() const {
    ASSIGN_OR_RETURN(const Context context, common.context());
    const std::vector<std::string> presets = selection.find(*context.options().files, ".slangp");
    if (presets.empty())
      return error(Code::FileNotFound, "there is no .slangp preset in the given paths");
    ASSIGN_OR_RETURN(const DeviceReport chosen, choose_device());
    show(chosen);
    if (!json) print_table_heading();
    ExitStatus status = kDone;
    std::size_t fitting = 0;
    for (const std::string& preset : presets) {
      ASSIGN_OR_RETURN(const BenchReport report,
                       measure(chosen, preset, [](const DeviceReport&) {}));
      const PresetTimes times = report.times.value_or(
          PresetTimes{.preset = preset, .failure = report.device.value().failure});
      show(times);
      fitting += times.fits ? 1 : 0;
      if (!times.failure.empty()) status = kBadInput;
    }
    if (!json) print_line("{} of {} fit", fitting, count_of(presets.size(), "preset"));
    return status;
  }

  Result<DeviceReport> choose_device() const {
    const std::uint32_t index = device == kEveryDevice ? 0 : device;
    ASSIGN_OR_RETURN(const auto gpu, open_gpu(backend, Preset{}, {.device = index}));
    return DeviceReport{std::string(name_of(headless::kApis, gpu->api())), index, gpu->name()};
  }

  Result<ExitStatus> run() const {
    RETURN_IF_FAILED(check_backend(backend));
    RETURN_IF_FAILED(workload());
    if (!json)
      print_line("Halation {}: {} to {}, for {} frames a second", version(), input_size, size, fps);
    return selection.paths.empty() ? test_devices() : time_presets();
  }

  Selection selection;
  std::string backend;
  std::uint32_t device = kEveryDevice;
  std::string input_size = "320x240";
  std::string size = "1280x960";
  std::string fps = "60";
  std::uint32_t time_limit = 120;
  bool json = false;
  CommonOptions common;
};

}  // namespace

const Command kBench{"bench",
                     "Test this machine's GPUs, or find the presets that hold a frame rate",
                     "  halation bench\n"
                     "  halation bench shaders/crt --input-size 256x224 --size 1280x720 --fps 60",
                     declare<Bench>};

}  // namespace halation::cli
