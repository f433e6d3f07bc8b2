// Metal, drawing into a texture, with frames in flight.
#include "runtime/device/headless.hpp"

#include <algorithm>

#include "runtime/metal/backend.hpp"
#include "runtime/metal/device.hpp"

namespace halation::headless {
namespace {

namespace metal = runtime::metal;
using metal::Id;

class MetalGpu final : public GpuOf<&Handles::metal, &Targets::metal, metal::create_backend> {
 public:
  MetalGpu(const metal::Api& api, bool bgra) : GpuOf(Api::Metal, bgra), device_{api, {}} {}
  ~MetalGpu() override { MetalGpu::wait(); }

  Result<> open(std::uint32_t index) {
    const metal::Pool pool(calls_);
    device_.handle = find_device(index);
    if (!device_.handle)
      return index > 0 ? no_such_device(index) : error(Code::GpuError, "Metal has no device");
    queue_ = calls_.new_queue(device_.handle.get());
    if (!queue_) return metal::cannot_make("a queue");
    handles_.metal = {device_.handle.get(),
                      static_cast<std::uint32_t>(native_format(Format::R8G8B8A8_UNORM))};
    handles_.metal_queue = queue_.get();
    name_ = fmt::format("metal ({})", calls_.text(calls_.name_of_device(device_.handle.get())));
    return find_targets();
  }

  Result<> upload_input(const Image& image) override {
    return upload(input_, image.size, Format::R8G8B8A8_UNORM, image.pixels);
  }

  Result<> make_output(const Pixels& pixels) override {
    output_ = {};
    return upload(output_, pixels.size, pixels.format, pixels.bytes);
  }

  Result<> submit(const std::function<Result<>(const Targets&)>& record) override {
    return run([&](Submission& next) {
      return record({.metal = {next.commands.get(), input_.handle.get(), output_.handle.get()}});
    });
  }

  void wait() override {
    for (const Submission& each : submissions_) calls_.wait_for(each.commands.get());
  }

  Result<> copy_output(const Readback& copy) override {
    Submission& target = copies_.at(copy.slot);
    const std::size_t pitch = row_bytes(copy.size, copy.format);
    return run([&](Submission& next) -> Result<> {
      RETURN_IF_FAILED(reserve(target.buffer, pitch * copy.size.height));
      target.commands = calls_.retain(next.commands.get());
      return device_.download(next.commands.get(), output_, target.buffer, pitch);
    });
  }

  Result<> finish_read(const Readback& copy, const RowReader& read) override {
    const Submission& source = copies_.at(copy.slot);
    RETURN_IF_FAILED(device_.finish(source.commands.get()));
    read(source.buffer.bytes, row_bytes(copy.size, copy.format));
    return {};
  }

 private:
  struct Submission {
    metal::Object commands;
    metal::Buffer buffer;
  };

  // A program that does not link CoreGraphics gets no default device on macOS, and iOS has no list.
  metal::Object find_device(std::uint32_t index) const {
    using Create = Id (*)();
    if (const auto list =
            reinterpret_cast<Create>(metal::find_metal_function("MTLCopyAllDevices"))) {
      const metal::Object all(list(), {calls_.objc_release});
      return index < calls_.count_of(all.get()) ? calls_.retain(calls_.item_of(all.get(), index))
                                                : nullptr;
    }
    const auto create =
        reinterpret_cast<Create>(metal::find_metal_function("MTLCreateSystemDefaultDevice"));
    return {index == 0 ? create() : nullptr, {calls_.objc_release}};
  }

  metal::UInt native_format(Format format) const {
    return is_bgra(format) ? metal::MTLPixelFormatBGRA8Unorm : metal::to_metal(format);
  }

  Result<> reserve(metal::Buffer& buffer, std::size_t size) const {
    if (buffer.size >= size) return {};
    ASSIGN_OR_RETURN(buffer, device_.make_buffer(size));
    return {};
  }

  Result<> upload(metal::Texture& texture, Size size, Format format,
                  const std::vector<std::uint8_t>& pixels) {
    if (const std::uint32_t largest = DeviceTraits().largest_side;
        std::max(size.width, size.height) > largest)
      return error(Code::Limit, "{}x{} passes the device's limit of {} a side", size.width,
                   size.height, largest);
    return run([&](Submission& next) -> Result<> {
      if (texture.size != size) {
        ASSIGN_OR_RETURN(texture, device_.make_texture(size, native_format(format), 1));
      }
      RETURN_IF_FAILED(reserve(next.buffer, pixels.size()));
      std::ranges::copy(pixels, next.buffer.bytes);
      return device_.upload(next.commands.get(), next.buffer, row_bytes(size, format), texture);
    });
  }

  // Commits whatever `record` has recorded, even if it then fails.
  template <class Record>
  Result<> run(const Record& record) {
    const metal::Pool pool(calls_);
    Submission& next = submissions_[submitted_++ % submissions_.size()];
    calls_.wait_for(next.commands.get());
    next.commands = calls_.retain(calls_.begin_commands(queue_.get()));
    if (!next.commands) return metal::cannot_make("a command buffer");
    const Result<> recorded = catching([&] { return record(next); });
    calls_.commit(next.commands.get());
    return recorded;
  }

  metal::Device device_;
  const metal::Api& calls_ = device_.api;
  metal::Object queue_;
  metal::Texture input_;
  metal::Texture output_;
  std::array<Submission, 6> submissions_;  // An upload, a draw and a copy each take one.
  std::array<Submission, kReadSlots> copies_;
  std::size_t submitted_ = 0;
};

}  // namespace

Result<std::unique_ptr<Gpu>> open_metal(const GpuOptions& options) {
  ASSIGN_OR_RETURN(const metal::Api api, metal::Api::load());
  auto gpu = std::make_unique<MetalGpu>(api, options.bgra);
  RETURN_IF_FAILED(gpu->open(options.device));
  return std::unique_ptr<Gpu>(std::move(gpu));
}

}  // namespace halation::headless
