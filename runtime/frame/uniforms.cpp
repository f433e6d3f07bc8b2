#include "runtime/frame/uniforms.hpp"

#include <cstring>

#include "reflect/builtins.hpp"
#include "runtime/graph/input_copies.hpp"

namespace halation::runtime {
namespace {

template <class T>
void write(std::uint8_t* out, const T& value) {
  std::memcpy(out, &value, sizeof value);
}

}  // namespace

void write_size(std::uint8_t* out, Size size) { write(out, reflect::size_uniform(size)); }

void write_builtin(std::uint8_t* out, Builtin builtin, const BuiltinInputs& facts) {
  const Frame& frame = facts.frame;
  const auto as_uint = [&](auto value) { write(out, static_cast<std::uint32_t>(value)); };
  const auto as_float = [&](auto value) { write(out, static_cast<float>(value)); };
  switch (builtin) {
    case Builtin::MVP: return write(out, facts.mvp);
    case Builtin::OutputSize: return write_size(out, facts.output);
    case Builtin::FinalViewportSize: return write_size(out, facts.viewport);
    case Builtin::FrameCount:
      return as_uint(facts.frame_count_mod == 0 ? frame.frame_count
                                                : frame.frame_count % facts.frame_count_mod);
    case Builtin::FrameDirection: return write(out, std::int32_t{frame.rewinding ? -1 : 1});
    case Builtin::FrameTimeDelta: return as_uint(frame.frame_time_delta);
    case Builtin::Rotation: return as_uint(frame.rotation % 4);
    case Builtin::TotalSubFrames: return as_uint(frame.total_subframes);
    case Builtin::CurrentSubFrame: return as_uint(frame.current_subframe);
    case Builtin::SwapCount: return as_uint(frame.swap_count);
    case Builtin::OriginalFPS: return as_float(frame.original_fps);
    case Builtin::OriginalAspect: return as_float(picture_aspect(frame));
    case Builtin::OriginalAspectRotated:
      return as_float(frame.rotation % 2 == 0 ? picture_aspect(frame) : 1 / picture_aspect(frame));
    case Builtin::Gyroscope: return write(out, frame.gyroscope);
    case Builtin::Accelerometer: return write(out, frame.accelerometer);
    case Builtin::AccelerometerRest: return write(out, frame.accelerometer_rest);
    case Builtin::HDRMode: return as_uint(frame.color_space);
    case Builtin::EnableHDR: return as_float(frame.color_space != ColorSpace::Sdr);
    case Builtin::BrightnessNits: return as_float(frame.brightness_nits);
    case Builtin::PeakNits: return as_float(frame.peak_nits);
    case Builtin::MinNits: return as_float(frame.min_nits);
    case Builtin::SubpixelLayout: return as_uint(frame.subpixel_layout);
    case Builtin::ExpandGamut: return as_uint(frame.expand_gamut);
    case Builtin::Scanlines: return as_float(frame.scanlines);
    case Builtin::InverseTonemap: return as_float(frame.inverse_tonemap);
    case Builtin::HDR10: return as_float(frame.hdr10);
    case Builtin::TonemapOperator: return as_uint(frame.tonemap_operator);
    case Builtin::SourceHDR: return as_uint(frame.source_hdr);
    case Builtin::Passthrough: return as_uint(frame.passthrough);
  }
}

}  // namespace halation::runtime
