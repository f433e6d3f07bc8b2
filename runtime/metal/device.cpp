#include "runtime/metal/device.hpp"

#include <cstring>

#include "presets/formats.hpp"

namespace halation::runtime::metal {
namespace {

#define HALATION_LIST(name, value) name,
constexpr UInt kMetalFormats[] = {HALATION_METAL_FORMATS(HALATION_LIST)};
#undef HALATION_LIST
static_assert(std::size(kMetalFormats) == std::size(presets::kFormats) + 1);

// These are in the order of Wrap and of MipFilter. Clamping to zero gives transparent black, and
// unlike a border colour it works on every GPU.
constexpr UInt kAddressModes[] = {MTLSamplerAddressModeClampToZero,
                                  MTLSamplerAddressModeClampToEdge, MTLSamplerAddressModeRepeat,
                                  MTLSamplerAddressModeMirrorRepeat};
constexpr UInt kMipFilters[] = {MTLSamplerMipFilterNotMipmapped, MTLSamplerMipFilterNearest,
                                MTLSamplerMipFilterLinear};

Result<Object> made(Object object, const char* what) {
  if (!object) return cannot_make(what);
  return object;
}

Diagnostic refusal(const Api& api, Id failure) {
  return error(Code::DriverRefused, "Metal refuses the shader: {}",
               api.text(api.describe_error(failure)));
}

Result<Object> compile(const Device& device, const CompiledAst<AnyTarget>& stage) {
  const Api& api = device.api;
  Id source = api.string(stage.code);
  Id name = api.string(stage.entry_point);
  if (source == nullptr || name == nullptr)
    return error(Code::DriverRefused, "the shader's code is not UTF-8");
  // Fast math assumes that no value is a NaN. One pass may make a NaN for a later pass to test, so
  // no program can be compiled that way.
  const Object options = api.new_compile_options(api.find_class("MTLCompileOptions"));
  api.set_fast_math(options.get(), false);
  Id failure = nullptr;
  const Object library = api.new_library(device.handle.get(), source, options.get(), &failure);
  if (!library) return refusal(api, failure);
  Object function = api.new_function(library.get(), name);
  if (!function)
    return error(Code::DriverRefused, "the shader has no function '{}'", stage.entry_point);
  return function;
}

Object describe_quad(const Api& api, const std::vector<VertexInput>& inputs) {
  Object quad = api.new_vertex_descriptor(api.find_class("MTLVertexDescriptor"));
  for (const VertexInput& input : inputs) {
    Id attribute = api.attribute_at(api.attributes_of(quad.get()), input.location);
    api.set_attribute_format(attribute, MTLVertexFormatFloat2);
    api.set_attribute_offset(attribute, 2 * sizeof(float) * input.location);
    api.set_attribute_buffer(attribute, kQuadSlot);
    api.set_stride(api.layout_at(api.layouts_of(quad.get()), kQuadSlot), 4 * sizeof(float));
  }
  return quad;
}

}  // namespace

UInt to_metal(Format format) { return kMetalFormats[static_cast<std::size_t>(format)]; }

Result<Buffer> Device::make_buffer(std::size_t size, const void* content) const {
  ASSIGN_OR_RETURN(
      Object buffer,
      made(api.new_buffer(handle.get(), size, MTLResourceStorageModeShared), "a buffer"));
  auto* const bytes = static_cast<std::uint8_t*>(api.contents_of(buffer.get()));
  if (content != nullptr) std::memcpy(bytes, content, size);
  return Buffer{std::move(buffer), bytes, size};
}

Result<Texture> Device::make_texture(Size size, UInt format, std::uint32_t levels) const {
  Id description = api.describe_texture(api.find_class("MTLTextureDescriptor"), format, size.width,
                                        size.height, false);
  api.set_levels(description, levels);
  api.set_usage(description, MTLTextureUsageShaderRead | MTLTextureUsageRenderTarget);
  api.set_storage(description, MTLStorageModePrivate);
  Texture texture{api.new_texture(handle.get(), description), size};
  if (!texture.handle) return cannot_make("a texture");
  for (UInt level = 0; level + 1 < levels; ++level) {
    ASSIGN_OR_RETURN(texture.levels.emplace_back(), make_view(texture.handle.get(), level, 0));
  }
  return texture;
}

Result<Object> Device::make_view(Id texture, UInt level, UInt layer) const {
  return made(
      api.new_view(texture, api.format_of(texture), MTLTextureType2D, {level, 1}, {layer, 1}),
      "a view of a texture");
}

Result<Object> Device::make_sampler(Sampler sampler) const {
  const Object description = api.new_sampler_descriptor(api.find_class("MTLSamplerDescriptor"));
  for (const auto& set : {api.set_min_filter, api.set_mag_filter})
    set(description.get(),
        sampler.linear ? MTLSamplerMinMagFilterLinear : MTLSamplerMinMagFilterNearest);
  for (const auto& set : {api.set_wrap_across, api.set_wrap_down})
    set(description.get(), kAddressModes[static_cast<std::size_t>(sampler.wrap)]);
  api.set_mip_filter(description.get(), kMipFilters[static_cast<std::size_t>(sampler.mip)]);
  return made(api.new_sampler(handle.get(), description.get()), "a sampler");
}

Result<Object> Device::make_pipeline(const CompiledProgram<AnyTarget>& program,
                                     PipelineState state) const {
  ASSIGN_OR_RETURN(const Object vertex, compile(*this, program.vertex));
  ASSIGN_OR_RETURN(const Object fragment, compile(*this, program.fragment));
  const Object description =
      api.new_pipeline_descriptor(api.find_class("MTLRenderPipelineDescriptor"));
  api.set_vertex_function(description.get(), vertex.get());
  api.set_fragment_function(description.get(), fragment.get());
  api.set_vertex_descriptor(description.get(),
                            describe_quad(api, program.vertex.bindings.inputs).get());
  Id output = api.output_at(api.outputs_of(description.get()), 0);
  api.set_output_format(output, state.format);
  api.set_write_mask(output,
                     MTLColorWriteMaskAll & ~(state.masks_alpha ? MTLColorWriteMaskAlpha : 0));
  Id failure = nullptr;
  Object pipeline = api.new_pipeline(handle.get(), description.get(), &failure);
  if (!pipeline) return refusal(api, failure);
  return pipeline;
}

Result<> Device::upload(Id commands, const Buffer& from, std::size_t pitch,
                        const Texture& to) const {
  Id encoder = api.begin_blits(commands);
  if (encoder == nullptr) return cannot_make("an encoder");
  const auto [width, height] = to.size;
  api.copy_to_texture(encoder, from.handle.get(), 0, pitch, pitch * height, {width, height, 1},
                      to.handle.get(), 0, 0, {});
  api.end_encoding(encoder);
  return {};
}

Result<> Device::download(Id commands, const Texture& from, const Buffer& to,
                          std::size_t pitch) const {
  Id encoder = api.begin_blits(commands);
  if (encoder == nullptr) return cannot_make("an encoder");
  const auto [width, height] = from.size;
  api.copy_to_buffer(encoder, from.handle.get(), 0, 0, {}, {width, height, 1}, to.handle.get(), 0,
                     pitch, pitch * height);
  api.end_encoding(encoder);
  return {};
}

Result<> Device::finish(Id commands) const {
  // Waiting for a buffer that is never committed would never end.
  if (api.status_of(commands) >= MTLCommandBufferStatusCommitted) api.wait_for(commands);
  if (api.status_of(commands) == MTLCommandBufferStatusCompleted) return {};
  return error(Code::GpuError, "Metal has not finished the frame");
}

}  // namespace halation::runtime::metal
