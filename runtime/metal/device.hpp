// Creates objects on the host's MTLDevice. The caller must have a Pool.
#pragma once

#include "runtime/device/backend.hpp"
#include "runtime/metal/api.hpp"

namespace halation::runtime::metal {

/// The quad has the last of Metal's buffer slots, which no uniform block takes.
inline constexpr UInt kQuadSlot = 30;

UInt to_metal(Format format);

/// The processor and the GPU both see its memory.
struct Buffer {
  Object handle;
  std::uint8_t* bytes = nullptr;
  std::size_t size = 0;
};

/// Only the GPU sees its memory. That is the one storage mode which suits Intel's GPUs and Apple's.
struct Texture {
  Object handle;
  Size size;
  std::vector<Object> levels{};  ///< A texture of several levels has a view of each.
  Buffer pixels{};               ///< A preset's texture has these until a frame uploads them.
};

struct Device {
  Result<Buffer> make_buffer(std::size_t size, const void* content = nullptr) const;
  Result<Texture> make_texture(Size size, UInt format, std::uint32_t levels) const;
  /// Returns a 2D view of one level of one layer.
  Result<Object> make_view(Id texture, UInt level, UInt layer) const;
  Result<Object> make_sampler(Sampler sampler) const;
  Result<Object> make_pipeline(const CompiledProgram<AnyTarget>& program,
                               PipelineState state) const;

  /// These copy the first level, whose rows are `pitch` bytes apart in the buffer.
  Result<> upload(Id commands, const Buffer& from, std::size_t pitch, const Texture& to) const;
  Result<> download(Id commands, const Texture& from, const Buffer& to, std::size_t pitch) const;
  /// Waits for a committed command buffer, and fails if the GPU gave up on it.
  Result<> finish(Id commands) const;

  Api api;
  Object handle;
};

inline Diagnostic cannot_make(const char* what) {
  return error(Code::GpuError, "Metal cannot make {}", what);
}

}  // namespace halation::runtime::metal
