// Where `render` puts its pictures.
#pragma once

#include <future>

#include "cli/pictures/picture.hpp"
#include "cli/render/input.hpp"
#include "cli/render/protected_files.hpp"
#include "cli/render/sequence.hpp"
#include "runtime/device/headless.hpp"

namespace halation::cli {

/// Encodes and writes pictures on a thread of its own.
class Output {
 public:
  enum class Kind {
    File,      ///< It gets the last picture.
    Folder,    ///< It gets a picture for each of the input's files, under the same name.
    Stream,    ///< It gets every picture.
    Sequence,  ///< So does this.
  };

  /// Each frame makes `subframes` pictures. `kept` must outlive the output.
  static Result<std::unique_ptr<Output>> open(const std::string& path, ColorSpace space,
                                              std::uint32_t subframes, const Input& input,
                                              const ProtectedFiles& kept);
  ~Output() { queue_.close(); }

  Kind kind() const { return kind_; }

  /// Queues a picture. `name` is that of its input. It fails if an earlier picture did.
  Result<> write(headless::Pixels pixels, PictureName name);
  /// Waits until all is written.
  Result<> finish();

 private:
  struct Queued {
    headless::Pixels pixels;
    PictureName name;
  };

  Result<PictureFormat> format_for(const std::string& path) const;
  std::string next_path(const PictureName& name);
  Result<> write_now(Queued picture);

  Kind kind_ = Kind::File;
  std::string path_;
  Sequence sequence_;
  std::uint64_t first_number_ = 1;
  std::uint64_t subframes_ = 1;
  std::uint64_t written_ = 0;
  ColorSpace space_ = ColorSpace::Sdr;
  const ProtectedFiles* kept_ = nullptr;
  Channel<Queued> queue_;
  std::shared_future<Result<>> writer_;  // It comes last, so that it ends before the rest.
};

}  // namespace halation::cli
