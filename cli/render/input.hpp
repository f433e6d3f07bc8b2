// Where `render` gets its pictures.
#pragma once

#include <memory>
#include <thread>

#include "cli/render/channel.hpp"
#include "cli/render/sequence.hpp"
#include "halation/image.hpp"
#include "halation/result.hpp"

namespace halation::cli {

/// What an output needs to name a picture after its input.
struct PictureName {
  std::string file{};                     ///< The file's name, if it has a file of its own.
  std::optional<std::uint64_t> number{};  ///< Its number, if it is part of a sequence.
};

struct InputPicture {
  Image image;
  PictureName name{};
};

class Input {
 public:
  enum class Kind {
    Still,
    Stream,  ///< PPM pictures one after another, on standard input or in one file.
    Folder,
    Sequence,
  };

  /// `path` is a picture, a PPM video, "-" for standard input, a folder, or a numbered sequence.
  /// All but a still are read ahead on a thread.
  static Result<std::unique_ptr<Input>> open(const std::string& path);
  ~Input();
  /// Returns the pictures that a folder or a sequence now has, and none for any other input.
  static std::vector<std::string> list(const std::string& path);

  Kind kind() const { return kind_; }
  /// Returns the files that it reads, in order.
  const std::vector<std::string>& files() const { return files_; }
  bool reads_standard_input() const { return files_.empty(); }
  std::uint64_t first_number() const { return first_number_; }

  /// Returns whether `next` would return without waiting.
  bool is_ready() const { return kind_ == Kind::Still || !ahead_->is_empty(); }
  /// Returns the next picture, or nothing at the end. A still has no end.
  Result<std::optional<InputPicture>> next();

 private:
  using Ahead = Channel<Result<std::optional<InputPicture>>>;

  Result<> find_files(const std::string& path);
  void start_reading();

  Kind kind_ = Kind::Still;
  std::vector<std::string> files_;
  std::uint64_t first_number_ = 1;
  std::optional<Sequence> sequence_;
  Image still_;
  std::shared_ptr<Ahead> ahead_ = std::make_shared<Ahead>();
  std::thread reader_;
};

}  // namespace halation::cli
