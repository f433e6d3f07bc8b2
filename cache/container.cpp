#include "cache/container.hpp"

#include <zstd.h>

#include "core/bytes.hpp"
#include "core/errors.hpp"
#include "core/limits.hpp"

namespace halation::cache {

void fields(auto& archive, MaybeConst<BlobRecord> auto& record) {
  archive(record.stored_size, record.size);
}

namespace {

constexpr std::string_view kSignature = "\x89HALPACK";
constexpr std::uint32_t kVersion = 1;
constexpr std::size_t kChecksumBytes = 16;

// In a browser every load goes through a pack, so making one must be quick.
#ifdef __EMSCRIPTEN__
constexpr int kCompressionLevel = 1;
#else
constexpr int kCompressionLevel = 12;
#endif

}  // namespace

Diagnostic damaged_pack(std::string_view cause) {
  return error(Code::BadPack, "the pack is damaged: {}; copy or build it again", cause);
}

std::uint32_t ContainerWriter::add(std::string_view blob) {
  const auto [entry, is_new] = numbers_.try_emplace(Digest::of(blob), records_.size());
  if (!is_new) return entry->second;
  std::string frame(ZSTD_compressBound(blob.size()), '\0');
  const std::size_t size =
      ZSTD_compress(frame.data(), frame.size(), blob.data(), blob.size(), kCompressionLevel);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  frames_.append(frame, 0, size);
  records_.push_back({static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(blob.size())});
  return entry->second;
}

Result<std::string> ContainerWriter::finish(std::uint32_t root) const {
  std::string bytes = std::string(kSignature) + to_bytes(kVersion, root, records_) + frames_;
  bytes += to_bytes(Digest::of(bytes));
  if (bytes.size() <= limits::kPackBytes) return bytes;
  return error(Code::Limit, "the pack would be larger than the limit of {} MiB",
               limits::kPackBytes / limits::kMebibyte);
}

bool Container::has_signature(std::string_view bytes) { return bytes.starts_with(kSignature); }

Result<Container> Container::open(std::string bytes) {
  if (!has_signature(bytes)) return error(Code::BadPack, "this is not a Halation pack");
  if (bytes.size() < kSignature.size() + kChecksumBytes) return damaged_pack("it is truncated");
  const std::string_view body(bytes.data(), bytes.size() - kChecksumBytes);
  if (!bytes.ends_with(to_bytes(Digest::of(body))))
    return damaged_pack("its checksum is wrong, or it is truncated");

  ByteReader reader(body.substr(kSignature.size()));
  std::uint32_t version = 0;
  reader(version);
  if (version != kVersion) {
    return error(
        Code::BadPack,
        "the pack has format version {}, and this Halation reads version {}; update Halation",
        version, kVersion);
  }
  Container container;
  reader(container.root_, container.records_);
  std::uint64_t offset = body.size() - reader.rest().size();  // The sum may exceed 32 bits.
  for (const BlobRecord& record : container.records_) {
    container.offsets_.push_back(static_cast<std::size_t>(offset));
    offset += record.stored_size;
  }
  if (!reader.ok() || offset != body.size())
    return damaged_pack("its table of parts does not match its size");
  container.bytes_ = std::move(bytes);
  return container;
}

std::uint32_t Container::size_of(std::uint32_t number) const {
  return number < records_.size() ? records_[number].size : 0;
}

std::uint32_t Container::stored_size_of(std::uint32_t number) const {
  return number < records_.size() ? records_[number].stored_size : 0;
}

Result<std::string> Container::blob(std::uint32_t number, std::size_t limit) const {
  if (number >= records_.size()) return damaged_pack("it refers to a missing part");
  const BlobRecord& record = records_[number];
  const char* frame = &bytes_[offsets_[number]];
  if (ZSTD_getFrameContentSize(frame, record.stored_size) != record.size)
    return damaged_pack("a part has an impossible size");
  if (record.size > limit) {
    return error(Code::Limit, "a part of the pack expands to more than the limit of {} MiB",
                 limit / limits::kMebibyte);
  }
  std::string blob(record.size, '\0');
  if (ZSTD_decompress(blob.data(), blob.size(), frame, record.stored_size) != blob.size()) {
    return damaged_pack("a part does not decompress");
  }
  return blob;
}

}  // namespace halation::cache
