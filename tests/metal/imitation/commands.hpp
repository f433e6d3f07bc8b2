// Queues and command buffers. The GPU runs as late as it may, so that a missing wait shows.
#pragma once

#include <functional>
#include <map>

#include "resources.hpp"

namespace imitation {

struct CommandBuffer : Body {
  enum Status : UInt { NotEnqueued = 0, Committed = 2, Completed = 4 };

  /// Notes that the GPU will read this buffer, which must then not change between commit and
  /// completion.
  void reads(const Ref<Buffer>& buffer) { inputs[buffer.id()].buffer = buffer; }

  struct Input {
    Ref<Buffer> buffer;
    std::vector<std::uint8_t> committed;
  };

  UInt status = NotEnqueued;
  bool has_open_encoder = false;
  std::vector<std::function<void()>> work;
  std::map<Id, Input> inputs;
  double start = 0;
  double end = 0;
};

struct Encoder : Body {
  ~Encoder() override {
    if (commands) report("an encoder is released without endEncoding");
  }

  void open(CommandBuffer& buffer);
  CommandBuffer& buffer() const;
  void end();

  Ref<CommandBuffer> commands;  ///< It is null once encoding has ended.
};

void define_encoders();

}  // namespace imitation
