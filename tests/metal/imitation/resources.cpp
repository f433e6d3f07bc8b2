#include "resources.hpp"

#include <algorithm>
#include <bit>

namespace imitation {
namespace {

constexpr UInt kLargestSide = 16384;
constexpr std::uint8_t kSpoiled = 0x5B;

enum StorageMode : UInt { Shared, Managed, Private };

struct Range {
  UInt location;
  UInt length;
};

struct Devices : Body {
  Ref<Device> items[2] = {Ref<Device>::made(), Ref<Device>::made()};
};

struct TextureDescriptor : Body {
  UInt type = Texture::Flat;
  UInt format = 0;
  UInt width = 1;
  UInt height = 1;
  UInt levels = 1;
  UInt slices = 1;
  UInt usage = Texture::ShaderRead;
  UInt storage = Managed;
};

struct SamplerDescriptor : Body, SamplerSettings {};

UInt most_levels(UInt width, UInt height) {
  return static_cast<UInt>(std::bit_width(std::max(width, height)));
}

Id new_texture(const Device& device, const TextureDescriptor& wanted) {
  const PixelFormat& format = PixelFormat::numbered(wanted.format);
  require(std::min(wanted.width, wanted.height) > 0 &&
              std::max(wanted.width, wanted.height) <= kLargestSide,
          "a side is out of range");
  require(wanted.levels > 0 && wanted.levels <= most_levels(wanted.width, wanted.height),
          "the levels are out of range");
  require(wanted.type == Texture::Array || (wanted.type == Texture::Flat && wanted.slices == 1),
          "the type is wrong");
  require(wanted.storage == Private,
          "Intel's GPUs have no shared textures, and iOS has no managed ones");

  auto& texture = create<Texture>();
  texture.format = &format;
  texture.type = wanted.type;
  texture.usage = wanted.usage;
  texture.is_filterable = !format.is_integer() && (format.bits[0] < 32 || device.filters_floats);
  texture.slices.resize(wanted.slices);
  for (auto& slice : texture.slices) {
    for (UInt level = 0; level < wanted.levels; ++level) {
      const auto side = [&](UInt whole) { return std::max(static_cast<int>(whole >> level), 1); };
      slice.push_back(std::make_shared<Surface>(Surface{side(wanted.width), side(wanted.height)}));
      slice.back()->spoil(format);
    }
  }
  return texture.self;
}

Id new_view(const Texture& parent, UInt format, UInt type, Range levels, Range slices) {
  require(format == parent.format->number,
          "a view in another format needs MTLTextureUsagePixelFormatView");
  require(type == Texture::Array || (type == Texture::Flat && slices.length == 1),
          "the type is wrong");
  require(levels.length > 0 && slices.length > 0, "a range is empty");
  parent.surface(slices.location + slices.length - 1, levels.location + levels.length - 1);

  auto& view = create<Texture>();
  view.format = parent.format;
  view.type = type;
  view.usage = parent.usage;
  view.is_filterable = parent.is_filterable;
  for (UInt slice = 0; slice < slices.length; ++slice) {
    const auto* const first = &parent.slices[slices.location + slice][levels.location];
    view.slices.emplace_back(first, first + levels.length);
  }
  return view.self;
}

void define_buffers() {
  method("newBufferWithLength:options:", [](Device& /*unused*/, UInt length, UInt options) {
    require(length > 0, "a buffer cannot be empty");
    require(options >> 4 != Managed, "iOS has no managed buffers");
    auto& buffer = create<Buffer>();
    buffer.bytes.resize(length);
    buffer.is_private = options >> 4 == Private;
    return buffer.self;
  });
  method("contents", [](Buffer& self) {
    require(!self.is_private, "the processor cannot reach a private buffer");
    return self.bytes.data();
  });
}

void define_textures() {
  add_class("MTLTextureDescriptor", std::make_unique<ClassOf<TextureDescriptor>>());
  method("texture2DDescriptorWithPixelFormat:width:height:mipmapped:",
         [](ClassOf<TextureDescriptor>& /*unused*/, UInt format, UInt width, UInt height,
            bool is_mipmapped) {
           auto& made = create<TextureDescriptor>();
           made.format = format;
           made.width = width;
           made.height = height;
           made.levels = is_mipmapped ? most_levels(width, height) : 1;
           return autorelease(made.self);
         });
  Property<&TextureDescriptor::type>::setter("setTextureType:");
  Property<&TextureDescriptor::levels>::setter("setMipmapLevelCount:");
  Property<&TextureDescriptor::slices>::setter("setArrayLength:");
  Property<&TextureDescriptor::usage>::setter("setUsage:");
  Property<&TextureDescriptor::storage>::setter("setStorageMode:");
  method("newTextureWithDescriptor:",
         [](Device& self, Id wanted) { return new_texture(self, as<TextureDescriptor>(wanted)); });

  method("width", [](Texture& self) { return static_cast<UInt>(self.surface(0, 0).width); });
  method("height", [](Texture& self) { return static_cast<UInt>(self.surface(0, 0).height); });
  method("arrayLength", [](Texture& self) { return self.slices.size(); });
  method("pixelFormat", [](Texture& self) { return self.format->number; });
  method("setLabel:", [](Texture& /*unused*/, Id label) { (void)Ref<String>(label); });
  Property<&Texture::type>::getter("textureType");
  Property<&Texture::usage>::getter("usage");
  method("newTextureViewWithPixelFormat:textureType:levels:slices:",
         [](Texture& self, UInt format, UInt type, Range levels, Range slices) {
           return new_view(self, format, type, levels, slices);
         });
}

void define_samplers() {
  class_with_new<SamplerDescriptor>("MTLSamplerDescriptor");
  method("setMinFilter:", [](SamplerDescriptor& self, UInt filter) { self.min_filter = filter; });
  method("setMagFilter:", [](SamplerDescriptor& self, UInt filter) { self.mag_filter = filter; });
  method("setMipFilter:", [](SamplerDescriptor& self, UInt filter) { self.mip_filter = filter; });
  method("setSAddressMode:", [](SamplerDescriptor& self, UInt mode) { self.address[0] = mode; });
  method("setTAddressMode:", [](SamplerDescriptor& self, UInt mode) { self.address[1] = mode; });
  method("newSamplerStateWithDescriptor:", [](Device& /*unused*/, Id descriptor) {
    const SamplerSettings& wanted = as<SamplerDescriptor>(descriptor);
    require(std::max(wanted.address[0], wanted.address[1]) <= Sampler::ClampToZero,
            "older GPUs have no border colours");
    require(std::max(wanted.min_filter, wanted.mag_filter) <= Sampler::Linear &&
                wanted.mip_filter <= Sampler::MipLinear,
            "a filter is out of range");
    auto& sampler = create<Sampler>();
    static_cast<SamplerSettings&>(sampler) = wanted;
    return sampler.self;
  });
}

}  // namespace

void Surface::spoil(const PixelFormat& format) {
  const std::vector<std::uint8_t> junk(format.bytes(), kSpoiled);
  texels.assign(static_cast<UInt>(width) * static_cast<UInt>(height), format.decode(junk.data()));
}

Surface& Texture::surface(UInt slice, UInt level) const {
  require(slice < slices.size() && level < slices[slice].size(),
          "a slice or a level is out of range");
  return *slices[slice][level];
}

void define_resources() {
  method("count", [](Devices& self) { return std::size(self.items); });
  method("objectAtIndex:", [](Devices& self, UInt index) {
    require(index < std::size(self.items), "the index is out of range");
    return self.items[index].id();
  });
  method("name", [](Device& /*unused*/) { return autoreleased_string("an imitation"); });
  Property<&Device::filters_floats>::getter("supports32BitFloatFiltering");
  define_buffers();
  define_textures();
  define_samplers();
}

IMITATION_EXPORT Id MTLCopyAllDevices() {
  const std::lock_guard lock(world_mutex());
  const auto& all = create<Devices>();
  all.items[0]->filters_floats = true;
  return all.self;
}

IMITATION_EXPORT Id MTLCreateSystemDefaultDevice() {
  const std::lock_guard lock(world_mutex());
  return create<Device>().self;
}

}  // namespace imitation
