#include "runtime/device/host_images.hpp"

#include "core/errors.hpp"

namespace halation::runtime {

Result<> check_host_images(const Frame& frame, const HostImage& input, Size output) {
  const auto is_empty = [](Size size) { return size.width == 0 || size.height == 0; };
  if (is_empty(frame.output_size)) return {};
  if (output != frame.output_size) {
    return error(Code::BadArgument, "the output is {}x{}, but the frame says {}x{}", output.width,
                 output.height, frame.output_size.width, frame.output_size.height);
  }
  // A frame without a picture reads no input.
  if (is_empty(frame.input_size) || frame.show_pass) return {};
  if (input.layers && !frame.input_layer)
    return error(Code::BadArgument, "the input is an array, so the frame needs an input_layer");
  if (frame.input_layer.value_or(0) >= input.layers.value_or(1)) {
    return error(Code::BadArgument, "the input has no layer {}, since it has only {}",
                 frame.input_layer.value_or(0), input.layers.value_or(1));
  }
  if (input.size == frame.input_size) return {};
  return error(Code::BadArgument,
               "the input texture is {}x{}, but the frame says {}x{}; give the texture's size, and "
               "the picture's place in it as input_crop",
               input.size.width, input.size.height, frame.input_size.width,
               frame.input_size.height);
}

}  // namespace halation::runtime
