// Stands in for the offscreen player in a build without it.
#include "core/errors.hpp"
#include "halation/player.hpp"

namespace halation {

Result<> Player::attach(const OffscreenDevice& /*device*/) {
  return error(Code::Unsupported, "this build of Halation has no offscreen devices");
}

Result<> Player::draw(const Frame& /*frame*/, const PixelTargets& /*targets*/) {
  return attach(OffscreenDevice{});
}

}  // namespace halation
