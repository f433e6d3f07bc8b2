#include <set>

#include "cli/common.hpp"
#include "cli/selection.hpp"
#include "core/files/path.hpp"
#include "core/limits.hpp"
#include "core/os/os.hpp"
#include "loader/batch/search.hpp"
#include "loader/open/opener.hpp"
#include "presets/paths.hpp"

namespace halation::cli {
namespace {

// The exported files as they will be on another machine: below a folder of a new name, and with
// nothing else present.
class Copy final : public FileSystem {
 public:
  Copy(std::shared_ptr<const FileSystem> files, std::string from,
       const std::set<std::string>& names)
      : files_(std::move(files)),
        from_(std::move(from)),
        top_(path::join(path::root(from_), "(exported)")) {
    for (const std::string& name : names) {
      originals_[path_of(name)] = path::join(from_, name);
      for (std::string each = path_of(name); path::folder(each) != each; each = path::folder(each))
        folders_[std::string(path::folder(each))].emplace(path::name(each));
    }
  }

  std::string path_of(const std::string& name) const { return path::join(top_, name); }
  std::string original_of(const std::string& path) const {
    return path::is_within(top_, path) ? path::join(from_, path::relative(top_, path)) : path;
  }

  FileStatus status(const std::string& path) const override {
    if (folders_.contains(path)) return {FileKind::Folder};
    return originals_.contains(path) ? files_->status(originals_.at(path)) : FileStatus{};
  }
  Result<std::string> read(const std::string& path) const override {
    return files_->read(originals_.at(path));
  }
  Result<std::vector<std::string>> list(const std::string& folder) const override {
    const auto found = folders_.find(folder);
    if (found == folders_.end()) return std::vector<std::string>{};
    return std::vector(found->second.begin(), found->second.end());
  }

 private:
  std::shared_ptr<const FileSystem> files_;
  std::string from_;
  std::string top_;
  std::map<std::string, std::string> originals_;
  std::map<std::string, std::set<std::string>> folders_;
};

std::set<std::string> files_of(const Preset& preset, const FileSystem& files) {
  std::set<std::string> found;
  for (const std::string& each : dependencies(preset)) {
    if (files.status(each).kind == FileKind::Regular) found.insert(each);
  }
  return found;
}

constexpr const char* kAdvice = "name it by a relative path, with no symbolic link on the way";

// Fails unless the preset's copy would find the copy of each file that the preset finds.
Result<> check_placed(const Preset& preset, const FileSystem& files, const Copy& copy,
                      const Result<Preset>& copied) {
  if (!copied) {
    Diagnostic cause = copied.error();
    cause.location.file = copy.original_of(cause.location.file);
    for (Location& each : cause.chain) each.file = copy.original_of(each.file);
    cause.message =
        fmt::format("the file that this line names cannot be placed in the export; {}", kAdvice);
    return cause;
  }
  std::set<std::string> missing = files_of(preset, files);
  for (const std::string& each : files_of(*copied, copy)) missing.erase(copy.original_of(each));
  if (missing.empty()) return {};
  return in_file(preset.path, error(Code::FileNotFound, "'{}' cannot be placed in the export; {}",
                                    *missing.begin(), kAdvice));
}

struct Export {
  void declare(Arguments& arguments) {
    selection.declare(arguments, "Presets, or folders to search for them");
    arguments.add("--out", "DIR", out, "The folder to copy into");
    arguments.require("--out");
    common.declare(arguments);
  }

  // An earlier export into a folder that is searched is no part of this one.
  std::vector<std::string> find(const FileSystem& files, std::string_view extension) const {
    const auto whole = [&](const std::string& each) {
      return path::normalize(files.absolute(each));
    };
    const auto is_in_out = [&](const std::string& each) {
      return path::is_within(whole(out), whole(each));
    };
    std::vector<std::string> found = selection.find(files, extension);
    if (std::ranges::none_of(selection.paths, is_in_out)) std::erase_if(found, is_in_out);
    return found;
  }

  // A pack needs no other file. Prints each error, and returns the packs that open.
  std::set<std::string> find_packs(const Context& context) {
    const FileSystem& files = *context.options().files;
    std::set<std::string> packs;
    for (const std::string& each : find(files, presets::kPackExtension)) {
      if (path::extension(each) != presets::kPackExtension) continue;
      if (const auto entries = context.pack_entries(each); !entries)
        refuse(entries.error());
      else
        packs.insert(path::normalize(files.absolute(each)));
    }
    return packs;
  }

  // Prints each error, and returns the presets that open.
  std::vector<Preset> open_all(const Context& context, const OpenOptions& options) {
    std::vector<Preset> presets;
    for (const std::string& path : find(*context.options().files, ".slangp")) {
      if (path::extension(path) == presets::kPackExtension) continue;
      auto preset = context.open(path, options);
      if (preset) presets.push_back(*std::move(preset));
      // A file of values is exported with any preset that refers to it.
      else if (preset.error().code != Code::NoPasses ||
               std::ranges::count(selection.paths, path) > 0)
        refuse(preset.error());
    }
    return presets;
  }

  void refuse(const Diagnostic& cause) { status = std::max(status, fail(cause)); }

  void check_layout(const Context& context, const OpenOptions& options,
                    const std::vector<Preset>& presets, const std::string& from,
                    const std::set<std::string>& names) {
    const auto copy = std::make_shared<Copy>(context.options().files, from, names);
    const std::string& root = context.options().root;
    ContextOptions elsewhere{.no_cache = true, .files = copy};
    if (!root.empty()) elsewhere.root = copy->path_of(path::relative(from, root));
    const Context other(elsewhere);
    for (const Preset& preset : presets) {
      const auto copied = loader::open_without_warnings(
          other, copy->path_of(path::relative(from, preset.path)), options);
      if (const Result<> placed = check_placed(preset, *context.options().files, *copy, copied);
          !placed)
        refuse(placed.error());
    }
  }

  // Returns the files that `out` lacks, and refuses any that it has with other content.
  Result<std::vector<std::string>> find_new(const std::string& from,
                                            const std::set<std::string>& names) {
    const auto disk = os::native_files();
    std::vector<std::string> fresh;
    for (const std::string& name : names) {
      const std::string target = path::join(out, name);
      ASSIGN_OR_RETURN(const std::string bytes,
                       read_file(*disk, path::join(from, name), limits::kPackBytes));
      // A link that leads nowhere has no canonical path, and a write would replace the link.
      if (disk->status(target).kind == FileKind::Missing && !os::canonical_path(target).empty()) {
        fresh.push_back(name);
      } else if (const auto old = read_file(*disk, target, bytes.size()); !old || *old != bytes) {
        refuse(in_file(target,
                       error(Code::CannotSave, "this differs from '{}', so it is not overwritten",
                             path::join(from, name))));
      }
    }
    return fresh;
  }

  Result<ExitStatus> run() {
    ASSIGN_OR_RETURN(const Context context, common.context());
    ASSIGN_OR_RETURN(const OpenOptions options, common.open_options());
    const FileSystem& files = *context.options().files;
    if (!common.root.empty() && files.status(common.root).kind != FileKind::Folder)
      return usage_error("--root must be a folder, and '{}' is not one", common.root);
    const std::vector<Preset> presets = open_all(context, options);
    const std::set<std::string> packs = find_packs(context);
    if (presets.empty() && packs.empty() && status == kDone)
      return error(Code::FileNotFound, "there is no preset to export");

    std::set<std::string> needed = packs;
    for (const Preset& preset : presets) needed.merge(files_of(preset, files));
    // A folder that is given keeps its layout, so that several exports can share one.
    std::vector<std::string> anchors(needed.begin(), needed.end());
    if (!common.root.empty()) anchors.push_back(common.root);
    for (const std::string& each : selection.paths) {
      if (files.status(each).kind == FileKind::Folder) anchors.push_back(each);
    }
    const std::string from = loader::common_folder(files, anchors);
    std::set<std::string> names;
    for (const std::string& file : needed) {
      if (path::is_within(from, file)) names.insert(path::relative(from, file));
    }

    check_layout(context, options, presets, from, names);
    ASSIGN_OR_RETURN(const std::vector<std::string> fresh, find_new(from, names));
    if (status != kDone) {
      print_note("nothing was exported");
      return status;
    }
    for (const std::string& name : fresh) {
      ASSIGN_OR_RETURN(const std::string bytes,
                       read_file(files, path::join(from, name), limits::kPackBytes));
      RETURN_IF_FAILED(write_output(path::join(out, name), bytes));
    }
    for (const Preset& preset : presets)
      print_line("{}", path::join(out, path::relative(from, preset.path)));
    for (const std::string& pack : packs)
      print_line("{}", path::join(out, path::relative(from, pack)));
    print_line("Exported {}{} with {}, of which {} new", count_of(presets.size(), "preset"),
               packs.empty() ? "" : " and " + count_of(packs.size(), "pack"),
               count_of(names.size(), "file"), count_of(fresh.size(), "is", "are"));
    return kDone;
  }

  Selection selection;
  std::string out;
  CommonOptions common;
  ExitStatus status = kDone;
};

}  // namespace

const Command kExport{"export", "Copy presets with every file that they need",
                      "  halation export slang-shaders/crt/crt-royale.slangp --root slang-shaders "
                      "--out firmware/shaders",
                      declare<Export>};

}  // namespace halation::cli
