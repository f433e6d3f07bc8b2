// Direct3D 11, drawing into a texture.
#include "runtime/direct3d/headless.hpp"
#include "runtime/d3d11/backend.hpp"
#include "runtime/d3d11/device.hpp"

namespace halation::headless {
namespace {

class D3D11Gpu final : public GpuOf<&Handles::d3d11, &Targets::d3d11> {
 public:
  explicit D3D11Gpu(const GpuOptions& options) : GpuOf(Api::D3D11), order_{options.bgra} {}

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
    RETURN_IF_FAILED(find_targets(runtime::d3d11::create_backend(handles_.d3d11)));
    name_ = fmt::format("d3d11 ({})", adapter.name);
    return {};
  }

  Result<> set_input(const Image& image) override {
    ASSIGN_OR_RETURN(const auto texture,
                     make_texture(order_.swapped({.size = image.size, .bytes = image.pixels}),
                                  D3D11_BIND_SHADER_RESOURCE));
    return check(device_->CreateShaderResourceView(texture.Get(), nullptr, &input_),
                 "create a view");
  }

  Result<> reset_output(const Pixels& pixels) override {
    output_format_ = pixels.format;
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

  Result<Readback> begin_read() override {
    D3D11_TEXTURE2D_DESC description{};
    output_texture_->GetDesc(&description);
    description.Usage = D3D11_USAGE_STAGING;
    description.BindFlags = 0;
    description.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    ComPtr<ID3D11Texture2D> copy;
    RETURN_IF_FAILED(
        check(device_->CreateTexture2D(&description, nullptr, &copy), "create a texture"));
    immediate_->CopyResource(copy.Get(), output_texture_.Get());
    immediate_->Flush();
    const Size size{description.Width, description.Height};
    return Readback([this, copy, size, format = output_format_]() -> Result<Pixels> {
      D3D11_MAPPED_SUBRESOURCE mapped{};
      RETURN_IF_FAILED(
          check(immediate_->Map(copy.Get(), 0, D3D11_MAP_READ, 0, &mapped), "read the output"));
      Pixels pixels = order_.read(mapped.pData, mapped.RowPitch, size, format);
      immediate_->Unmap(copy.Get(), 0);
      return pixels;
    });
  }

 private:
  Result<ComPtr<ID3D11Texture2D>> make_texture(const Pixels& pixels, UINT use) const {
    const auto [width, height] = pixels.size;
    const D3D11_TEXTURE2D_DESC description{
        width, height, 1, 1, order_.format(pixels.format), {1, 0}, D3D11_USAGE_DEFAULT, use};
    const D3D11_SUBRESOURCE_DATA data{pixels.bytes.data(),
                                      static_cast<UINT>(pixels.bytes.size() / height)};
    ComPtr<ID3D11Texture2D> texture;
    RETURN_IF_FAILED(
        check(device_->CreateTexture2D(&description, &data, &texture), "create a texture"));
    return texture;
  }

  PixelOrder order_;
  runtime::d3d11::Device device_;
  ComPtr<ID3D11DeviceContext> immediate_;
  ComPtr<ID3D11DeviceContext> deferred_;
  ComPtr<ID3D11Query> idle_;
  ComPtr<ID3D11ShaderResourceView> input_;
  ComPtr<ID3D11Texture2D> output_texture_;
  ComPtr<ID3D11RenderTargetView> output_;
  Format output_format_ = Format::R8G8B8A8_UNORM;
};

}  // namespace

Result<std::unique_ptr<Gpu>> open_d3d11(const GpuOptions& options) {
  auto gpu = std::make_unique<D3D11Gpu>(options);
  RETURN_IF_FAILED(gpu->open(options));
  return std::unique_ptr<Gpu>(std::move(gpu));
}

}  // namespace halation::headless
