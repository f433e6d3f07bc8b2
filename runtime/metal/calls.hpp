// Every message that Halation sends to Metal, and every constant that it gives. The suite
// metal-table checks each row against a description that is generated from Apple's headers.
#pragma once

// clang-format off

// A row has our name, the class or protocol, the selector, and the signature without the receiver.
// A method that returns Object gives a reference that must be released. One that returns Id does not.
#define HALATION_METAL_METHODS(X) \
  X(string_with, NSString, "stringWithUTF8String:", Id(const char*)) \
  X(text_of, NSString, "UTF8String", const char*()) \
  X(describe_error, NSError, "localizedDescription", Id()) \
  X(count_of, NSArray, "count", UInt()) \
  X(item_of, NSArray, "objectAtIndex:", Id(UInt)) \
  \
  X(name_of_device, MTLDevice, "name", Id()) \
  X(filters_floats, MTLDevice, "supports32BitFloatFiltering", bool()) \
  X(new_queue, MTLDevice, "newCommandQueue", Object()) \
  X(new_buffer, MTLDevice, "newBufferWithLength:options:", Object(UInt, UInt)) \
  X(new_texture, MTLDevice, "newTextureWithDescriptor:", Object(Id)) \
  X(new_sampler, MTLDevice, "newSamplerStateWithDescriptor:", Object(Id)) \
  X(new_library, MTLDevice, "newLibraryWithSource:options:error:", Object(Id, Id, Id*)) \
  X(new_pipeline, MTLDevice, "newRenderPipelineStateWithDescriptor:error:", Object(Id, Id*)) \
  X(new_function, MTLLibrary, "newFunctionWithName:", Object(Id)) \
  X(new_compile_options, MTLCompileOptions, "new", Object()) \
  X(set_fast_math, MTLCompileOptions, "setFastMathEnabled:", void(bool)) \
  X(contents_of, MTLBuffer, "contents", void*()) \
  X(label_resource, MTLResource, "setLabel:", void(Id)) \
  \
  X(describe_texture, MTLTextureDescriptor, "texture2DDescriptorWithPixelFormat:width:height:mipmapped:", Id(UInt, UInt, UInt, bool)) \
  X(set_levels, MTLTextureDescriptor, "setMipmapLevelCount:", void(UInt)) \
  X(set_usage, MTLTextureDescriptor, "setUsage:", void(UInt)) \
  X(set_storage, MTLTextureDescriptor, "setStorageMode:", void(UInt)) \
  X(width_of, MTLTexture, "width", UInt()) \
  X(height_of, MTLTexture, "height", UInt()) \
  X(layers_of, MTLTexture, "arrayLength", UInt()) \
  X(format_of, MTLTexture, "pixelFormat", UInt()) \
  X(type_of, MTLTexture, "textureType", UInt()) \
  X(usage_of, MTLTexture, "usage", UInt()) \
  X(new_view, MTLTexture, "newTextureViewWithPixelFormat:textureType:levels:slices:", Object(UInt, UInt, NSRange, NSRange)) \
  \
  X(new_sampler_descriptor, MTLSamplerDescriptor, "new", Object()) \
  X(set_min_filter, MTLSamplerDescriptor, "setMinFilter:", void(UInt)) \
  X(set_mag_filter, MTLSamplerDescriptor, "setMagFilter:", void(UInt)) \
  X(set_mip_filter, MTLSamplerDescriptor, "setMipFilter:", void(UInt)) \
  X(set_wrap_across, MTLSamplerDescriptor, "setSAddressMode:", void(UInt)) \
  X(set_wrap_down, MTLSamplerDescriptor, "setTAddressMode:", void(UInt)) \
  \
  X(new_pipeline_descriptor, MTLRenderPipelineDescriptor, "new", Object()) \
  X(set_vertex_function, MTLRenderPipelineDescriptor, "setVertexFunction:", void(Id)) \
  X(set_fragment_function, MTLRenderPipelineDescriptor, "setFragmentFunction:", void(Id)) \
  X(set_vertex_descriptor, MTLRenderPipelineDescriptor, "setVertexDescriptor:", void(Id)) \
  X(outputs_of, MTLRenderPipelineDescriptor, "colorAttachments", Id()) \
  X(output_at, MTLRenderPipelineColorAttachmentDescriptorArray, "objectAtIndexedSubscript:", Id(UInt)) \
  X(set_output_format, MTLRenderPipelineColorAttachmentDescriptor, "setPixelFormat:", void(UInt)) \
  X(set_write_mask, MTLRenderPipelineColorAttachmentDescriptor, "setWriteMask:", void(UInt)) \
  X(new_vertex_descriptor, MTLVertexDescriptor, "new", Object()) \
  X(attributes_of, MTLVertexDescriptor, "attributes", Id()) \
  X(layouts_of, MTLVertexDescriptor, "layouts", Id()) \
  X(attribute_at, MTLVertexAttributeDescriptorArray, "objectAtIndexedSubscript:", Id(UInt)) \
  X(layout_at, MTLVertexBufferLayoutDescriptorArray, "objectAtIndexedSubscript:", Id(UInt)) \
  X(set_attribute_format, MTLVertexAttributeDescriptor, "setFormat:", void(UInt)) \
  X(set_attribute_offset, MTLVertexAttributeDescriptor, "setOffset:", void(UInt)) \
  X(set_attribute_buffer, MTLVertexAttributeDescriptor, "setBufferIndex:", void(UInt)) \
  X(set_stride, MTLVertexBufferLayoutDescriptor, "setStride:", void(UInt)) \
  \
  X(new_pass_descriptor, MTLRenderPassDescriptor, "new", Object()) \
  X(attachments_of, MTLRenderPassDescriptor, "colorAttachments", Id()) \
  X(attachment_at, MTLRenderPassColorAttachmentDescriptorArray, "objectAtIndexedSubscript:", Id(UInt)) \
  X(set_attached_texture, MTLRenderPassAttachmentDescriptor, "setTexture:", void(Id)) \
  X(set_attached_level, MTLRenderPassAttachmentDescriptor, "setLevel:", void(UInt)) \
  X(set_load_action, MTLRenderPassAttachmentDescriptor, "setLoadAction:", void(UInt)) \
  X(set_store_action, MTLRenderPassAttachmentDescriptor, "setStoreAction:", void(UInt)) \
  X(set_clear_color, MTLRenderPassColorAttachmentDescriptor, "setClearColor:", void(MTLClearColor)) \
  \
  X(device_of_queue, MTLCommandQueue, "device", Id()) \
  X(begin_commands, MTLCommandQueue, "commandBuffer", Id()) \
  X(begin_pass, MTLCommandBuffer, "renderCommandEncoderWithDescriptor:", Id(Id)) \
  X(begin_blits, MTLCommandBuffer, "blitCommandEncoder", Id()) \
  X(retains_references, MTLCommandBuffer, "retainedReferences", bool()) \
  X(status_of, MTLCommandBuffer, "status", UInt()) \
  X(gpu_start_of, MTLCommandBuffer, "GPUStartTime", double()) \
  X(gpu_end_of, MTLCommandBuffer, "GPUEndTime", double()) \
  X(commit, MTLCommandBuffer, "commit", void()) \
  X(wait_for, MTLCommandBuffer, "waitUntilCompleted", void()) \
  \
  X(label_encoder, MTLCommandEncoder, "setLabel:", void(Id)) \
  X(end_encoding, MTLCommandEncoder, "endEncoding", void()) \
  X(set_pipeline, MTLRenderCommandEncoder, "setRenderPipelineState:", void(Id)) \
  X(set_viewport, MTLRenderCommandEncoder, "setViewport:", void(MTLViewport)) \
  X(set_scissor, MTLRenderCommandEncoder, "setScissorRect:", void(MTLScissorRect)) \
  X(set_vertex_bytes, MTLRenderCommandEncoder, "setVertexBytes:length:atIndex:", void(const void*, UInt, UInt)) \
  X(set_vertex_buffer, MTLRenderCommandEncoder, "setVertexBuffer:offset:atIndex:", void(Id, UInt, UInt)) \
  X(set_fragment_buffer, MTLRenderCommandEncoder, "setFragmentBuffer:offset:atIndex:", void(Id, UInt, UInt)) \
  X(set_texture, MTLRenderCommandEncoder, "setFragmentTexture:atIndex:", void(Id, UInt)) \
  X(set_sampler, MTLRenderCommandEncoder, "setFragmentSamplerState:atIndex:", void(Id, UInt)) \
  X(draw, MTLRenderCommandEncoder, "drawPrimitives:vertexStart:vertexCount:", void(UInt, UInt, UInt)) \
  X(copy_to_texture, MTLBlitCommandEncoder, "copyFromBuffer:sourceOffset:sourceBytesPerRow:sourceBytesPerImage:sourceSize:toTexture:destinationSlice:destinationLevel:destinationOrigin:", void(Id, UInt, UInt, UInt, MTLSize, Id, UInt, UInt, MTLOrigin)) \
  X(copy_to_buffer, MTLBlitCommandEncoder, "copyFromTexture:sourceSlice:sourceLevel:sourceOrigin:sourceSize:toBuffer:destinationOffset:destinationBytesPerRow:destinationBytesPerImage:", void(Id, UInt, UInt, MTLOrigin, MTLSize, Id, UInt, UInt, UInt))

#define HALATION_METAL_CONSTANTS(X) \
  X(MTLResourceStorageModeShared, 0) X(MTLStorageModePrivate, 2) \
  X(MTLTextureType2D, 2) X(MTLTextureType2DArray, 3) \
  X(MTLTextureUsageUnknown, 0) X(MTLTextureUsageShaderRead, 1) X(MTLTextureUsageRenderTarget, 4) \
  X(MTLSamplerMinMagFilterNearest, 0) X(MTLSamplerMinMagFilterLinear, 1) \
  X(MTLSamplerMipFilterNotMipmapped, 0) X(MTLSamplerMipFilterNearest, 1) X(MTLSamplerMipFilterLinear, 2) \
  X(MTLSamplerAddressModeClampToEdge, 0) X(MTLSamplerAddressModeRepeat, 2) \
  X(MTLSamplerAddressModeMirrorRepeat, 3) X(MTLSamplerAddressModeClampToZero, 4) \
  X(MTLColorWriteMaskAlpha, 1) X(MTLColorWriteMaskAll, 15) X(MTLVertexFormatFloat2, 29) \
  X(MTLLoadActionLoad, 1) X(MTLLoadActionClear, 2) X(MTLStoreActionStore, 1) X(MTLPrimitiveTypeTriangleStrip, 4) \
  X(MTLCommandBufferStatusCommitted, 2) X(MTLCommandBufferStatusCompleted, 4) \
  X(MTLPixelFormatBGRA8Unorm, 80) X(MTLPixelFormatBGRA8Unorm_sRGB, 81) X(MTLPixelFormatBGR10A2Unorm, 94) \
  HALATION_METAL_FORMATS(X)

// These are in the order of Format.
#define HALATION_METAL_FORMATS(X) \
  X(MTLPixelFormatInvalid, 0) \
  X(MTLPixelFormatR8Unorm, 10) X(MTLPixelFormatR8Uint, 13) X(MTLPixelFormatR8Sint, 14) \
  X(MTLPixelFormatRG8Unorm, 30) X(MTLPixelFormatRG8Uint, 33) X(MTLPixelFormatRG8Sint, 34) \
  X(MTLPixelFormatRGBA8Unorm, 70) X(MTLPixelFormatRGBA8Uint, 73) X(MTLPixelFormatRGBA8Sint, 74) \
  X(MTLPixelFormatRGBA8Unorm_sRGB, 71) X(MTLPixelFormatRGB10A2Unorm, 90) X(MTLPixelFormatRGB10A2Uint, 91) \
  X(MTLPixelFormatR16Uint, 23) X(MTLPixelFormatR16Sint, 24) X(MTLPixelFormatR16Float, 25) \
  X(MTLPixelFormatRG16Uint, 63) X(MTLPixelFormatRG16Sint, 64) X(MTLPixelFormatRG16Float, 65) \
  X(MTLPixelFormatRGBA16Uint, 113) X(MTLPixelFormatRGBA16Sint, 114) X(MTLPixelFormatRGBA16Float, 115) \
  X(MTLPixelFormatR32Uint, 53) X(MTLPixelFormatR32Sint, 54) X(MTLPixelFormatR32Float, 55) \
  X(MTLPixelFormatRG32Uint, 103) X(MTLPixelFormatRG32Sint, 104) X(MTLPixelFormatRG32Float, 105) \
  X(MTLPixelFormatRGBA32Uint, 123) X(MTLPixelFormatRGBA32Sint, 124) X(MTLPixelFormatRGBA32Float, 125)

// A row has a struct's name, the type of its members, and their names.
#define HALATION_METAL_STRUCTS(X) \
  X(NSRange, UInt, location, length) \
  X(MTLOrigin, UInt, x, y, z) \
  X(MTLSize, UInt, width, height, depth) \
  X(MTLScissorRect, UInt, x, y, width, height) \
  X(MTLViewport, double, originX, originY, width, height, znear, zfar) \
  X(MTLClearColor, double, red, green, blue, alpha)

// clang-format on
