#include "runtime/d3d12/timers.hpp"

namespace halation::runtime::d3d12 {

constexpr std::size_t kBytesPerPass = 2 * sizeof(UINT64);

void Timers::create(const Device& device, std::uint32_t passes) {
  if (passes == 0 || passes_ > 0) return;
  // Only a queue can tell the clock's rate, which all direct queues of a device share.
  const D3D12_COMMAND_QUEUE_DESC direct{D3D12_COMMAND_LIST_TYPE_DIRECT};
  const D3D12_QUERY_HEAP_DESC stamps{D3D12_QUERY_HEAP_TYPE_TIMESTAMP, 2 * passes};
  ComPtr<ID3D12CommandQueue> queue;
  const auto results = device.make_buffer(D3D12_HEAP_TYPE_READBACK, passes * kBytesPerPass);
  if (!results || FAILED(device->CreateCommandQueue(&direct, IID_PPV_ARGS(&queue))) ||
      FAILED(queue->GetTimestampFrequency(&frequency_)) || frequency_ == 0 ||
      FAILED(device->CreateQueryHeap(&stamps, IID_PPV_ARGS(&stamps_))))
    return;
  results_ = results->resource;
  passes_ = passes;
}

void Timers::begin_pass(ID3D12GraphicsCommandList& commands, std::uint32_t program) const {
  if (program < passes_) commands.EndQuery(stamps_.Get(), D3D12_QUERY_TYPE_TIMESTAMP, 2 * program);
}

void Timers::end_pass(ID3D12GraphicsCommandList& commands, std::uint32_t program) {
  if (program >= passes_) return;
  commands.EndQuery(stamps_.Get(), D3D12_QUERY_TYPE_TIMESTAMP, 2 * program + 1);
  commands.ResolveQueryData(stamps_.Get(), D3D12_QUERY_TYPE_TIMESTAMP, 2 * program, 2,
                            results_.Get(), program * kBytesPerPass);
  timed_passes_ = program + 1;
}

std::optional<Milliseconds> Timers::time_of(std::uint32_t pass) const {
  const D3D12_RANGE range{pass * kBytesPerPass, (pass + 1) * kBytesPerPass};
  void* mapped = nullptr;
  if (pass >= passes_ || FAILED(results_->Map(0, &range, &mapped))) return std::nullopt;
  const UINT64* ticks = static_cast<const UINT64*>(mapped) + 2 * std::size_t{pass};
  const Milliseconds time(1000 * static_cast<double>(ticks[1] - ticks[0]) /
                          static_cast<double>(frequency_));
  const D3D12_RANGE nothing_was_written{};
  results_->Unmap(0, &nothing_was_written);
  return time;
}

std::vector<double> Timers::read() const {
  std::vector<double> times;
  for (std::uint32_t pass = 0; pass < timed_passes_; ++pass) {
    const std::optional<Milliseconds> time = time_of(pass);
    if (!time) return {};
    times.push_back(time->count());
  }
  return times;
}

}  // namespace halation::runtime::d3d12
