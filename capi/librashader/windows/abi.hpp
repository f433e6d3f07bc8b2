// The part of librashader's C ABI that only Windows has.
#pragma once

#include "capi/librashader/abi.hpp"

struct ID3D11RenderTargetView;
struct ID3D11ShaderResourceView;
struct ID3D12Resource;

namespace libra {

struct D3D11Options {
  std::size_t version;
  bool force_no_mipmaps;
  bool disable_cache;
};

struct D3D12Options {
  std::size_t version;
  bool force_hlsl_pipeline;
  bool force_no_mipmaps;
  bool disable_cache;
  std::uint32_t frames_in_flight;  // From version 3.
};

struct D3D12Image {
  enum class Kind : std::int32_t { Resource, Source, Output };

  struct Source {
    std::size_t descriptor;
    ID3D12Resource* resource;
  };

  struct Output {
    std::size_t descriptor;
    std::uint32_t format;
    std::uint32_t width;
    std::uint32_t height;
  };

  Kind kind;
  union {
    ID3D12Resource* resource;
    Source source;
    Output output;
  };
};

// These are the layouts that a C compiler gives librashader's header on a 64-bit system.
#if UINTPTR_MAX == UINT64_MAX
static_assert(sizeof(D3D11Options) == 16 && offsetof(D3D11Options, disable_cache) == 9);
static_assert(sizeof(D3D12Options) == 16 && offsetof(D3D12Options, disable_cache) == 10 &&
              offsetof(D3D12Options, frames_in_flight) == 12);
static_assert(sizeof(D3D12Image) == 32 && offsetof(D3D12Image, output) == 8 &&
              offsetof(D3D12Image::Output, height) == 16);
#endif

}  // namespace libra

LIBRA_EXPORT libra::Error* libra_d3d11_filter_chain_create(libra::Preset** preset, void* device,
                                                           const libra::D3D11Options* options,
                                                           libra::Chain** out);
LIBRA_EXPORT libra::Error* libra_d3d11_filter_chain_create_deferred(
    libra::Preset** preset, void* device, void* context, const libra::D3D11Options* options,
    libra::Chain** out);
LIBRA_EXPORT libra::Error* libra_d3d11_filter_chain_frame(
    libra::Chain** chain, void* context, std::size_t frame_count, ID3D11ShaderResourceView* image,
    ID3D11RenderTargetView* out, const libra::Viewport* viewport, const float* mvp,
    const libra::FrameOptions* options);
LIBRA_DECLARE_CHAIN_FUNCTIONS(d3d11);

LIBRA_EXPORT libra::Error* libra_d3d12_filter_chain_create(libra::Preset** preset, void* device,
                                                           const libra::D3D12Options* options,
                                                           libra::Chain** out);
LIBRA_EXPORT libra::Error* libra_d3d12_filter_chain_create_deferred(
    libra::Preset** preset, void* device, void* command_list, const libra::D3D12Options* options,
    libra::Chain** out);
LIBRA_EXPORT libra::Error* libra_d3d12_filter_chain_frame(
    libra::Chain** chain, void* command_list, std::size_t frame_count, libra::D3D12Image image,
    libra::D3D12Image out, const libra::Viewport* viewport, const float* mvp,
    const libra::FrameOptions* options);
LIBRA_DECLARE_CHAIN_FUNCTIONS(d3d12);

// These all fail. librashader's loader would turn a missing one into a silent success.
LIBRA_EXPORT libra::Error* libra_d3d9_filter_chain_create(libra::Preset** preset, void* device,
                                                          const void* options, libra::Chain** out);
LIBRA_EXPORT libra::Error* libra_d3d9_filter_chain_frame(libra::Chain** chain,
                                                         std::size_t frame_count, void* image,
                                                         void* out, const libra::Viewport* viewport,
                                                         const float* mvp,
                                                         const libra::FrameOptions* options);
LIBRA_DECLARE_CHAIN_FUNCTIONS(d3d9);
