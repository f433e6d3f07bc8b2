#include "runtime/d3d12/host_images.hpp"

#include "runtime/d3d12/view_formats.hpp"

namespace halation::runtime::d3d12 {
namespace {

using direct3d::query;

Size size_of(const D3D12_RESOURCE_DESC& texture) {
  return {static_cast<std::uint32_t>(texture.Width), texture.Height};
}

bool is_plain_2d(const D3D12_RESOURCE_DESC& texture) {
  return texture.Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE2D && texture.SampleDesc.Count == 1;
}

// Wine says that typeless formats can be sampled and drawn to, so the device is not asked that.
bool can_view(const Device& device, DXGI_FORMAT format, D3D12_FORMAT_SUPPORT1 use) {
  return !is_typeless(format) && (device.support_of(format) & use) != 0;
}

bool can_cast_typed_formats(const Device& device) {
  D3D12_FEATURE_DATA_D3D12_OPTIONS3 options{};
  return SUCCEEDED(
             device->CheckFeatureSupport(D3D12_FEATURE_D3D12_OPTIONS3, &options, sizeof options)) &&
         options.CastingFullyTypedFormatSupported != FALSE;
}

// A typeless view gets a message of its own later.
Result<> check_view_format(const Device& device, const char* role, DXGI_FORMAT view,
                           DXGI_FORMAT texture) {
  if (view == texture || is_typeless(view) ||
      can_cast(texture, view, can_cast_typed_formats(device)))
    return {};
  return error(Code::BadArgument, "the {} has the DXGI_FORMAT {}, which cannot be viewed as {}",
               role, static_cast<int>(texture), static_cast<int>(view));
}

std::uint32_t output_format_of(const D3D12Targets& targets) {
  const ComPtr<ID3D12Resource> output = query<ID3D12Resource>(targets.output);
  if (targets.output_format != 0 || !output) return targets.output_format;
  return static_cast<std::uint32_t>(output->GetDesc().Format);
}

}  // namespace

// Direct3D 12 answers a view that its resource cannot have by removing the device, so whatever can
// be told is checked here.
Result<HostImages> HostImages::of(const Device& device, const Frame& frame,
                                  const D3D12Targets& targets) {
  HostImages host{query<ID3D12GraphicsCommandList>(targets.command_list).Get(),
                  query<ID3D12Resource>(targets.input).Get(),
                  query<ID3D12Resource>(targets.output).Get(),
                  static_cast<DXGI_FORMAT>(targets.input_format),
                  static_cast<DXGI_FORMAT>(output_format_of(targets)),
                  {targets.input_view},
                  {targets.output_view}};
  if (host.commands == nullptr || host.commands->GetType() != D3D12_COMMAND_LIST_TYPE_DIRECT ||
      host.input == nullptr || (host.output == nullptr && targets.output_view == 0)) {
    return error(Code::BadArgument, "a frame needs a direct command list, an input and an output");
  }
  if (host.input == host.output)
    return error(Code::BadArgument, "the input and the output must be different textures");

  const D3D12_RESOURCE_DESC input = host.input->GetDesc();
  if (host.input_format == DXGI_FORMAT_UNKNOWN) host.input_format = input.Format;
  RETURN_IF_FAILED(check_view_format(device, "input", host.input_format, input.Format));
  const bool has_view = targets.input_view != 0 ||
                        can_view(device, host.input_format, D3D12_FORMAT_SUPPORT1_SHADER_LOAD);
  if (!is_plain_2d(input) || (input.Flags & D3D12_RESOURCE_FLAG_DENY_SHADER_RESOURCE) != 0 ||
      !has_view) {
    return error(Code::BadArgument,
                 "the input must be a 2D texture that shaders can read, without multisampling; a "
                 "typeless one needs an input_format");
  }
  Size output_size = frame.output_size;
  bool can_draw = true;
  if (host.output != nullptr) {
    const D3D12_RESOURCE_DESC output = host.output->GetDesc();
    // Nothing tells a swap chain's buffer from another texture.
    if (!is_srgb_form(output.Format, host.output_format))
      RETURN_IF_FAILED(check_view_format(device, "output", host.output_format, output.Format));
    if (targets.output_view == 0) output_size = size_of(output);
    can_draw = is_plain_2d(output) && (output.Flags & D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET) != 0;
  }
  if (!can_draw || !can_view(device, host.output_format, D3D12_FORMAT_SUPPORT1_RENDER_TARGET)) {
    return error(Code::BadArgument,
                 "the output must be a 2D render target without multisampling; a typeless one, or "
                 "a view alone, needs an output_format");
  }

  if (frame.input_layer && targets.input_view != 0)
    return error(Code::BadArgument, "a frame with an input_layer may not have an input view");
  runtime::HostImage shape{targets.input_view != 0 ? frame.input_size : size_of(input)};
  if (input.DepthOrArraySize > 1 && targets.input_view == 0) shape.layers = input.DepthOrArraySize;
  RETURN_IF_FAILED(runtime::check_host_images(frame, shape, output_size));
  host.input_subresource = frame.input_layer.value_or(0) * input.MipLevels;
  return host;
}

}  // namespace halation::runtime::d3d12
