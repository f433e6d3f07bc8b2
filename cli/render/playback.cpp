#include "cli/render/playback.hpp"

#include "cli/common.hpp"
#include "cli/render/warm_up.hpp"

namespace halation::cli {
namespace {

class Playback {
 public:
  Playback(Input& input, Renderer& renderer, Output* output, const PlaybackOptions& options)
      : input_(input), renderer_(renderer), output_(output), options_(options) {}

  Result<Played> run() {
    const Result<> drawn = draw_all();
    erase_progress_bar();
    if (output_ != nullptr) {
      if (writes(Output::Kind::File) && is_whole_) RETURN_IF_FAILED(read_output());
      RETURN_IF_FAILED(write_pending());
      RETURN_IF_FAILED(output_->finish());
    }
    RETURN_IF_FAILED(drawn);
    return std::move(played_);
  }

 private:
  bool writes(Output::Kind kind) const { return output_ != nullptr && output_->kind() == kind; }

  Result<> draw_all() {
    const std::size_t known = input_.kind() == Input::Kind::Stream ? 0 : input_.files().size();
    const std::size_t count = options_.frames > 0 ? options_.frames : known;
    const Progress progress = count > 0 ? progress_bar("Rendering") : Progress();
    while (count == 0 || played_.frames < count) {
      // Whoever feeds the stream may be waiting for this frame before it sends the next.
      if (!input_.is_ready()) RETURN_IF_FAILED(write_pending());
      ASSIGN_OR_RETURN(std::optional<InputPicture> picture, input_.next());
      if (!picture) break;
      if (options_.scroll > 0)
        picture->image =
            headless::scrolled(std::move(picture->image), (played_.frames + 1) * options_.scroll);
      RETURN_IF_FAILED(draw(*std::move(picture)));
      if (progress) progress(played_.frames, count);
    }
    return {};
  }

  Result<> draw(InputPicture picture) {
    ASSIGN_OR_RETURN(Frame frame, options_.frame.frame_for(picture.image.size));
    // A game may change its size, but a video cannot.
    const bool is_video = writes(Output::Kind::Stream) ||
                          (!options_.separates_pictures && !writes(Output::Kind::Folder));
    if (played_.frames > 0 && is_video) frame.output_size = renderer_.frame().output_size;
    is_whole_ = false;
    name_ = std::move(picture.name);
    RETURN_IF_FAILED(renderer_.show(picture.image, frame));
    played_.last_picture = std::move(picture.image);
    if (played_.frames == 0 || options_.separates_pictures) RETURN_IF_FAILED(warm_up());
    const bool takes_subframes = writes(Output::Kind::Stream) || writes(Output::Kind::Sequence);
    RETURN_IF_FAILED(renderer_.draw([&] { return takes_subframes ? read_output() : Result<>(); }));
    is_whole_ = true;
    ++played_.frames;
    return writes(Output::Kind::Folder) ? read_output() : Result<>();
  }

  Result<> warm_up() {
    renderer_.restart();
    if (options_.warms_up_until_settled) {
      ASSIGN_OR_RETURN(const bool has_settled, settle(renderer_, options_.warm_up_frames));
      played_.has_settled &= has_settled;
    } else {
      for (std::uint32_t i = 0; i < options_.warm_up_frames; ++i)
        RETURN_IF_FAILED(renderer_.draw());
    }
    played_.warm_up_frames += renderer_.frame().frame_count;
    return {};
  }

  // The picture before this one is fetched only now, so that the GPU has work in the meantime.
  Result<> read_output() {
    ASSIGN_OR_RETURN(const headless::Readback readback, renderer_.gpu().begin_read());
    RETURN_IF_FAILED(write_pending());
    pending_ = readback;
    pending_name_ = name_;
    return {};
  }

  Result<> write_pending() {
    if (!pending_) return {};
    const headless::Readback readback = *pending_;
    pending_.reset();
    ASSIGN_OR_RETURN(headless::Pixels pixels, renderer_.gpu().finish_read(readback));
    return output_->write(std::move(pixels), pending_name_);
  }

  Input& input_;
  Renderer& renderer_;
  Output* output_;
  const PlaybackOptions& options_;
  Played played_;
  bool is_whole_ = false;  // The output image holds a finished frame.
  PictureName name_;
  std::optional<headless::Readback> pending_;
  PictureName pending_name_;
};

}  // namespace

Result<Played> play(Input& input, Renderer& renderer, Output* output,
                    const PlaybackOptions& options) {
  return Playback(input, renderer, output, options).run();
}

}  // namespace halation::cli
