// Reads the C structs that chains and players share.
#pragma once

#include "capi/boundary.hpp"
#include "halation/chain.hpp"

namespace halation::capi {

template <class Value>
void set_unless_zero(Value& field, Value given) {
  if (given != Value{}) field = given;
}

Result<Frame> read_frame(const halation_frame* frame);
Result<DeviceTraits> read_device(const halation_device_traits* device);
Result<ChainOptions> read_options(const halation_chain_options* given);

}  // namespace halation::capi
