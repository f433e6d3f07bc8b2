#include "cli/render/input.hpp"

#include <algorithm>

#include "cli/common.hpp"
#include "cli/os/os.hpp"
#include "cli/pictures/picture.hpp"
#include "cli/pictures/ppm.hpp"
#include "cli/render/sequence.hpp"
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

Next read_from_stream(std::size_t index) {
  auto image = read_ppm(os::read_standard_input);
  if (image && !*image && index == 0) image = error(Code::BadImage, "the stream is empty");
  if (!image) {
    Diagnostic failure = in_file("standard input", image.error());
    failure.message = fmt::format("picture {}: {}", index + 1, failure.message);
    return failure;
  }
  std::optional<Image>& picture = *image;
  return picture ? Next(InputPicture{*std::move(picture)}) : Next();
}

Next read_from_files(const std::vector<std::string>& files, std::size_t index) {
  if (index == files.size()) return {};
  ASSIGN_OR_RETURN(Image image, read_picture(files[index]));
  return {InputPicture{std::move(image), std::string(path::name(files[index]))}};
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
  kind_ == Kind::Stream ? reader_.detach() : reader_.join();
}

Result<> Input::find_files(const std::string& path) {
  const FileKind found = os::native_files()->status(path).kind;
  const auto sequence = found == FileKind::Missing ? Sequence::parse(path) : std::nullopt;
  if (found != FileKind::Folder && !sequence) {
    files_ = {path};
    return {};
  }
  kind_ = sequence ? Kind::Sequence : Kind::Folder;
  const std::string folder = os::absolute_path(sequence ? std::string(path::folder(path)) : path);
  if (os::native_files()->status(folder).kind == FileKind::Missing)
    return in_file(path, error(Code::FileNotFound, "there is no such folder"));
  ASSIGN_OR_RETURN(std::vector<std::string> names, os::list_folder(folder));
  std::erase_if(names, [&](const std::string& name) {
    return sequence ? !sequence->number_of(name) : name.starts_with('.') || !is_picture_name(name);
  });
  if (names.empty()) return in_file(path, error(Code::FileNotFound, "there is no picture here"));
  std::ranges::sort(names, {}, sort_key);
  for (const std::string& name : names) files_.push_back(path::join(folder, name));
  if (!sequence) return {};
  first_number_ = sequence->number_of(names.front()).value_or(1);
  sequel_ = sequence->path_of(std::uint64_t{sequence->number_of(names.back()).value_or(0)} + 1);
  return {};
}

void Input::start_reading() {
  reader_ = std::thread([ahead = ahead_, files = files_] {
    for (std::size_t index = 0;; ++index) {
      Next next = catching(
          [&] { return files.empty() ? read_from_stream(index) : read_from_files(files, index); });
      const bool is_last = !next || !*next;
      if (!ahead->push(std::move(next)) || is_last) return;
    }
  });
}

Next Input::next() {
  if (kind_ == Kind::Still) return {InputPicture{still_, std::string(path::name(files_.front()))}};
  return ahead_->pop().value_or(Next());
}

}  // namespace halation::cli
