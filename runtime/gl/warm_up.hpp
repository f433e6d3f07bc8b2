#pragma once

#include <set>

#include "runtime/gl/painter.hpp"
#include "runtime/gl/program.hpp"

namespace halation::runtime::gl {

/// Many drivers put off most of their compiling until a program first draws, so this draws one
/// pixel with tiny stand-ins for the real images.
class WarmUp {
 public:
  /// Returns false if the program has drawn with such images before.
  bool run(const Api& api, Painter& painter, Program& program, Draw draw);

 private:
  Result<GpuImage> make_stand_in(const Painter& painter, const PlannedImage& stand_in);

  std::set<Format> drawable_formats_;
};

}  // namespace halation::runtime::gl
