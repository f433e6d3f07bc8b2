#include "runtime/gl/timers.hpp"

#include <algorithm>

namespace halation::runtime::gl {
namespace {

constexpr GLenum kGpuDisjoint = 0x8FBB;

}  // namespace

void Timers::begin_frame(const Recording& frame) {
  while (api_.has_timers && passes_.size() < frame.timed_programs)
    passes_.emplace_back(api_.GenQueries, api_.DeleteQueries);
  if (!frame.frame_timer || api_.QueryCounter == nullptr) return;
  auto& stamps = frames_.at(*frame.frame_timer);
  for (Object& stamp : stamps) {
    if (stamp == 0) stamp = Object(api_.GenQueries, api_.DeleteQueries);
  }
  api_.QueryCounter(stamps[0], GL_TIMESTAMP);
}

void Timers::end_frame(const Recording& frame) const {
  if (frame.frame_timer && api_.QueryCounter != nullptr)
    api_.QueryCounter(frames_.at(*frame.frame_timer)[1], GL_TIMESTAMP);
}

bool Timers::is_timed(const Recording& frame, std::uint32_t program) const {
  return program < std::min<std::size_t>(passes_.size(), frame.timed_programs);
}

void Timers::begin_pass(const Recording& frame, std::uint32_t program) const {
  if (is_timed(frame, program)) api_.BeginQuery(GL_TIME_ELAPSED, passes_[program]);
}

void Timers::end_pass(const Recording& frame, std::uint32_t program) {
  if (!is_timed(frame, program)) return;
  api_.EndQuery(GL_TIME_ELAPSED);
  timed_passes_ = program + 1;
}

std::vector<double> Timers::pass_times() const {
  std::vector<double> times;
  for (const Object& timer : std::span(passes_).first(timed_passes_)) {
    GLuint nanoseconds = 0;
    api_.GetQueryObjectuiv(timer, GL_QUERY_RESULT, &nanoseconds);
    times.push_back(nanoseconds / 1e6);
  }
  return times;
}

std::optional<Milliseconds> Timers::frame_time(std::uint32_t timer) const {
  const auto& [first, last] = frames_.at(timer);
  // With a query buffer bound, a result would be written into the host's buffer.
  if (last == 0 || (api_.has_query_buffers && api_.integer(GL_QUERY_BUFFER_BINDING) != 0))
    return std::nullopt;
  GLuint is_available = GL_FALSE;
  api_.GetQueryObjectuiv(last, GL_QUERY_RESULT_AVAILABLE, &is_available);
  if (is_available == GL_FALSE) return std::nullopt;
  GLuint64 start = 0;
  GLuint64 end = 0;
  api_.GetQueryObjectui64v(first, GL_QUERY_RESULT, &start);
  api_.GetQueryObjectui64v(last, GL_QUERY_RESULT, &end);
  // A mobile GPU's timestamps mean nothing across a change of its clock or its power state.
  if (end <= start || (api_.is_es && api_.integer(kGpuDisjoint) != 0)) return std::nullopt;
  return Milliseconds(static_cast<double>(end - start) / 1e6);
}

}  // namespace halation::runtime::gl
