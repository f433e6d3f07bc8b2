// A Vulkan device that runs out of memory, or fails as some phones do, when a test says so.
#pragma once

#include <atomic>
#include <climits>

#include "halation/chain.hpp"

namespace halation::test {

/// One at a time.
struct FaultyVulkan {
  explicit FaultyVulkan(const VulkanDevice& real);

  /// Destroys the objects that are still alive, as the end of a lost device would.
  static void destroy_leftovers();

  VulkanDevice device;
  std::atomic<int> calls = 0;
  std::atomic<int> calls_before_fault = -1;     ///< Of those that can fail. That one call does.
  std::atomic<int> allocations_left = INT_MAX;  ///< Of memory. All after those fail.
  std::atomic<int> objects = 0;
  /// The total size of the pipeline caches so far. A cache gains a byte for each pipeline.
  std::atomic<std::size_t> cache_bytes = 0;
  bool refuses_cache_data = false;
  std::atomic<int> pipelines_to_refuse = 0;  ///< It answers VK_INCOMPLETE, as Adreno's driver does.
};

}  // namespace halation::test
