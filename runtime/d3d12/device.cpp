#include "runtime/d3d12/device.hpp"

#include <cstring>

#include "core/os/windows/libraries.hpp"
#include "targets/languages.hpp"

namespace halation::runtime::d3d12 {
namespace {

Result<ComPtr<ID3D12RootSignature>> make_signature(const Device& device,
                                                   const std::vector<TextureBinding>& textures) {
  // A range for each texture leaves no gap in a table, which older hardware would have us fill.
  std::vector<D3D12_DESCRIPTOR_RANGE> views;
  std::vector<D3D12_DESCRIPTOR_RANGE> samplers;
  for (const TextureBinding& texture : textures) {
    const auto place = static_cast<UINT>(views.size());
    views.push_back({D3D12_DESCRIPTOR_RANGE_TYPE_SRV, 1, texture.slot, 0, place});
    samplers.push_back({D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER, 1, texture.sampler_slot, 0, place});
  }
  std::array<D3D12_ROOT_PARAMETER, 4> parameters{};
  for (UINT slot = 0; slot < Pipeline::kViewTable; ++slot) {
    parameters[slot].ParameterType = D3D12_ROOT_PARAMETER_TYPE_CBV;
    parameters[slot].Descriptor = {slot, 0};
  }
  for (const UINT table : {Pipeline::kViewTable, Pipeline::kSamplerTable}) {
    const auto& ranges = table == Pipeline::kViewTable ? views : samplers;
    parameters[table].ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE;
    parameters[table].DescriptorTable = {static_cast<UINT>(ranges.size()), ranges.data()};
    parameters[table].ShaderVisibility = D3D12_SHADER_VISIBILITY_PIXEL;
  }
  const D3D12_ROOT_SIGNATURE_DESC description{
      textures.empty() ? Pipeline::kViewTable : static_cast<UINT>(parameters.size()),
      parameters.data(), 0, nullptr, D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT};

  const auto serialize = os::function_in<decltype(&D3D12SerializeRootSignature)>(
      L"d3d12.dll", "D3D12SerializeRootSignature");
  if (serialize == nullptr) return error(Code::GpuError, "d3d12.dll cannot be loaded");
  ComPtr<ID3DBlob> bytes;
  RETURN_IF_FAILED(direct3d::check_shader(
      serialize(&description, D3D_ROOT_SIGNATURE_VERSION_1, &bytes, nullptr)));
  ComPtr<ID3D12RootSignature> signature;
  RETURN_IF_FAILED(direct3d::check_shader(device->CreateRootSignature(
      0, bytes->GetBufferPointer(), bytes->GetBufferSize(), IID_PPV_ARGS(&signature))));
  return signature;
}

// Direct3D wants every enumeration to hold a valid value, even in a stage that is switched off.
D3D12_GRAPHICS_PIPELINE_STATE_DESC plain_pipeline() {
  constexpr D3D12_DEPTH_STENCILOP_DESC kKeep{D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP,
                                             D3D12_STENCIL_OP_KEEP, D3D12_COMPARISON_FUNC_ALWAYS};
  const auto& elements = direct3d::kVertexLayout<D3D12_INPUT_ELEMENT_DESC>;
  D3D12_GRAPHICS_PIPELINE_STATE_DESC made{
      .SampleMask = ~0U,
      .RasterizerState = {.FillMode = D3D12_FILL_MODE_SOLID,
                          .CullMode = D3D12_CULL_MODE_NONE,
                          .DepthClipEnable = TRUE},
      .DepthStencilState = {.DepthFunc = D3D12_COMPARISON_FUNC_ALWAYS,
                            .FrontFace = kKeep,
                            .BackFace = kKeep},
      .InputLayout = {elements.data(), static_cast<UINT>(elements.size())},
      .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
      .NumRenderTargets = 1,
      .SampleDesc = {1, 0}};
  made.BlendState.RenderTarget[0] = {.SrcBlend = D3D12_BLEND_ONE,
                                     .DestBlend = D3D12_BLEND_ZERO,
                                     .BlendOp = D3D12_BLEND_OP_ADD,
                                     .SrcBlendAlpha = D3D12_BLEND_ONE,
                                     .DestBlendAlpha = D3D12_BLEND_ZERO,
                                     .BlendOpAlpha = D3D12_BLEND_OP_ADD,
                                     .LogicOp = D3D12_LOGIC_OP_NOOP,
                                     .RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL};
  return made;
}

}  // namespace

Result<Device> Device::of(const D3D12Device& host) {
  const Device device{direct3d::query<ID3D12Device>(host.device)};
  if (!device.handle) return error(Code::BadArgument, "the device must be an ID3D12Device");
  return device;
}

std::vector<AnyTarget> Device::runnable_targets() const {
  std::vector<AnyTarget> runnable = direct3d::targets_up_to(50);
  for (const int version : targets::info_of(Language::Dxil).versions) {
    // The device lowers the model to the highest that it has, and refuses one that it never knew.
    const auto wanted = static_cast<D3D_SHADER_MODEL>(version / 10 * 16 + version % 10);
    D3D12_FEATURE_DATA_SHADER_MODEL model{wanted};
    if (FAILED(handle->CheckFeatureSupport(D3D12_FEATURE_SHADER_MODEL, &model, sizeof model)) ||
        model.HighestShaderModel < wanted)
      break;
    runnable.insert(runnable.begin() + 1, Dxil{version});
  }
  return runnable;
}

UINT Device::support_of(DXGI_FORMAT format) const {
  D3D12_FEATURE_DATA_FORMAT_SUPPORT support{format};
  const HRESULT status =
      handle->CheckFeatureSupport(D3D12_FEATURE_FORMAT_SUPPORT, &support, sizeof support);
  return SUCCEEDED(status) ? static_cast<UINT>(support.Support1) : 0;
}

DeviceTraits Device::traits() const {
  DeviceTraits traits = direct3d::traits_of(D3D12_REQ_TEXTURE2D_U_OR_V_DIMENSION,
                                            [&](DXGI_FORMAT format) { return support_of(format); });
  traits.uniform_alignment = D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT;
  return traits;
}

Result<ComPtr<ID3D12Resource>> Device::make_texture(Size size, UINT16 layers, UINT16 levels,
                                                    DXGI_FORMAT format, D3D12_RESOURCE_FLAGS flags,
                                                    D3D12_RESOURCE_STATES state) const {
  const D3D12_HEAP_PROPERTIES heap{D3D12_HEAP_TYPE_DEFAULT};
  const D3D12_RESOURCE_DESC description{.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE2D,
                                        .Width = size.width,
                                        .Height = size.height,
                                        .DepthOrArraySize = layers,
                                        .MipLevels = levels,
                                        .Format = format,
                                        .SampleDesc = {1, 0},
                                        .Flags = flags};
  const D3D12_CLEAR_VALUE zero{format};
  const bool is_target = (flags & D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET) != 0;
  ComPtr<ID3D12Resource> texture;
  RETURN_IF_FAILED(
      check(handle->CreateCommittedResource(&heap, D3D12_HEAP_FLAG_NONE, &description, state,
                                            is_target ? &zero : nullptr, IID_PPV_ARGS(&texture)),
            "create a texture"));
  return texture;
}

Result<Device::Image> Device::make_image(const PlannedImage& wanted, DXGI_FORMAT format,
                                         const halation::Image* pixels) const {
  Image image{wanted, format};
  ASSIGN_OR_RETURN(
      image.texture,
      make_texture(wanted.size, 1, static_cast<UINT16>(wanted.levels), format,
                   direct3d::is_drawn_to(wanted, format) ? D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET
                                                         : D3D12_RESOURCE_FLAG_NONE,
                   kReadable));
  if (pixels == nullptr) return image;
  const D3D12_RESOURCE_DESC description = image.texture->GetDesc();
  UINT64 bytes = 0;
  handle->GetCopyableFootprints(&description, 0, 1, 0, &image.footprint, nullptr, nullptr, &bytes);
  ASSIGN_OR_RETURN(Buffer upload,
                   make_buffer(D3D12_HEAP_TYPE_UPLOAD, static_cast<std::size_t>(bytes)));
  const std::size_t row_bytes = pixels->pixels.size() / wanted.size.height;
  for (std::size_t row = 0; row < wanted.size.height; ++row) {
    std::memcpy(upload.mapped + row * image.footprint.Footprint.RowPitch,
                &pixels->pixels[row * row_bytes], row_bytes);
  }
  image.upload = std::move(upload.resource);
  return image;
}

Result<Download> Device::make_download(ID3D12Resource& texture) const {
  const D3D12_RESOURCE_DESC description = texture.GetDesc();
  Download download;
  UINT64 bytes = 0;
  handle->GetCopyableFootprints(&description, 0, 1, 0, &download.footprint, nullptr, nullptr,
                                &bytes);
  ASSIGN_OR_RETURN(const Buffer buffer,
                   make_buffer(D3D12_HEAP_TYPE_READBACK, static_cast<std::size_t>(bytes)));
  download.buffer = buffer.resource;
  return download;
}

void Download::record(ID3D12GraphicsCommandList& commands, ID3D12Resource* texture,
                      D3D12_RESOURCE_STATES state) const {
  const auto to = place_in_buffer(buffer.Get(), footprint);
  const auto from = place_in_texture(texture, 0);
  transition(commands, texture, 0, state, D3D12_RESOURCE_STATE_COPY_SOURCE);
  commands.CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
  transition(commands, texture, 0, D3D12_RESOURCE_STATE_COPY_SOURCE, state);
}

Result<> Download::read(const std::function<void(const std::uint8_t*, std::size_t)>& use) const {
  void* mapped = nullptr;
  RETURN_IF_FAILED(check(buffer->Map(0, nullptr, &mapped), "read an image"));
  use(static_cast<const std::uint8_t*>(mapped), footprint.Footprint.RowPitch);
  const D3D12_RANGE nothing_is_written{};
  buffer->Unmap(0, &nothing_is_written);
  return {};
}

Result<Buffer> Device::make_buffer(D3D12_HEAP_TYPE heap, std::size_t size) const {
  const bool is_upload = heap == D3D12_HEAP_TYPE_UPLOAD;
  const D3D12_HEAP_PROPERTIES properties{heap};
  const D3D12_RESOURCE_DESC description{.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
                                        .Width = size,
                                        .Height = 1,
                                        .DepthOrArraySize = 1,
                                        .MipLevels = 1,
                                        .SampleDesc = {1, 0},
                                        .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR};
  Buffer buffer;
  RETURN_IF_FAILED(
      check(handle->CreateCommittedResource(
                &properties, D3D12_HEAP_FLAG_NONE, &description,
                is_upload ? D3D12_RESOURCE_STATE_GENERIC_READ : D3D12_RESOURCE_STATE_COPY_DEST,
                nullptr, IID_PPV_ARGS(&buffer.resource)),
            "create a buffer"));
  if (!is_upload) return buffer;
  const D3D12_RANGE nothing_is_read{};
  void* mapped = nullptr;
  RETURN_IF_FAILED(check(buffer.resource->Map(0, &nothing_is_read, &mapped), "map a buffer"));
  buffer.mapped = static_cast<std::uint8_t*>(mapped);
  return buffer;
}

Result<DescriptorHeap> Device::make_heap(D3D12_DESCRIPTOR_HEAP_TYPE kind, UINT size) const {
  const D3D12_DESCRIPTOR_HEAP_DESC description{kind, size,
                                               kind == D3D12_DESCRIPTOR_HEAP_TYPE_RTV
                                                   ? D3D12_DESCRIPTOR_HEAP_FLAG_NONE
                                                   : D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE};
  DescriptorHeap heap{nullptr, handle->GetDescriptorHandleIncrementSize(kind), size};
  RETURN_IF_FAILED(check(handle->CreateDescriptorHeap(&description, IID_PPV_ARGS(&heap.handle)),
                         "create a descriptor heap"));
  return heap;
}

Result<Handle> Device::make_pipeline(const BindingMap& bindings, const loader::Bytecode& code,
                                     const PipelineState& state) const {
  auto made = std::make_shared<Pipeline>();
  ASSIGN_OR_RETURN(made->signature, make_signature(*this, bindings.textures));
  D3D12_GRAPHICS_PIPELINE_STATE_DESC description = plain_pipeline();
  description.pRootSignature = made->signature.Get();
  description.VS = {code.vertex.data(), code.vertex.size()};
  description.PS = {code.fragment.data(), code.fragment.size()};
  description.RTVFormats[0] = static_cast<DXGI_FORMAT>(state.format);
  if (state.masks_alpha)
    description.BlendState.RenderTarget[0].RenderTargetWriteMask = direct3d::kRedGreenAndBlue;
  RETURN_IF_FAILED(direct3d::check_shader(
      handle->CreateGraphicsPipelineState(&description, IID_PPV_ARGS(&made->state))));
  return Handle(std::move(made));
}

void transition(ID3D12GraphicsCommandList& commands, ID3D12Resource* resource, UINT subresource,
                D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to) {
  D3D12_RESOURCE_BARRIER barrier{D3D12_RESOURCE_BARRIER_TYPE_TRANSITION};
  barrier.Transition = {resource, subresource, from, to};
  commands.ResourceBarrier(1, &barrier);
}

D3D12_TEXTURE_COPY_LOCATION place_in_texture(ID3D12Resource* texture, UINT subresource) {
  D3D12_TEXTURE_COPY_LOCATION place{texture, D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX};
  place.SubresourceIndex = subresource;
  return place;
}

D3D12_TEXTURE_COPY_LOCATION place_in_buffer(ID3D12Resource* buffer,
                                            const D3D12_PLACED_SUBRESOURCE_FOOTPRINT& footprint) {
  D3D12_TEXTURE_COPY_LOCATION place{buffer, D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT};
  place.PlacedFootprint = footprint;
  return place;
}

}  // namespace halation::runtime::d3d12
