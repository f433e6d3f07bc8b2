// Render and blit encoders, with the rules that Metal's documentation gives for their calls.
#include <algorithm>

#include "commands.hpp"
#include "draw.hpp"

namespace imitation {
namespace {

// Macs with Intel's or AMD's GPUs need this for the constant address space.
constexpr UInt kConstantAlignment = 256;
constexpr UInt kMostInlineBytes = 4096;
constexpr UInt kTriangleStrip = 4;

enum LoadAction : UInt { LoadDontCare, Load, Clear };
enum StoreAction : UInt { StoreDontCare, Store };

struct Color {
  double channels[4];
};
struct Triple {
  UInt x, y, z;
};

struct Attachment : Body {
  Ref<Texture> texture;
  UInt level = 0;
  UInt load = LoadDontCare;
  UInt store = Store;
  Color clear{{0, 0, 0, 1}};
};
using Attachments = Slots<Attachment, 8>;

struct PassDescriptor : Body {
  Ref<Attachments> attachments = Ref<Attachments>::made();
};

struct RenderEncoder : Encoder {
  DrawState& open_state() {
    buffer();
    return state;
  }

  DrawState state;
  UInt store = Store;
};

struct BlitEncoder : Encoder {};

template <class T>
std::unique_ptr<T> opened_on(CommandBuffer& commands) {
  auto encoder = std::make_unique<T>();
  encoder->open(commands);
  return encoder;
}

void load(Surface& surface, const PixelFormat& format, UInt action, const Color& color) {
  if (action == LoadDontCare) surface.spoil(format);
  if (action != Clear) return;
  Value texel{};
  for (int i = 0; i < 4; ++i) {
    if (format.is_integer())
      texel.words[i] = static_cast<unsigned>(static_cast<std::int64_t>(color.channels[i]));
    else
      texel.floats[i] = static_cast<float>(color.channels[i]);
  }
  std::ranges::fill(surface.texels, format.stored(texel));
}

Id begin_pass(CommandBuffer& commands, const PassDescriptor& pass) {
  const Ref<Attachment>& attachment = pass.attachments->items[0];
  require(attachment && attachment->texture, "the pass has no attachment");
  const Ref<Texture>& texture = attachment->texture;
  require(texture->allows(Texture::RenderTarget),
          "the attachment lacks MTLTextureUsageRenderTarget");
  Surface& surface = texture->surface(0, attachment->level);
  auto encoder = opened_on<RenderEncoder>(commands);
  encoder->store = attachment->store;
  encoder->state.target = texture;
  encoder->state.level = attachment->level;
  encoder->state.viewport = {0, 0, 1.0 * surface.width, 1.0 * surface.height, 0, 1};
  encoder->state.scissor = {0, 0, static_cast<UInt>(surface.width),
                            static_cast<UInt>(surface.height)};
  commands.work.emplace_back(
      [texture, &surface, action = attachment->load, color = attachment->clear] {
        load(surface, *texture->format, action, color);
      });
  return autorelease(adopt(std::move(encoder)));
}

void use_buffer(CommandBuffer& commands, const BoundBuffer& bound, UInt size, UInt alignment) {
  require(static_cast<bool>(bound.buffer),
          "a buffer is missing at an index that the function reads");
  require(bound.offset % alignment == 0, "a buffer's offset is not aligned");
  require(bound.offset + size <= bound.buffer->bytes.size(),
          "a buffer is too short for its argument");
  commands.reads(bound.buffer);
}

void check_texture(const DrawState& state, const Ref<Texture>& texture,
                   const Declaration& parameter) {
  require(static_cast<bool>(texture), "a texture is missing at an index that the function reads");
  require(texture->type == Texture::Flat &&
              parameter.type == "texture2d<" + texture->format->scalar() + ">",
          "a texture is not of the type that the function reads");
  require(texture->allows(Texture::ShaderRead), "a texture lacks MTLTextureUsageShaderRead");
  const Surface* const drawn = &state.target->surface(0, state.level);
  require(std::ranges::none_of(texture->slices[0],
                               [&](const auto& each) { return each.get() == drawn; }),
          "a function reads the level that its pass draws to");
}

void use_bindings(RenderEncoder& encoder, const Shader& shader, const StageBindings& bound) {
  for (const Declaration& each : shader.parameters) {
    if (each.attribute == "buffer")
      use_buffer(encoder.buffer(), bound.buffers[each.index()], shader.buffer_sizes[each.index()],
                 kConstantAlignment);
    if (each.attribute == "texture")
      check_texture(encoder.state, bound.textures[each.index()], each);
    if (each.attribute == "sampler")
      require(static_cast<bool>(bound.samplers[each.index()]),
              "a sampler is missing at an index that the function reads");
  }
}

void draw(RenderEncoder& encoder, UInt primitive, UInt first, UInt count) {
  const DrawState& state = encoder.open_state();
  require(primitive == kTriangleStrip && count >= 3,
          "the imitation draws only strips of triangles");
  require(static_cast<bool>(state.pipeline), "no pipeline is set");
  require(state.pipeline->format == state.target->format->number,
          "the pipeline's pixel format is not the attachment's");
  for (const Pipeline::Attribute& each : state.pipeline->attributes)
    use_buffer(encoder.buffer(), state.vertex.buffers[each.buffer],
               (first + count - 1) * each.stride + each.offset + 4 * each.floats, 4);
  use_bindings(encoder, *state.pipeline->vertex, state.vertex);
  use_bindings(encoder, *state.pipeline->fragment, state.fragment);
  encoder.buffer().work.emplace_back([state, first, count] { draw_strip(state, first, count); });
}

template <class Array>
auto& slot(Array& slots, UInt index) {
  require(index < slots.size(), "the index is out of range");
  return slots[index];
}

void define_bindings() {
  method("setVertexBytes:length:atIndex:",
         [](RenderEncoder& self, const std::uint8_t* bytes, UInt length, UInt index) {
           require(length <= kMostInlineBytes, "the data is too long");
           const auto copy = Ref<Buffer>::made();
           copy->bytes.assign(bytes, bytes + length);
           slot(self.open_state().vertex.buffers, index) = {copy};
         });
  method("setVertexBuffer:offset:atIndex:",
         [](RenderEncoder& self, Id buffer, UInt offset, UInt index) {
           slot(self.open_state().vertex.buffers, index) = {buffer, offset};
         });
  method("setFragmentBuffer:offset:atIndex:",
         [](RenderEncoder& self, Id buffer, UInt offset, UInt index) {
           slot(self.open_state().fragment.buffers, index) = {buffer, offset};
         });
  method("setFragmentTexture:atIndex:", [](RenderEncoder& self, Id texture, UInt index) {
    slot(self.open_state().fragment.textures, index) = texture;
  });
  method("setFragmentSamplerState:atIndex:", [](RenderEncoder& self, Id sampler, UInt index) {
    slot(self.open_state().fragment.samplers, index) = sampler;
  });
}

void define_passes() {
  class_with_new<PassDescriptor>("MTLRenderPassDescriptor");
  Property<&PassDescriptor::attachments>::getter("colorAttachments");
  Attachments::define();
  Property<&Attachment::texture>::setter("setTexture:");
  Property<&Attachment::level>::setter("setLevel:");
  Property<&Attachment::load>::setter("setLoadAction:");
  Property<&Attachment::store>::setter("setStoreAction:");
  Property<&Attachment::clear>::setter("setClearColor:");

  method("renderCommandEncoderWithDescriptor:",
         [](CommandBuffer& self, Id pass) { return begin_pass(self, as<PassDescriptor>(pass)); });
  method("setLabel:", [](RenderEncoder& /*unused*/, Id label) { (void)Ref<String>(label); });
  method("setRenderPipelineState:", [](RenderEncoder& self, Id pipeline) {
    self.open_state().pipeline = as<Pipeline>(pipeline).self;
  });
  method("setViewport:",
         [](RenderEncoder& self, Viewport viewport) { self.open_state().viewport = viewport; });
  method("setScissorRect:", [](RenderEncoder& self, Scissor scissor) {
    DrawState& state = self.open_state();
    const Surface& surface = state.target->surface(0, state.level);
    const auto fits = [](UInt start, UInt length, int side) {
      return std::max(start, start + length) <= static_cast<UInt>(side);
    };
    require(fits(scissor.x, scissor.width, surface.width) &&
                fits(scissor.y, scissor.height, surface.height),
            "the rectangle leaves the attachment");
    state.scissor = scissor;
  });
  method("drawPrimitives:vertexStart:vertexCount:",
         [](RenderEncoder& self, UInt primitive, UInt first, UInt count) {
           draw(self, primitive, first, count);
         });
  method("endEncoding", [](RenderEncoder& self) {
    if (self.store == StoreDontCare) {
      self.buffer().work.emplace_back([target = self.state.target, level = self.state.level] {
        target->surface(0, level).spoil(*target->format);
      });
    }
    self.end();
  });
}

// A copy between a texture and a buffer, in either direction.
struct Blit {
  Ref<Buffer> buffer;
  UInt offset;
  UInt pitch;
  Ref<Texture> texture;
  UInt slice;
  UInt level;
  Triple origin;
  Triple size;
  bool is_upload;

  void check() const {
    require(buffer && texture, "an argument is null");
    const Surface& surface = texture->surface(slice, level);
    const UInt bytes = texture->format->bytes();
    require(origin.x + size.x <= static_cast<UInt>(surface.width) &&
                origin.y + size.y <= static_cast<UInt>(surface.height) && origin.z == 0 &&
                size.z == 1,
            "the region leaves the texture");
    require(offset % bytes == 0 && pitch % bytes == 0 && pitch >= size.x * bytes,
            "the rows do not suit the pixel format");
    require(offset + pitch * size.y <= buffer->bytes.size(), "the region leaves the buffer");
  }

  void operator()() const {
    const PixelFormat& format = *texture->format;
    Surface& surface = texture->surface(slice, level);
    for (UInt y = 0; y < size.y; ++y) {
      for (UInt x = 0; x < size.x; ++x) {
        Value& texel = surface.at(static_cast<int>(origin.x + x), static_cast<int>(origin.y + y));
        std::uint8_t* const bytes = &buffer->bytes[offset + y * pitch + x * format.bytes()];
        if (is_upload)
          texel = format.decode(bytes);
        else
          format.encode(texel, bytes);
      }
    }
  }
};

void add(const BlitEncoder& encoder, const Blit& blit) {
  blit.check();
  if (blit.is_upload) encoder.buffer().reads(blit.buffer);
  encoder.buffer().work.emplace_back(blit);
}

void define_blits() {
  method("blitCommandEncoder",
         [](CommandBuffer& self) { return autorelease(adopt(opened_on<BlitEncoder>(self))); });
  method(
      "copyFromBuffer:sourceOffset:sourceBytesPerRow:sourceBytesPerImage:sourceSize:toTexture:"
      "destinationSlice:"
      "destinationLevel:destinationOrigin:",
      [](BlitEncoder& self, Id buffer, UInt offset, UInt pitch, UInt /*image_bytes*/, Triple size,
         Id texture, UInt slice, UInt level, Triple origin) {
        add(self, {buffer, offset, pitch, texture, slice, level, origin, size, true});
      });
  method(
      "copyFromTexture:sourceSlice:sourceLevel:sourceOrigin:sourceSize:toBuffer:destinationOffset:"
      "destinationBytesPerRow:destinationBytesPerImage:",
      [](BlitEncoder& self, Id texture, UInt slice, UInt level, Triple origin, Triple size,
         Id buffer, UInt offset, UInt pitch, UInt /*image_bytes*/) {
        add(self, {buffer, offset, pitch, texture, slice, level, origin, size, false});
      });
  method("endEncoding", [](BlitEncoder& self) { self.end(); });
}

}  // namespace

void define_encoders() {
  define_passes();
  define_bindings();
  define_blits();
}

}  // namespace imitation
