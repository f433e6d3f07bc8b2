#include "commands.hpp"

#include <chrono>
#include <deque>

namespace imitation {
namespace {

// A CAMetalLayer has no more drawables than this.
constexpr std::size_t kMostInFlight = 3;

struct Queue : Body {
  Ref<Device> device;
};

std::deque<Ref<CommandBuffer>>& in_flight() {
  static auto* const kBuffers = new std::deque<Ref<CommandBuffer>>;
  return *kBuffers;
}

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void run_oldest() {
  const Ref<CommandBuffer> commands = in_flight().front();
  in_flight().pop_front();
  commands->status = CommandBuffer::Completed;
  for (const auto& [id, input] : std::exchange(commands->inputs, {})) {
    if (input.buffer->bytes != input.committed)
      report("a buffer was overwritten while a command buffer that reads it was in flight");
  }
  commands->start = now();
  for (const auto& step : std::exchange(commands->work, {})) step();
  commands->end = now();
}

}  // namespace

void Encoder::open(CommandBuffer& buffer) {
  require(buffer.status < CommandBuffer::Committed, "the command buffer is already committed");
  require(!buffer.has_open_encoder, "a command encoder is already encoding to this command buffer");
  buffer.has_open_encoder = true;
  commands = buffer.self;
}

CommandBuffer& Encoder::buffer() const {
  require(static_cast<bool>(commands), "the encoder has ended");
  return *commands;
}

void Encoder::end() {
  buffer().has_open_encoder = false;
  commands = {};
}

void define_commands() {
  method("newCommandQueue", [](Device& self) {
    auto& queue = create<Queue>();
    queue.device = self.self;
    return queue.self;
  });
  Property<&Queue::device>::getter("device");
  method("commandBuffer",
         [](Queue& /*unused*/) { return autorelease(create<CommandBuffer>().self); });

  method("retainedReferences", [](CommandBuffer& /*unused*/) { return true; });
  Property<&CommandBuffer::status>::getter("status");
  Property<&CommandBuffer::start>::getter("GPUStartTime");
  Property<&CommandBuffer::end>::getter("GPUEndTime");
  method("commit", [](CommandBuffer& self) {
    require(self.status < CommandBuffer::Committed, "the command buffer is already committed");
    require(!self.has_open_encoder, "an encoder is still open");
    self.status = CommandBuffer::Committed;
    for (auto& [id, input] : self.inputs) input.committed = input.buffer->bytes;
    in_flight().emplace_back(self.self);
    if (in_flight().size() > kMostInFlight) run_oldest();
  });
  method("waitUntilCompleted", [](CommandBuffer& self) {
    require(self.status >= CommandBuffer::Committed,
            "this would never return, since the buffer is not committed");
    while (self.status != CommandBuffer::Completed) run_oldest();
  });
  define_encoders();
}

/// Lets the GPU finish, and returns how many objects still have a reference.
IMITATION_EXPORT std::size_t imitation_live_objects() {
  const std::lock_guard lock(world_mutex());
  while (!in_flight().empty()) run_oldest();
  return live_objects();
}

}  // namespace imitation
