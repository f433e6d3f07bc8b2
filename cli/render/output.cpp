#include "cli/render/output.hpp"

#include "cli/common.hpp"
#include "cli/os/os.hpp"
#include "cli/pictures/ppm.hpp"
#include "cli/render/renderer.hpp"
#include "core/files/path.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"

namespace halation::cli {
namespace {

// For a still, the "%d" in a name such as "50%darker.png" is the start of a word.
bool is_numbered(const std::string& path, const Input& input) {
  const auto sequence = Sequence::parse(path);
  if (!sequence) return false;
  const char next = lower_ascii(sequence->after).c_str()[0];
  return input.kind() != Input::Kind::Still || sequence->digits > 1 || next < 'a' || next > 'z';
}

Output::Kind kind_of(const std::string& path, const Input& input) {
  if (path == kStandardStream) return Output::Kind::Stream;
  if (is_numbered(path, input)) return Output::Kind::Sequence;
  const bool names_folder =
      path::extension(path).empty() || os::native_files()->status(path).kind == FileKind::Folder;
  return input.kind() != Input::Kind::Still && names_folder ? Output::Kind::Folder
                                                            : Output::Kind::File;
}

}  // namespace

Result<std::unique_ptr<Output>> Output::open(const std::string& path, ColorSpace space,
                                             std::uint32_t subframes, const Input& input,
                                             const ProtectedFiles& kept) {
  auto output = std::make_unique<Output>();
  const Kind kind = output->kind_ = kind_of(path, input);
  output->path_ = path;
  output->sequence_ = Sequence::parse(path).value_or(Sequence{});
  output->first_number_ = input.first_number();
  output->subframes_ = subframes;
  output->space_ = space;
  output->kept_ = &kept;
  if (kind == Kind::Folder && input.kind() == Input::Kind::Stream) {
    return usage_error("a stream's pictures have no names, so number them, as in '{}'",
                       path::join(path, "%04d.png"));
  }
  if (kind == Kind::Stream && os::standard_output_is_terminal())
    return usage_error("'--output -' writes PPM pictures to a pipe, and this is a terminal");
  if (kind != Kind::Folder) RETURN_IF_FAILED(output->format_for(path));
  if (kind == Kind::Stream) RETURN_IF_FAILED(kept.check_standard_output());
  if (kind == Kind::File) RETURN_IF_FAILED(kept.check(path));
  // A pipe does not say which file it is fed from.
  if (kind == Kind::File && input.reads_standard_input() && is_ppm_video(path)) {
    return in_file(path,
                   error(Code::CannotSave,
                         "this would replace a video, which may be the input, with one frame"));
  }

  output->writer_ = std::async(std::launch::async, [self = output.get()] {
    Result<> written;
    while (written) {
      std::optional<Queued> picture = self->queue_.pop();
      if (!picture) break;
      written = catching([&] { return self->write_now(*std::move(picture)); });
    }
    self->queue_.close();
    return written;
  });
  return output;
}

Result<> Output::write(headless::Pixels pixels, PictureName name) {
  return queue_.push({std::move(pixels), std::move(name)}) ? Result<>() : finish();
}

Result<> Output::finish() {
  queue_.close();
  return writer_.get();
}

Result<PictureFormat> Output::format_for(const std::string& path) const {
  if (kind_ == Kind::Stream) return PictureFormat::Ppm;
  ASSIGN_OR_RETURN(const PictureFormat format, format_of(path));
  if (space_ != ColorSpace::Sdr && format != PictureFormat::Png && format != PictureFormat::Ppm)
    return usage_error("an HDR picture needs 16 bits, so name a .png or a .ppm, not '{}'", path);
  return format;
}

std::string Output::next_path(const PictureName& name) {
  if (kind_ == Kind::Sequence) {
    const std::uint64_t index = written_++;
    const std::uint64_t frame = name.number ? *name.number - first_number_ : index / subframes_;
    return sequence_.path_of(first_number_ + frame * subframes_ + index % subframes_);
  }
  if (kind_ != Kind::Folder) return path_;
  const std::string path = path::join(path_, name.file);
  return format_for(path) ? path : path + ".png";
}

Result<> Output::write_now(Queued picture) {
  const std::string path = next_path(picture.name);
  ASSIGN_OR_RETURN(const PictureFormat format, format_for(path));
  headless::Pixels& pixels = picture.pixels;
  ASSIGN_OR_RETURN(const std::string bytes,
                   space_ == ColorSpace::Sdr
                       ? encode({pixels.size, std::move(pixels.bytes)}, format)
                       : encode_hdr(to_floats(pixels), space_, format));
  if (kind_ == Kind::Stream) return write_standard_output(bytes);
  RETURN_IF_FAILED(kept_->check(path));
  return write_output(path, bytes);
}

}  // namespace halation::cli
