// Libraries, functions, and the rules by which two functions make a pipeline.
#include "pipelines.hpp"

#include <algorithm>

namespace imitation {
namespace {

constexpr UInt kVertexFormatFloat = 28;  // Float2, Float3 and Float4 follow it.

struct CompileOptions : Body {
  bool is_fast_math = true;
};
struct Library : Body {
  std::shared_ptr<const Shader> shader;
};
struct Function : Body {
  std::shared_ptr<const Shader> shader;
};

struct AttributeDescriptor : Body {
  UInt format = 0;
  UInt offset = 0;
  UInt buffer = 0;
};
struct LayoutDescriptor : Body {
  UInt stride = 0;
};
struct OutputDescriptor : Body {
  UInt format = 0;
  UInt write_mask = 15;
};
using Attributes = Slots<AttributeDescriptor, 31>;
using Layouts = Slots<LayoutDescriptor, kBufferSlots>;
using Outputs = Slots<OutputDescriptor, 8>;

struct VertexDescriptor : Body {
  Ref<Attributes> attributes = Ref<Attributes>::made();
  Ref<Layouts> layouts = Ref<Layouts>::made();
};
struct PipelineDescriptor : Body {
  Ref<Function> vertex;
  Ref<Function> fragment;
  Ref<VertexDescriptor> layout;
  Ref<Outputs> outputs = Ref<Outputs>::made();
};

// These failures are errors that the caller gets.
void expect(bool holds, const std::string& message) {
  if (!holds) throw std::invalid_argument(message);
}

template <class Make>
Id or_error(Id* error, const Make& make) {
  try {
    return make();
  } catch (const std::invalid_argument& failure) {
    if (error != nullptr) *error = autoreleased_error(failure.what());
    return nullptr;
  }
}

std::optional<UInt> find(const std::vector<Declaration>& all, const std::string& attribute,
                         const std::string& argument) {
  const auto found = std::ranges::find_if(all, [&](const Declaration& each) {
    return each.attribute == attribute && each.argument == argument;
  });
  return found == all.end() ? std::nullopt : std::optional(static_cast<UInt>(found - all.begin()));
}

void link_attributes(const Ref<VertexDescriptor>& layout, Pipeline& pipeline) {
  for (const Declaration& input : pipeline.vertex->inputs) {
    expect(layout && input.index() < 31 && layout->attributes->items[input.index()],
           "the vertex descriptor lacks the attribute " + input.name);
    const AttributeDescriptor& attribute = *layout->attributes->items[input.index()];
    const UInt floats = attribute.format - kVertexFormatFloat + 1;
    expect(floats >= 1 && floats <= 4 && input.type.starts_with("float"),
           input.name + " cannot be read in its format");
    require(attribute.buffer < kBufferSlots && layout->layouts->items[attribute.buffer],
            "an attribute's buffer has no layout");
    const UInt stride = layout->layouts->items[attribute.buffer]->stride;
    require(stride % 4 == 0 && attribute.offset % 4 == 0 && attribute.offset + 4 * floats <= stride,
            "an attribute does not fit its stride");
    pipeline.attributes.push_back({attribute.buffer, attribute.offset, stride, floats});
  }
}

void link_stages(Pipeline& pipeline) {
  const std::vector<Declaration>& outputs = pipeline.vertex->outputs;
  const auto position = find(outputs, "position", "");
  expect(position.has_value(), "the vertex function returns no position");
  pipeline.position = position.value_or(0);
  for (const Declaration& input : pipeline.fragment->inputs) {
    const auto output = find(outputs, input.attribute, input.argument);
    expect(output && outputs[*output].type == input.type,
           "the vertex function does not write " + input.name + " with its type");
    const auto has = [&](const char* word) {
      return input.qualifiers.find(word) != std::string::npos;
    };
    pipeline.varyings.push_back({output.value_or(0),
                                 has("flat") || !input.type.starts_with("float"),
                                 !has("no_perspective")});
  }
}

void link_output(const Ref<OutputDescriptor>& output, Pipeline& pipeline) {
  expect(output && output->format != 0, "no valid pixel format is set");
  pipeline.format = output->format;
  pipeline.write_mask = output->write_mask;
  pipeline.color = find(pipeline.fragment->outputs, "color", "0");
  expect(!pipeline.color || pipeline.fragment->outputs[*pipeline.color].type ==
                                PixelFormat::numbered(output->format).scalar() + "4",
         "the fragment function's output does not suit the pixel format");
  expect(!find(pipeline.fragment->outputs, "depth", "any"),
         "the fragment function writes depth, but no depth format is set");
}

Id new_pipeline(const PipelineDescriptor& wanted) {
  require(wanted.vertex && wanted.vertex->shader->is_vertex && wanted.fragment &&
              !wanted.fragment->shader->is_vertex,
          "a pipeline needs a vertex function and a fragment function");
  auto pipeline = std::make_unique<Pipeline>();
  pipeline->vertex = wanted.vertex->shader;
  pipeline->fragment = wanted.fragment->shader;
  link_attributes(wanted.layout, *pipeline);
  link_stages(*pipeline);
  link_output(wanted.outputs->items[0], *pipeline);
  return adopt(std::move(pipeline));
}

// Other threads may use Metal while this one compiles.
std::shared_ptr<const Shader> compile_unlocked(const std::string& source, bool is_fast_math) {
  world_mutex().unlock();
  const std::shared_ptr<void> relock(nullptr, [](void* /*unused*/) { world_mutex().lock(); });
  return Shader::compile(source, is_fast_math);
}

void define_libraries() {
  class_with_new<CompileOptions>("MTLCompileOptions");
  Property<&CompileOptions::is_fast_math>::setter("setFastMathEnabled:");
  method("newLibraryWithSource:options:error:", [](Device& /*unused*/, Id source, Id options,
                                                   Id* error) {
    return or_error(error, [&] {
      auto library = std::make_unique<Library>();
      library->shader = compile_unlocked(
          as<String>(source).text, options == nullptr || as<CompileOptions>(options).is_fast_math);
      return adopt(std::move(library));
    });
  });
  method("newFunctionWithName:", [](Library& self, Id name) -> Id {
    if (as<String>(name).text != self.shader->name) return nullptr;
    auto& function = create<Function>();
    function.shader = self.shader;
    return function.self;
  });
}

}  // namespace

void define_pipelines() {
  define_libraries();
  add_class("MTLBinaryArchiveDescriptor", std::make_unique<Body>());

  class_with_new<VertexDescriptor>("MTLVertexDescriptor");
  Property<&VertexDescriptor::attributes>::getter("attributes");
  Property<&VertexDescriptor::layouts>::getter("layouts");
  Attributes::define();
  Layouts::define();
  Property<&AttributeDescriptor::format>::setter("setFormat:");
  Property<&AttributeDescriptor::offset>::setter("setOffset:");
  Property<&AttributeDescriptor::buffer>::setter("setBufferIndex:");
  Property<&LayoutDescriptor::stride>::setter("setStride:");

  class_with_new<PipelineDescriptor>("MTLRenderPipelineDescriptor");
  Property<&PipelineDescriptor::vertex>::setter("setVertexFunction:");
  Property<&PipelineDescriptor::fragment>::setter("setFragmentFunction:");
  Property<&PipelineDescriptor::layout>::setter("setVertexDescriptor:");
  Property<&PipelineDescriptor::outputs>::getter("colorAttachments");
  Outputs::define();
  Property<&OutputDescriptor::format>::setter("setPixelFormat:");
  Property<&OutputDescriptor::write_mask>::setter("setWriteMask:");
  method("newRenderPipelineStateWithDescriptor:error:",
         [](Device& /*unused*/, Id wanted, Id* error) {
           return or_error(error, [&] { return new_pipeline(as<PipelineDescriptor>(wanted)); });
         });
}

}  // namespace imitation
