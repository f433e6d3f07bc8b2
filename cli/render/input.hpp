// Where `render` gets its pictures.
#pragma once

#include <memory>
#include <thread>

#include "cli/render/channel.hpp"
#include "halation/image.hpp"
#include "halation/result.hpp"

namespace halation::cli {

struct InputPicture {
  Image image;
  std::string name{};  ///< It is its file's name, if it has a file.
};

class Input {
 public:
  enum class Kind { Still, Stream, Folder, Sequence };

  /// `path` is a picture, "-" for standard input, a folder, or a numbered sequence. All but a still
  /// are read ahead on a thread.
  static Result<std::unique_ptr<Input>> open(const std::string& path);
  ~Input();

  Kind kind() const { return kind_; }
  /// Returns the files that it reads, in order.
  const std::vector<std::string>& files() const { return files_; }
  std::uint32_t first_number() const { return first_number_; }
  /// Returns the file that would come next in a sequence, and is empty for any other input.
  const std::string& sequel() const { return sequel_; }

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
  std::uint32_t first_number_ = 1;
  std::string sequel_;
  Image still_;
  std::shared_ptr<Ahead> ahead_ = std::make_shared<Ahead>();
  std::thread reader_;
};

}  // namespace halation::cli
