// Direct3D 12, drawing into a texture, with frames in flight.
#include "runtime/direct3d/headless.hpp"
#include "runtime/d3d12/backend.hpp"
#include "runtime/d3d12/device.hpp"

namespace halation::headless {
namespace {

using runtime::d3d12::Download;
using runtime::d3d12::kReadable;
using runtime::d3d12::place_in_buffer;
using runtime::d3d12::place_in_texture;
using runtime::d3d12::transition;
using Commands = ID3D12GraphicsCommandList;
using GpuImage = runtime::d3d12::Device::Image;

constexpr std::uint32_t kFramesInFlight = 3;

class D3D12Gpu final
    : public GpuOf<&Handles::d3d12, &Targets::d3d12, runtime::d3d12::create_backend> {
 public:
  explicit D3D12Gpu(const GpuOptions& options) : GpuOf(Api::D3D12, options.bgra) {}
  ~D3D12Gpu() override { D3D12Gpu::wait(); }

  Result<> open(const GpuOptions& options) {
    const auto create = os::function_in<PFN_D3D12_CREATE_DEVICE>(L"d3d12.dll", "D3D12CreateDevice");
    if (create == nullptr) return error(Code::GpuError, "d3d12.dll cannot be loaded");
    ASSIGN_OR_RETURN(const Adapter adapter, Adapter::find(options.device));
    RETURN_IF_FAILED(
        check(create(adapter.handle.Get(), D3D_FEATURE_LEVEL_11_0, IID_PPV_ARGS(&device_.handle)),
              "create a device"));
    const D3D12_COMMAND_QUEUE_DESC direct{D3D12_COMMAND_LIST_TYPE_DIRECT};
    RETURN_IF_FAILED(
        check(device_->CreateCommandQueue(&direct, IID_PPV_ARGS(&queue_)), "create a queue"));
    RETURN_IF_FAILED(check(device_->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(&fence_)),
                           "create a fence"));
    handles_.d3d12 = {device_.handle.Get(), kFramesInFlight,
                      static_cast<std::uint32_t>(native_format(Format::R8G8B8A8_UNORM))};
    RETURN_IF_FAILED(find_targets());
    name_ = fmt::format("d3d12 ({})", adapter.name);
    return {};
  }

  // The next submission uploads the pixels.
  Result<> upload_input(const Image& image) override {
    if (image.size != input_.description.size) {
      ASSIGN_OR_RETURN(input_, device_.make_image({PlannedImage::Role::Texture, image.size},
                                                  native_format(Format::R8G8B8A8_UNORM), &image));
      input_.upload.Reset();
    }
    input_pixels_ = image.pixels;
    has_new_input_ = true;
    return {};
  }

  Result<> make_output(const Pixels& pixels) override {
    const Size size = pixels.size;
    const DXGI_FORMAT format = native_format(pixels.format);
    const Image rows{size, pixels.bytes};
    ASSIGN_OR_RETURN(output_, device_.make_image({PlannedImage::Role::Texture, size, pixels.format},
                                                 format, &rows));
    // The image has given the pixels and their layout, but the output must be a render target.
    ASSIGN_OR_RETURN(output_.texture, device_.make_texture(size, 1, 1, format,
                                                           D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET,
                                                           D3D12_RESOURCE_STATE_RENDER_TARGET));
    return {};
  }

  Result<> submit(const std::function<Result<>(const Targets&)>& record) override {
    return execute([&](Commands& commands) {
      return record({.d3d12 = {&commands, input_.texture.Get(), output_.texture.Get()}});
    });
  }

  void wait() override { wait_for(submitted_); }

  Result<> copy_output(const Readback& copy) override {
    Copy& target = copies_.at(copy.slot);
    if (target.output.Get() != output_.texture.Get()) {
      wait_for(target.submission);
      ASSIGN_OR_RETURN(target.download, device_.make_download(*output_.texture.Get()));
      target.output = output_.texture;
    }
    target.submission = submitted_ + 1;
    return execute([&](Commands& commands) {
      target.download.record(commands, output_.texture.Get(), D3D12_RESOURCE_STATE_RENDER_TARGET);
      return Result<>();
    });
  }

  Result<> finish_read(const Readback& copy, const RowReader& read) override {
    const Copy& source = copies_.at(copy.slot);
    wait_for(source.submission);
    return source.download.read(read);
  }

 private:
  // A submission keeps what it uses alive until it has finished.
  struct Submission {
    ComPtr<ID3D12CommandAllocator> allocator;
    ComPtr<Commands> commands;
    GpuImage input;
    GpuImage output;
    runtime::d3d12::Buffer staging;
    std::size_t staging_bytes = 0;
  };

  struct Copy {
    Download download;
    ComPtr<ID3D12Resource> output;  // The download suits this texture.
    UINT64 submission = 0;
  };

  DXGI_FORMAT native_format(Format format) const { return host_format(format, is_bgra(format)); }

  // Without an event, the call blocks. A removed device reports every value as reached.
  void wait_for(UINT64 submission) const {
    if (fence_ && fence_->GetCompletedValue() < submission)
      fence_->SetEventOnCompletion(submission, nullptr);
  }

  static void upload(Commands& commands, GpuImage& image, D3D12_RESOURCE_STATES state) {
    if (!image.upload) return;
    const auto to = place_in_texture(image.texture.Get(), 0);
    const auto from = place_in_buffer(image.upload.Get(), image.footprint);
    transition(commands, image.texture.Get(), 0, state, D3D12_RESOURCE_STATE_COPY_DEST);
    commands.CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
    transition(commands, image.texture.Get(), 0, D3D12_RESOURCE_STATE_COPY_DEST, state);
    image.upload.Reset();
  }

  Result<> stage_input(Submission& submission) {
    const D3D12_SUBRESOURCE_FOOTPRINT& layout = input_.footprint.Footprint;
    if (const std::size_t bytes = std::size_t{layout.RowPitch} * layout.Height;
        submission.staging_bytes < bytes) {
      ASSIGN_OR_RETURN(submission.staging, device_.make_buffer(D3D12_HEAP_TYPE_UPLOAD, bytes));
      submission.staging_bytes = bytes;
    }
    runtime::copy_rows(input_pixels_.data(), 4 * layout.Width, submission.staging.mapped,
                       layout.RowPitch, input_.description.size);
    input_.upload = submission.staging.resource;
    has_new_input_ = false;
    return {};
  }

  Result<> begin_commands(Submission& submission) const {
    constexpr D3D12_COMMAND_LIST_TYPE kDirect = D3D12_COMMAND_LIST_TYPE_DIRECT;
    constexpr const char* kAction = "begin a command list";
    if (submission.commands) {
      RETURN_IF_FAILED(check(submission.allocator->Reset(), kAction));
      return check(submission.commands->Reset(submission.allocator.Get(), nullptr), kAction);
    }
    RETURN_IF_FAILED(check(
        device_->CreateCommandAllocator(kDirect, IID_PPV_ARGS(&submission.allocator)), kAction));
    return check(device_->CreateCommandList(0, kDirect, submission.allocator.Get(), nullptr,
                                            IID_PPV_ARGS(&submission.commands)),
                 kAction);
  }

  template <class Record>
  Result<> execute(const Record& record) {
    if (submitted_ >= kFramesInFlight) wait_for(submitted_ + 1 - kFramesInFlight);
    Submission& next = submissions_[submitted_ % kFramesInFlight];
    if (has_new_input_) RETURN_IF_FAILED(stage_input(next));
    RETURN_IF_FAILED(begin_commands(next));
    next.input = input_;
    next.output = output_;
    Commands& commands = *next.commands.Get();
    upload(commands, input_, kReadable);
    upload(commands, output_, D3D12_RESOURCE_STATE_RENDER_TARGET);
    const Result<> recorded = record(commands);
    RETURN_IF_FAILED(check(commands.Close(), "close a command list"));
    ID3D12CommandList* const list = &commands;
    queue_->ExecuteCommandLists(1, &list);
    RETURN_IF_FAILED(check(queue_->Signal(fence_.Get(), submitted_ + 1), "submit a frame"));
    ++submitted_;
    return recorded;
  }

  runtime::d3d12::Device device_;
  ComPtr<ID3D12CommandQueue> queue_;
  ComPtr<ID3D12Fence> fence_;
  GpuImage input_;
  std::vector<std::uint8_t> input_pixels_;
  bool has_new_input_ = false;
  GpuImage output_;
  std::array<Copy, kReadSlots> copies_;
  std::array<Submission, kFramesInFlight> submissions_;
  UINT64 submitted_ = 0;
};

}  // namespace

Result<std::unique_ptr<Gpu>> open_d3d12(const GpuOptions& options) {
  auto gpu = std::make_unique<D3D12Gpu>(options);
  RETURN_IF_FAILED(gpu->open(options));
  return std::unique_ptr<Gpu>(std::move(gpu));
}

}  // namespace halation::headless
