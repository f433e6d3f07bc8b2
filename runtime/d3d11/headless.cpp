// Direct3D 11, drawing into a texture.
#include "runtime/direct3d/headless.hpp"
#include "runtime/d3d11/backend.hpp"
#include "runtime/d3d11/device.hpp"

namespace halation::headless {
namespace {

class D3D11Gpu final
    : public GpuOf<&Handles::d3d11, &Targets::d3d11, runtime::d3d11::create_backend> {
 public:
  explicit D3D11Gpu(const GpuOptions& options) : GpuOf(Api::D3D11, options.bgra) {}

  Result<> open(const GpuOptions& options) {
    const auto create = os::function_in<PFN_D3D11_CREATE_DEVICE>(L"d3d11.dll", "D3D11CreateDevice");
    if (create == nullptr) return error(Code::GpuError, "d3d11.dll cannot be loaded");
    constexpr D3D_FEATURE_LEVEL kLevels[] = {D3D_FEATURE_LEVEL_11_0, D3D_FEATURE_LEVEL_10_1,
                                             D3D_FEATURE_LEVEL_10_0};
    const auto levels = std::span(kLevels).last(options.is_oldest ? 1 : std::size(kLevels));
    // Windows lists its own software driver last, so even a machine with no GPU has an adapter.
    ASSIGN_OR_RETURN(const Adapter adapter, Adapter::find(options.device));
    RETURN_IF_FAILED(check(create(adapter.handle.Get(), D3D_DRIVER_TYPE_UNKNOWN, nullptr, 0,
                                  levels.data(), static_cast<UINT>(levels.size()),
                                  D3D11_SDK_VERSION, &device_.handle, nullptr, &immediate_),
                           "create a device"));
    if (options.is_oldest)
      RETURN_IF_FAILED(check(device_->CreateDeferredContext(0, &deferred_), "create a context"));
    const D3D11_QUERY_DESC event{D3D11_QUERY_EVENT};
    RETURN_IF_FAILED(check(device_->CreateQuery(&event, &idle_), "create a query"));
    handles_.d3d11.device = device_.handle.Get();
    RETURN_IF_FAILED(find_targets());
    name_ = fmt::format("d3d11 ({})", adapter.name);
    return {};
  }

  Result<> upload_input(const Image& image) override {
    if (image.size == input_size_) {
      immediate_->UpdateSubresource(input_texture_.Get(), 0, nullptr, image.pixels.data(),
                                    4 * image.size.width, 0);
      return {};
    }
    input_size_ = {};
    ASSIGN_OR_RETURN(input_texture_, make_texture({.size = image.size, .bytes = image.pixels},
                                                  D3D11_BIND_SHADER_RESOURCE));
    RETURN_IF_FAILED(
        check(device_->CreateShaderResourceView(input_texture_.Get(), nullptr, &input_),
              "create a view"));
    input_size_ = image.size;
    return {};
  }

  Result<> make_output(const Pixels& pixels) override {
    ASSIGN_OR_RETURN(output_texture_, make_texture(pixels, D3D11_BIND_RENDER_TARGET));
    return check(device_->CreateRenderTargetView(output_texture_.Get(), nullptr, &output_),
                 "create a view");
  }

  Result<> submit(const std::function<Result<>(const Targets&)>& record) override {
    const Result<> recorded = record({.d3d11 = {deferred_.Get(), input_.Get(), output_.Get()}});
    if (!deferred_) return recorded;
    ComPtr<ID3D11CommandList> commands;
    RETURN_IF_FAILED(
        check(deferred_->FinishCommandList(FALSE, &commands), "finish a command list"));
    immediate_->ExecuteCommandList(commands.Get(), FALSE);
    return recorded;
  }

  void wait() override {
    immediate_->End(idle_.Get());
    while (immediate_->GetData(idle_.Get(), nullptr, 0, 0) == S_FALSE) Sleep(1);
  }

  Result<> copy_output(const Readback& copy) override {
    Copy& target = copies_.at(copy.slot);
    if (target.size != copy.size || target.format != copy.format) {
      ASSIGN_OR_RETURN(const auto texture, device_.make_staging_texture(*output_texture_.Get()));
      target = {texture, copy.size, copy.format};
    }
    immediate_->CopyResource(target.texture.Get(), output_texture_.Get());
    immediate_->Flush();
    return {};
  }

  Result<> finish_read(const Readback& copy, const RowReader& read) override {
    ID3D11Texture2D* const texture = copies_.at(copy.slot).texture.Get();
    D3D11_MAPPED_SUBRESOURCE mapped{};
    RETURN_IF_FAILED(
        check(immediate_->Map(texture, 0, D3D11_MAP_READ, 0, &mapped), "read the output"));
    read(static_cast<const std::uint8_t*>(mapped.pData), mapped.RowPitch);
    immediate_->Unmap(texture, 0);
    return {};
  }

 private:
  struct Copy {
    ComPtr<ID3D11Texture2D> texture;
    Size size{};
    Format format = Format::Unspecified;
  };

  Result<ComPtr<ID3D11Texture2D>> make_texture(const Pixels& pixels, UINT use) const {
    const auto [width, height] = pixels.size;
    const D3D11_TEXTURE2D_DESC description{width,
                                           height,
                                           1,
                                           1,
                                           host_format(pixels.format, is_bgra(pixels.format)),
                                           {1, 0},
                                           D3D11_USAGE_DEFAULT,
                                           use};
    const D3D11_SUBRESOURCE_DATA data{pixels.bytes.data(),
                                      static_cast<UINT>(pixels.bytes.size() / height)};
    ComPtr<ID3D11Texture2D> texture;
    RETURN_IF_FAILED(
        check(device_->CreateTexture2D(&description, &data, &texture), "create a texture"));
    return texture;
  }

  runtime::d3d11::Device device_;
  ComPtr<ID3D11DeviceContext> immediate_;
  ComPtr<ID3D11DeviceContext> deferred_;
  ComPtr<ID3D11Query> idle_;
  Size input_size_;
  ComPtr<ID3D11Texture2D> input_texture_;
  ComPtr<ID3D11ShaderResourceView> input_;
  ComPtr<ID3D11Texture2D> output_texture_;
  ComPtr<ID3D11RenderTargetView> output_;
  std::array<Copy, kReadSlots> copies_;
};

}  // namespace

Result<std::unique_ptr<Gpu>> open_d3d11(const GpuOptions& options) {
  auto gpu = std::make_unique<D3D11Gpu>(options);
  RETURN_IF_FAILED(gpu->open(options));
  return std::unique_ptr<Gpu>(std::move(gpu));
}

}  // namespace halation::headless
