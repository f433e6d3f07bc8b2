// The outer layer of a pack: numbered, compressed blobs, each stored once. See
// docs/pack-format.md.
#pragma once

#include <unordered_map>
#include <vector>

#include "core/digest.hpp"
#include "halation/result.hpp"

namespace halation::cache {

struct BlobRecord {
  std::uint32_t stored_size = 0;
  std::uint32_t size = 0;
};

class ContainerWriter {
 public:
  /// Returns the blob's number. Equal blobs share one.
  std::uint32_t add(std::string_view blob);

  /// Returns the bytes of the whole file. `root` is the blob that a reader starts from.
  Result<std::string> finish(std::uint32_t root) const;

 private:
  std::unordered_map<Digest, std::uint32_t> numbers_;
  std::vector<BlobRecord> records_;
  std::string frames_;
};

class Container {
 public:
  static bool has_signature(std::string_view bytes);

  /// Verifies the whole file's checksum, so that damage is found on opening and not during a game.
  static Result<Container> open(std::string bytes);

  std::uint32_t root() const { return root_; }
  /// Returns a blob's decompressed size, or 0 if there is no such blob.
  std::uint32_t size_of(std::uint32_t number) const;
  /// Returns a blob's compressed size, or 0 if there is no such blob.
  std::uint32_t stored_size_of(std::uint32_t number) const;
  std::size_t file_size() const { return bytes_.size(); }
  /// Decompresses a blob. Fails with Code::Limit if it would be larger than `limit` bytes.
  Result<std::string> blob(std::uint32_t number, std::size_t limit) const;

 private:
  std::string bytes_;
  std::uint32_t root_ = 0;
  std::vector<BlobRecord> records_;
  std::vector<std::size_t> offsets_;
};

Diagnostic damaged_pack(std::string_view cause);

}  // namespace halation::cache
