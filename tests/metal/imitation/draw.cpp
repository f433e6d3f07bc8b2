// Rasterises triangles. Metal's clip space has y up and z from 0 to 1, and its pixels start at the
// top.
#include "draw.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "quad.hpp"

namespace imitation {
namespace {

constexpr double kSubpixels = 256;
// Each round settles one more derivative that is taken of a derivative.
constexpr int kMostRounds = 16;

struct Vertex {
  std::vector<Value> outputs;
  double x, y, z, inverse_w;
};

Vertex run_vertex(const DrawState& state, UInt id) {
  const Pipeline& pipeline = *state.pipeline;
  Quad call(state.vertex);
  call.vertex_id = static_cast<unsigned>(id);
  Value* input = call.inputs;
  for (const Pipeline::Attribute& attribute : pipeline.attributes) {
    *input = {.floats = {0, 0, 0, 1}};
    std::memcpy(input++,
                static_cast<const char*>(call.buffers[attribute.buffer]) + attribute.offset +
                    id * attribute.stride,
                sizeof(float) * attribute.floats);
  }
  call.run(*pipeline.vertex, 0);
  const auto [x, y, z, w] = call.outputs[pipeline.position].floats;
  const auto snapped = [](double pixels) { return std::round(pixels * kSubpixels) / kSubpixels; };
  const Viewport& view = state.viewport;
  return {{call.outputs, call.outputs + pipeline.vertex->outputs.size()},
          snapped(view.x + (1.0 + x / w) / 2 * view.width),
          snapped(view.y + (1.0 - y / w) / 2 * view.height),
          z / w,
          1.0 / w};
}

class Triangle {
 public:
  Triangle(const DrawState& state, const Vertex* corners, bool is_odd)
      : state_(state),
        pipeline_(*state.pipeline),
        corners_(corners),
        area_(edge(2, corners[2].x, corners[2].y)),
        quad_(state.fragment) {
    // By default, a triangle that winds clockwise faces the front.
    quad_.front_facing = (area_ > 0) != is_odd;
  }

  void draw() {
    if (!std::isnormal(area_)) return;
    const Scissor& scissor = state_.scissor;
    for (UInt y = scissor.y & ~UInt{1}; y < scissor.y + scissor.height; y += 2) {
      for (UInt x = scissor.x & ~UInt{1}; x < scissor.x + scissor.width; x += 2) draw_quad(x, y);
    }
  }

 private:
  struct Pixel {
    UInt x, y;
    std::array<double, 3> weights{};
    double depth = 0;
    bool is_covered = true;
    bool is_discarded = false;
    Value color{};
  };

  // Returns twice the area between a point and the edge that lies opposite a corner.
  double edge(UInt corner, double x, double y) const {
    const Vertex& from = corners_[(corner + 1) % 3];
    const Vertex& to = corners_[(corner + 2) % 3];
    return (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
  }

  Pixel pixel_at(UInt column, UInt row) const {
    Pixel pixel{column, row};
    const double x = static_cast<double>(column) + 0.5;
    const double y = static_cast<double>(row) + 0.5;
    for (UInt corner = 0; corner < 3; ++corner) {
      const double weight = pixel.weights[corner] = edge(corner, x, y) / area_;
      // A centre on an edge belongs to the triangle that lies to its right, or below it.
      const double to_right = edge(corner, x + 1, y) / area_;
      pixel.is_covered &= weight != 0     ? weight > 0
                          : to_right != 0 ? to_right > 0
                                          : edge(corner, x, y + 1) / area_ > 0;
      pixel.depth += weight * corners_[corner].z;
    }
    const Viewport& view = state_.viewport;
    const Scissor& scissor = state_.scissor;
    pixel.is_covered &= pixel.depth >= 0 && pixel.depth <= 1 + 1e-9 && x >= view.x && y >= view.y &&
                        x < view.x + view.width && y < view.y + view.height &&
                        column - scissor.x < scissor.width && row - scissor.y < scissor.height;
    return pixel;
  }

  void shade(Pixel& pixel, int lane) {
    std::array<double, 3> in_depth{};
    double inverse_w = 0;
    for (UInt corner = 0; corner < 3; ++corner)
      inverse_w += in_depth[corner] = pixel.weights[corner] * corners_[corner].inverse_w;
    for (double& weight : in_depth) weight /= inverse_w;
    quad_.position = {.floats = {static_cast<float>(pixel.x) + 0.5F,
                                 static_cast<float>(pixel.y) + 0.5F,
                                 static_cast<float>(pixel.depth), static_cast<float>(inverse_w)}};
    Value* input = quad_.inputs;
    for (const Pipeline::Varying& varying : pipeline_.varyings)
      *input++ = varying.is_flat ? corners_[0].outputs[varying.output]
                                 : interpolated(varying.output,
                                                varying.has_perspective ? in_depth : pixel.weights);
    quad_.run(*pipeline_.fragment, lane);
    pixel.is_discarded = quad_.is_discarded;
    pixel.color = quad_.outputs[pipeline_.color.value_or(0)];
  }

  Value interpolated(UInt output, const std::array<double, 3>& weights) const {
    Value value{};
    for (int i = 0; i < 4; ++i) {
      const auto at = [&](int corner) {
        return static_cast<double>(corners_[corner].outputs[output].floats[i]);
      };
      value.floats[i] =
          static_cast<float>(at(0) + weights[1] * (at(1) - at(0)) + weights[2] * (at(2) - at(0)));
    }
    return value;
  }

  void draw_quad(UInt x, UInt y) {
    Pixel pixels[] = {pixel_at(x, y), pixel_at(x + 1, y), pixel_at(x, y + 1),
                      pixel_at(x + 1, y + 1)};
    quad_.begin();
    // The pixels outside the triangle run only if those inside need their operands.
    for (int round = 0; round == 0 || (quad_.take_change() && round < kMostRounds); ++round) {
      for (int lane = 0; lane < 4; ++lane) {
        if (round > 0 || pixels[lane].is_covered) shade(pixels[lane], lane);
      }
    }
    for (const Pixel& pixel : pixels) {
      if (pixel.is_covered && !pixel.is_discarded && pipeline_.color) write(pixel);
    }
  }

  void write(const Pixel& pixel) const {
    Value& texel = state_.target->surface(0, state_.level)
                       .at(static_cast<int>(pixel.x), static_cast<int>(pixel.y));
    const Value color = state_.target->format->stored(pixel.color);
    // Red is the highest bit of the mask.
    for (int i = 0; i < 4; ++i) {
      if ((pipeline_.write_mask & 8U >> i) != 0) texel.words[i] = color.words[i];
    }
  }

  const DrawState& state_;
  const Pipeline& pipeline_;
  const Vertex* corners_;
  double area_;
  Quad quad_;
};

}  // namespace

void draw_strip(const DrawState& state, UInt first, UInt count) {
  std::vector<Vertex> vertices;
  for (UInt id = first; id < first + count; ++id) vertices.push_back(run_vertex(state, id));
  for (UInt i = 0; i + 2 < count; ++i) Triangle(state, &vertices[i], i % 2 == 1).draw();
}

}  // namespace imitation
