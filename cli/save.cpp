#include "cli/common.hpp"
#include "cli/os/os.hpp"
#include "core/text.hpp"

namespace halation::cli {
namespace {

struct Save {
  void declare(Arguments& arguments) {
    arguments.add("preset", "PRESET", path, "The preset to start from");
    arguments.add("--out", "FILE", out,
                  "The preset to write; it may be the same one, or - for standard output");
    arguments.require("--out");
    arguments.add("--set", "NAME=VALUE", assignments, "A parameter's value");
    arguments.add("--append", "PRESET", appended, "Passes to run afterwards");
    arguments.add("--prepend", "PRESET", prepended, "Passes to run first");
    arguments.add_flag("--full", full,
                       "Write every pass, rather than a #reference and what differs");
    common.declare(arguments);
  }

  Result<> run() const {
    ASSIGN_OR_RETURN(const Context context, common.context());
    ASSIGN_OR_RETURN(const OpenOptions options, common.open_options());
    std::vector<std::string> parts = prepended;
    parts.push_back(path);
    parts.insert(parts.end(), appended.begin(), appended.end());
    ASSIGN_OR_RETURN(Preset preset, context.open(parts.front(), options));
    for (std::size_t i = 1; i < parts.size(); ++i) {
      ASSIGN_OR_RETURN(const Preset next, context.open(parts[i], options));
      ASSIGN_OR_RETURN(preset, context.combine(preset, next));
    }
    RETURN_IF_FAILED(set_parameters(preset, assignments));
    const SaveForm wanted = full ? SaveForm::Full : SaveForm::Simple;
    if (out == kStandardStream) {
      // The text may end up in any folder, so its paths are left whole.
      ASSIGN_OR_RETURN(const std::string text, context.save_text(preset, {}, wanted));
      if (!os::standard_output_is_terminal()) return write_standard_output(text);
      for (Lines lines(text); lines.next();) print_line("{}", lines.text());
      return {};
    }
    ASSIGN_OR_RETURN(const SaveForm form, context.save(preset, out, wanted));
    print_line("Saved {} as a {} preset", out, form == SaveForm::Full ? "full" : "simple");
    return {};
  }

  std::string path;
  std::string out;
  std::vector<std::string> assignments;
  std::vector<std::string> appended;
  std::vector<std::string> prepended;
  bool full = false;
  CommonOptions common;
};

}  // namespace

const Command kSave{"save", "Write a preset with other values, or with another preset's passes",
                    "  halation save crt.slangp --set GLOW=0.2 --out mine.slangp\n"
                    "  halation save crt.slangp --prepend ntsc.slangp --out composite.slangp",
                    declare<Save>};

}  // namespace halation::cli
