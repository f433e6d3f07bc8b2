#pragma once

#include "halation/chain.hpp"
#include "runtime/device/backend.hpp"

namespace halation::runtime::metal {

struct Api;

/// These return a backend that records into the host's command buffers.
NewBackend create_backend(const MetalDevice& device);
NewBackend create_backend_with(const Api& api, const MetalDevice& device);

}  // namespace halation::runtime::metal
