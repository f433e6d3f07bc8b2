// Each preset is drawn by `render` in a process of its own, since nothing else can end a draw that
// hangs, or outlive a driver that crashes.
#include <algorithm>
#include <iterator>

#include "cli/child.hpp"
#include "cli/gallery/page.hpp"
#include "cli/gallery/previews.hpp"
#include "cli/gallery/public_names.hpp"
#include "cli/render/device_options.hpp"
#include "cli/render/frame_options.hpp"
#include "cli/selection.hpp"
#include "core/bytes.hpp"
#include "core/files/path.hpp"
#include "core/limits.hpp"
#include "core/os/os.hpp"
#include "core/tasks/memo.hpp"
#include "core/text.hpp"
#include "loader/batch/open_each.hpp"
#include "loader/menu/menu.hpp"

namespace halation::cli {
namespace {

// An animated preset never settles, and this many frames leave it time to finish.
constexpr int kWarmUpLimit = 40;

Result<> write_previews(const std::string& stem) {
  ASSIGN_OR_RETURN(const Image picture, read_picture(stem + kPictureEnding));
  ASSIGN_OR_RETURN(const std::string thumbnail, encode(thumbnail_of(picture), PictureFormat::Jpeg));
  ASSIGN_OR_RETURN(const std::string detail, encode(detail_of(picture), PictureFormat::Png));
  RETURN_IF_FAILED(write_output(stem + kThumbnailEnding, thumbnail));
  return write_output(stem + kDetailEnding, detail);
}

// Unlike a file's time, its content stays the same in a fresh checkout.
Digest digest_of_preset(const Preset& preset, Memo<std::string, Digest>& digests) {
  ByteWriter contents;
  for (const std::string& file : dependencies(preset)) {
    contents(digests.get(file, [&] {
      const auto found = os::read_if_present(file, limits::kPackBytes);
      return Digest::of(found ? std::string_view(found->bytes) : "");
    }));
  }
  return Digest::of(contents.take());
}

Result<> check_is_ours(const std::string& page_path) {
  if (os::native_files()->status(page_path).kind == FileKind::Missing) return {};
  const auto page = os::read_if_present(page_path, limits::kPackBytes);
  if (page && page->bytes.find(kPageMark) != std::string::npos) return {};
  return in_file(page_path,
                 error(Code::CannotSave, "this would overwrite a page that is not a gallery"));
}

// A preset's file, and its name within that if the file is a pack of several.
struct Subject {
  std::string path;
  std::string entry;

  std::string named(const std::string& file) const {
    return entry.empty() ? file : fmt::format("{}({})", file, entry);
  }
};

struct Gallery {
  void declare(Arguments& arguments) {
    selection.declare(arguments, "Presets, packs, or folders to search for presets");
    arguments.add("--input", "IN.png", input_path, "Your screenshot, at the game's own size");
    arguments.add("--out", "DIR", folder,
                  "The folder for index.html and the pictures; run again to resume");
    arguments.require("--input");
    arguments.require("--out");
    arguments.add("--size", "WxH", frame.size, "The viewport (default: four times the input)");
    arguments.add("--aspect", "A", frame.aspect,
                  "The game's aspect ratio, such as 4:3 (default: the input's)");
    arguments.add("--time-limit", "SECONDS", time_limit,
                  "Give up on a preset after this long (default: 60)", 1);
    declare_backend(arguments, backend);
    common.declare(arguments);
  }

  std::vector<std::string> render_arguments(const Subject& subject, const std::string& stem) const {
    std::vector<std::string> words{"render",
                                   os::absolute_path(subject.path),
                                   "--input=" + os::absolute_path(input_path),
                                   "--output=" + stem + kPictureEnding,
                                   "--json",
                                   "--warm-up=auto",
                                   fmt::format("--warm-up-limit={}", kWarmUpLimit)};
    for (const auto& [option, value] : {std::pair{"--size=", frame.size},
                                        {"--aspect=", frame.aspect},
                                        {"--backend=", backend},
                                        {"--entry=", subject.entry}}) {
      if (!value.empty()) words.push_back(option + value);
    }
    std::ranges::move(common.as_arguments(), std::back_inserter(words));
    return words;
  }

  bool is_done(const Record& record, const std::string& inputs, const std::string& stem) const {
    if (record.inputs != inputs) return false;
    if (record.missed_time_limit > 0) return record.missed_time_limit >= time_limit;
    return std::ranges::all_of(
        std::array{kPictureEnding, kThumbnailEnding, kDetailEnding}, [&](const char* ending) {
          return os::native_files()->status(stem + ending).kind == FileKind::Regular;
        });
  }

  std::string stem_of(const Card& card) const {
    return path::join(os::absolute_path(folder), card.stem);
  }

  // Returns all that can be said of a preset without drawing it.
  Card make_card(const Result<Preset>& preset, const std::string& name, const Digest& setting) {
    Card card{name, "pictures/" + Digest::of(name).hex().substr(0, 16)};
    if (!preset) {
      card.failure = split(to_string(preset.error()), '\n').front();
      return card;
    }
    card.passes = preset->passes.size();
    for (const MenuEntry& entry :
         loader::build_menu(preset->parameters, std::vector<bool>(preset->parameters.size()))) {
      if (entry.kind != ParameterKind::Heading) card.labels.push_back(entry.label);
    }
    card.record.inputs = digest_of(setting, digest_of_preset(*preset, file_digests)).hex();
    const auto earlier = read_record(stem_of(card) + ".json");
    if (earlier && is_done(*earlier, card.record.inputs, stem_of(card))) {
      card.record = *earlier;
      ++resumed;
    } else {
      card.is_to_come = true;
    }
    return card;
  }

  // Fills in the card's record or its failure. An error ends the whole gallery.
  Result<> draw(const Subject& subject, Card& card) {
    const std::string stem = stem_of(card);
    card.is_to_come = false;
    os::remove_file(stem + ".json");
    ASSIGN_OR_RETURN(const ChildRun child, run_child(render_arguments(subject, stem), stem,
                                                     std::chrono::seconds(time_limit)));
    std::optional<Record> report = child.status == 0U ? decode_record(child.output) : std::nullopt;
    if (child.status && !report) {
      card.failure = child.cause;
      if (child.status == unsigned{kSystemFault}) status = kSystemFault;
      return {};
    }
    if (report) {
      RETURN_IF_FAILED(write_previews(stem));
      report->inputs = card.record.inputs;
      card.record = *report;
    } else {
      card.record.missed_time_limit = time_limit;
    }
    return write_output(stem + ".json", encode_record(card.record));
  }

  // If the card has no picture, prints why, and words that for the page.
  void report_failure(const Subject& subject, const PublicNames& names, Card& card) {
    if (card.record.missed_time_limit > 0) {
      card.failure = fmt::format("it was not drawn within {}; raise --time-limit to allow longer",
                                 count_of(card.record.missed_time_limit, "second"));
    }
    if (card.failure.empty()) return;
    ++failures;
    status = std::max(status, kBadInput);
    erase_progress_bar();
    print_line("FAILED {}: {}", subject.named(subject.path), card.failure);
    std::fflush(stdout);
    card.failure = names.without_folders(card.failure);
  }

  // Returns a digest of all that every picture depends on.
  Result<Digest> check_setting() const {
    RETURN_IF_FAILED(check_backend(backend));
    ASSIGN_OR_RETURN(const Image input, read_picture(input_path));
    ASSIGN_OR_RETURN(const Frame shape, frame.frame_for(input.size));
    RETURN_IF_FAILED(open_gpu(backend, Preset{}));
    return digest_of(version(), backend, input.size.width, input.pixels, shape.output_size.width,
                     shape.output_size.height, shape.original_aspect, common.wildcards,
                     common.entry);
  }

  Result<ExitStatus> run() {
    ASSIGN_OR_RETURN(const Digest setting, check_setting());
    ASSIGN_OR_RETURN(const OpenOptions options, common.open_options());
    ASSIGN_OR_RETURN(const Context context, common.context());
    const FileSystem& files = *context.options().files;
    const std::vector<std::string> presets = selection.find(files, ".slangp");
    if (presets.empty())
      return error(Code::FileNotFound, "there is no .slangp preset in the given paths");
    const std::string page_path = path::join(folder, "index.html");
    RETURN_IF_FAILED(check_is_ours(page_path));
    RETURN_IF_FAILED(os::create_folders(path::join(folder, "pictures")));
    const PublicNames names(files, selection.paths);

    std::vector<Subject> subjects;
    std::vector<Card> cards;
    loader::open_each(context, presets, options, [&](const loader::OpenedPreset& opened) {
      const Subject& subject = subjects.emplace_back(Subject{opened.path, opened.entry});
      cards.push_back(
          make_card(opened.preset, subject.named(names.name_of(subject.path)), setting));
      report_failure(subject, names, cards.back());
    });
    const auto write_page = [&] {
      return write_output(page_path, gallery_page(names.title(), cards));
    };
    RETURN_IF_FAILED(write_page());
    const Progress progress = progress_bar("Drawing");
    for (std::size_t i = 0, drawn = 0; i < cards.size(); ++i) {
      if (!cards[i].is_to_come) continue;
      RETURN_IF_FAILED(draw(subjects[i], cards[i]));
      report_failure(subjects[i], names, cards[i]);
      if (is_page_due(++drawn, cards.size())) RETURN_IF_FAILED(write_page());
      if (progress) progress(i + 1, cards.size());
    }
    RETURN_IF_FAILED(write_page());
    erase_progress_bar();
    print_line("{} shows {} of {}; {} failed, {} kept from an earlier run", page_path,
               cards.size() - failures, count_of(cards.size(), "preset"), failures, resumed);
    return status;
  }

  Selection selection;
  std::string input_path;
  std::string folder;
  FrameOptions frame;
  std::uint32_t time_limit = 60;
  std::string backend;
  CommonOptions common;

  Memo<std::string, Digest> file_digests;
  std::size_t resumed = 0;
  std::size_t failures = 0;
  ExitStatus status = kDone;
};

}  // namespace

const Command kGallery{"gallery",
                       "Draw many presets over your screenshot, into one page to choose from",
                       "  halation gallery slang-shaders/crt --input game.png --out gallery/\n"
                       "  halation gallery slang-shaders --exclude bezel --input game.png --out "
                       "gallery/ --size 1440x1080",
                       declare<Gallery>};

}  // namespace halation::cli
