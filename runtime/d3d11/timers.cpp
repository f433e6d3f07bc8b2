#include "runtime/d3d11/timers.hpp"

#include <chrono>

namespace halation::runtime::d3d11 {
namespace {

// The wait has an end, since the host may never execute a deferred context's commands.
template <class Data>
std::optional<Data> data_of(ID3D11DeviceContext& context, ID3D11Query* query, bool waits) {
  const auto end = Clock::now() + std::chrono::seconds(1);
  const UINT flags = waits ? 0 : D3D11_ASYNC_GETDATA_DONOTFLUSH;
  Data data{};
  while (Clock::now() < end) {
    const HRESULT status = context.GetData(query, &data, sizeof data, flags);
    if (status != S_FALSE || !waits) return status == S_OK ? std::optional(data) : std::nullopt;
    Sleep(1);
  }
  return std::nullopt;
}

}  // namespace

void Timers::create(const Device& device, std::uint32_t passes) {
  const D3D11_QUERY_DESC clock{D3D11_QUERY_TIMESTAMP_DISJOINT};
  const D3D11_QUERY_DESC stamp{D3D11_QUERY_TIMESTAMP};
  if (passes == 0 || clock_ || FAILED(device->CreateQuery(&clock, &clock_))) return;
  stamps_.resize(2 * std::size_t{passes});
  for (ComPtr<ID3D11Query>& query : stamps_) {
    if (FAILED(device->CreateQuery(&stamp, &query))) return stamps_.clear();
  }
}

void Timers::begin_pass(ID3D11DeviceContext& context, std::uint32_t program) {
  if (program >= stamps_.size() / 2) return;
  if (!std::exchange(is_running_, true)) context.Begin(clock_.Get());
  context.End(stamps_[2 * std::size_t{program}].Get());
}

void Timers::end_pass(ID3D11DeviceContext& context, std::uint32_t program) {
  if (program >= stamps_.size() / 2) return;
  context.End(stamps_[2 * std::size_t{program} + 1].Get());
  timed_passes_ = program + 1;
}

void Timers::end_frame(ID3D11DeviceContext& context) {
  if (std::exchange(is_running_, false)) context.End(clock_.Get());
}

std::optional<Milliseconds> Timers::time_of(const Device& device, std::size_t pass,
                                            bool waits) const {
  ComPtr<ID3D11DeviceContext> context;
  device->GetImmediateContext(&context);
  const auto clock =
      data_of<D3D11_QUERY_DATA_TIMESTAMP_DISJOINT>(*context.Get(), clock_.Get(), waits);
  if (!clock || clock->Disjoint || clock->Frequency == 0) return std::nullopt;
  const auto start = data_of<UINT64>(*context.Get(), stamps_[2 * pass].Get(), waits);
  const auto end = data_of<UINT64>(*context.Get(), stamps_[2 * pass + 1].Get(), waits);
  if (!start || !end) return std::nullopt;
  return Milliseconds(1000 * static_cast<double>(*end - *start) /
                      static_cast<double>(clock->Frequency));
}

std::vector<double> Timers::read(const Device& device) const {
  std::vector<double> times;
  for (std::size_t pass = 0; pass < timed_passes_; ++pass) {
    const std::optional<Milliseconds> time = time_of(device, pass, /*waits=*/true);
    if (!time) return {};
    times.push_back(time->count());
  }
  return times;
}

std::optional<Milliseconds> Timers::poll(const Device& device) const {
  return timed_passes_ > 0 ? time_of(device, 0, /*waits=*/false) : std::nullopt;
}

}  // namespace halation::runtime::d3d11
