#include "cli/render/input.hpp"

#include <algorithm>

#include "cli/common.hpp"
#include "cli/os/os.hpp"
#include "cli/pictures/picture.hpp"
#include "cli/pictures/ppm.hpp"
#include "core/files/path.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"

namespace halation::cli {
namespace {

using Next = Result<std::optional<InputPicture>>;

// Pads each number, so that "frame9" sorts before "frame10".
std::string sort_key(const std::string& name) {
  std::string key;
  for (auto at = name.begin(); at != name.end();) {
    const auto end = std::find_if_not(at, name.end(), is_digit);
    key += end == at ? std::string(1, *at) : fmt::format("{:0>20}", std::string(at, end));
    at = std::max(end, at + 1);
  }
  return key + name;
}

// The files of a folder or of a sequence.
struct Listing {
  std::string folder;
  std::optional<Sequence> sequence;
  std::vector<std::string> pictures{};  // Their names, in the order of drawing.
  std::vector<std::string> left_out{};
  std::vector<std::string> subfolders{};
};

// Returns nothing if `path` names one file.
Result<std::optional<Listing>> list_pictures(const std::string& path) {
  const auto kind_of = [](const std::string& each) {
    return os::native_files()->status(each).kind;
  };
  const auto sequence = kind_of(path) == FileKind::Missing ? Sequence::parse(path) : std::nullopt;
  if (kind_of(path) != FileKind::Folder && !sequence) return {std::nullopt};
  Listing listing{os::absolute_path(sequence ? std::string(path::folder(path)) : path), sequence};
  if (kind_of(listing.folder) == FileKind::Missing)
    return in_file(path, error(Code::FileNotFound, "there is no such folder"));
  ASSIGN_OR_RETURN(std::vector<std::string> names, os::list_folder(listing.folder));
  std::ranges::sort(names, {}, sort_key);
  for (std::string& name : names) {
    if (sequence ? !sequence->number_in(name) : name.starts_with('.')) continue;
    if (kind_of(path::join(listing.folder, name)) == FileKind::Folder) {
      listing.subfolders.push_back(std::move(name));
      continue;
    }
    const bool is_drawn = sequence ? sequence->holds(name) : is_picture_name(name);
    (is_drawn ? listing.pictures : listing.left_out).push_back(std::move(name));
  }
  return std::optional(std::move(listing));
}

Next read_from_stream(const ByteSource& source, const std::string& name, std::size_t index) {
  auto image = read_ppm(source);
  if (image && !*image && index == 0) image = error(Code::BadImage, "the stream is empty");
  if (!image) {
    Diagnostic failure = in_file(name, image.error());
    failure.message = fmt::format("picture {}: {}", index + 1, failure.message);
    return failure;
  }
  std::optional<Image>& picture = *image;
  return picture ? Next(InputPicture{*std::move(picture)}) : Next(std::nullopt);
}

Next read_from_files(const std::vector<std::string>& files, const std::optional<Sequence>& sequence,
                     std::size_t index) {
  if (index == files.size()) return {std::nullopt};
  ASSIGN_OR_RETURN(Image image, read_picture(files[index]));
  const std::string name(path::name(files[index]));
  return {
      InputPicture{std::move(image), {name, sequence ? sequence->number_in(name) : std::nullopt}}};
}

}  // namespace

Result<std::unique_ptr<Input>> Input::open(const std::string& path) {
  auto input = std::make_unique<Input>();
  if (path == kStandardStream) {
    if (os::standard_input_is_terminal())
      return usage_error("'--input -' reads PPM pictures from a pipe, and this is a terminal");
    input->kind_ = Kind::Stream;
  } else {
    RETURN_IF_FAILED(input->find_files(path));
  }
  if (input->kind_ != Kind::Still) {
    input->start_reading();
    return input;
  }
  Result<Image> still = read_picture(path);
  if (!still && is_foreign_name(path)) {
    Diagnostic failure = still.error();
    failure.message +=
        "; for a video, pipe 'ffmpeg -i FILE -f image2pipe -c:v ppm -' into '--input -'";
    return failure;
  }
  ASSIGN_OR_RETURN(input->still_, std::move(still));
  return input;
}

Input::~Input() {
  ahead_->close();
  if (!reader_.joinable()) return;
  // The other end of a pipe may never write again.
  reads_standard_input() ? reader_.detach() : reader_.join();
}

std::vector<std::string> Input::list(const std::string& path) {
  const auto listing = list_pictures(path);
  return listing && *listing ? (*listing)->pictures : std::vector<std::string>{};
}

Result<> Input::find_files(const std::string& path) {
  ASSIGN_OR_RETURN(const std::optional<Listing> listing, list_pictures(path));
  if (!listing) {
    files_ = {path};
    kind_ = is_ppm_video(path) ? Kind::Stream : Kind::Still;
    return {};
  }
  sequence_ = listing->sequence;
  kind_ = sequence_ ? Kind::Sequence : Kind::Folder;
  for (const std::string& name : listing->left_out) {
    print_note("'{}' is left out, since {}", name,
               sequence_ ? "its number has different zero padding"
                         : "it does not have the extension of a PNG, JPEG, TGA, BMP or PPM");
  }
  for (const std::string& name : listing->subfolders)
    print_note("'{}' is left out, since it is a folder", name);
  if (listing->pictures.empty())
    return in_file(path, error(Code::FileNotFound, "there is no picture here"));
  for (const std::string& name : listing->pictures)
    files_.push_back(path::join(listing->folder, name));
  if (sequence_) first_number_ = sequence_->number_in(listing->pictures.front()).value_or(1);
  return {};
}

void Input::start_reading() {
  std::function<Next(std::size_t)> read;
  if (kind_ != Kind::Stream) {
    read = std::bind_front(read_from_files, files_, sequence_);
  } else if (reads_standard_input()) {
    read = std::bind_front(read_from_stream, os::read_standard_input, "standard input");
  } else {
    read = std::bind_front(read_from_stream, file_source(files_.front()), files_.front());
  }
  reader_ = std::thread([ahead = ahead_, read = std::move(read)] {
    for (std::size_t index = 0;; ++index) {
      Next next = catching([&] { return read(index); });
      const bool is_last = !next || !*next;
      if (!ahead->push(std::move(next)) || is_last) return;
    }
  });
}

Next Input::next() {
  if (kind_ == Kind::Still) return {InputPicture{still_}};
  return ahead_->pop().value_or(Next(std::nullopt));
}

}  // namespace halation::cli
