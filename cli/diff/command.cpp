#include "cli/diff/folders.hpp"
#include "cli/diff/presets.hpp"

namespace halation::cli {
namespace {

struct Diff {
  void declare(Arguments& arguments) {
    arguments.add("first", "OLD", first_path, "A preset, a .slang shader, a pack or a folder");
    arguments.add("second", "NEW", second_path, "What to compare with OLD");
    pixels.declare(arguments);
    common.declare(arguments);
  }

  // A pack of several presets is compared as a folder is.
  bool holds_many(const Context& context, const std::string& path) const {
    if (context.options().files->status(path).kind == FileKind::Folder) return true;
    const auto entries = context.pack_entries(path);
    return common.entry.empty() && entries && entries->size() > 1;
  }

  Result<ExitStatus> run() {
    ASSIGN_OR_RETURN(const Context context, common.context());
    ASSIGN_OR_RETURN(const OpenOptions options, common.open_options());
    RETURN_IF_FAILED(pixels.prepare());
    if (holds_many(context, first_path)) {
      if (holds_many(context, second_path))
        return diff_folders(context, options, first_path, second_path, pixels);
      // If NEW is missing, that is the error to report, and not that OLD is a folder.
      RETURN_IF_FAILED(context.open(second_path, options));
    }
    ASSIGN_OR_RETURN(const Preset first, context.open(first_path, options));
    ASSIGN_OR_RETURN(const Preset second, context.open(second_path, options));
    const std::vector<std::string> lines = differences(context, first, second);
    for (const std::string& line : lines) print_line("{}", line);
    if (lines.empty()) print_line("The presets have the same passes, textures and values");
    if (lines.empty() || !pixels.is_wanted()) return kDone;
    ASSIGN_OR_RETURN(const Difference drawn, pixels.run(context, first, second));
    print_line("Picture:");
    print_line("  {}", describe_pixels(drawn));
    return kDone;
  }

  std::string first_path;
  std::string second_path;
  PixelComparison pixels;
  CommonOptions common;
};

}  // namespace

const Command kDiff{"diff", "Show how two presets, or two folders of them, differ",
                    "  halation diff crt.slangp mine.slangp\n"
                    "  halation diff old-shaders/ new-shaders/ --input game.png",
                    declare<Diff>};

}  // namespace halation::cli
