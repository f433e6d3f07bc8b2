// OpenGL and OpenGL ES, drawing into a texture.
#include "runtime/device/headless.hpp"
#include "runtime/gl/api.hpp"
#include "runtime/gl/backend.hpp"
#include "runtime/gl/context.hpp"

namespace halation::headless {
namespace {

class GlGpu final : public GpuOf<&Handles::gl, &Targets::gl, runtime::gl::create_backend> {
 public:
  explicit GlGpu(Api api) : GpuOf(api) {}

  Result<> open(const GpuOptions& options) {
    debug_messages_ = options.debug_messages;
    ASSIGN_OR_RETURN(
        context_, GlContext::open(api_ == Api::Gles, debug_messages_ != nullptr, options.device));
    handles_.gl.get_proc_address = [context = context_.get()](const char* name) {
      return context->find_function(name);
    };
    ASSIGN_OR_RETURN(gl_, runtime::gl::Api::load(handles_.gl));
    RETURN_IF_FAILED(find_targets());
    name_ = fmt::format("{} ({})", name_of(kApis, api_),
                        reinterpret_cast<const char*>(gl_.GetString(GL_RENDERER)));
    if (debug_messages_ != nullptr) {
      gl_.Enable(GL_DEBUG_OUTPUT);
      gl_.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
      // Before ES 3.2 this function has its extension's suffix, and ANGLE refuses the other name.
      auto set_callback = find<PFNGLDEBUGMESSAGECALLBACKPROC>("glDebugMessageCallbackKHR");
      if (api_ != Api::Gles || set_callback == nullptr)
        set_callback = find<PFNGLDEBUGMESSAGECALLBACKPROC>("glDebugMessageCallback");
      set_callback(on_debug_message, this);
    }
    objects_ = {{gl_.GenTextures, gl_.DeleteTextures},
                {gl_.GenTextures, gl_.DeleteTextures},
                {gl_.GenFramebuffers, gl_.DeleteFramebuffers}};
    for (Copy& copy : objects_->copies) copy.buffer = {gl_.GenBuffers, gl_.DeleteBuffers};
    return {};
  }

  Result<> upload_input(const Image& image) override {
    return upload(objects_->input, image.size, Format::R8G8B8A8_UNORM, image.pixels.data());
  }

  Result<> make_output(const Pixels& pixels) override {
    RETURN_IF_FAILED(upload(objects_->output, pixels.size, pixels.format, pixels.bytes.data()));
    gl_.BindFramebuffer(GL_FRAMEBUFFER, objects_->framebuffer);
    gl_.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, objects_->output,
                             0);
    return {};
  }

  Result<> submit(const std::function<Result<>(const Targets&)>& record) override {
    return record({.gl = {objects_->input, objects_->framebuffer, objects_->output}});
  }

  void wait() override { find<PFNGLFINISHPROC>("glFinish")(); }

  Result<> copy_output(const Readback& copy) override {
    Copy& target = objects_->copies.at(copy.slot);
    const runtime::gl::PixelFormat format = runtime::gl::to_gl(copy.format);
    const auto bytes =
        static_cast<GLsizeiptr>(row_bytes(copy.size, copy.format) * copy.size.height);
    gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, objects_->framebuffer);
    gl_.BindBuffer(GL_PIXEL_PACK_BUFFER, target.buffer);
    if (std::exchange(target.bytes, bytes) != bytes)
      gl_.BufferData(GL_PIXEL_PACK_BUFFER, bytes, nullptr, GL_STREAM_READ);
    gl_.ReadPixels(0, 0, static_cast<GLsizei>(copy.size.width),
                   static_cast<GLsizei>(copy.size.height), format.layout, format.type, nullptr);
    gl_.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    gl_.Flush();
    return {};
  }

  Result<> finish_read(const Readback& copy, const RowReader& read) override {
    const Copy& source = objects_->copies.at(copy.slot);
    gl_.BindBuffer(GL_PIXEL_PACK_BUFFER, source.buffer);
    const auto* mapped = static_cast<const std::uint8_t*>(find<PFNGLMAPBUFFERRANGEPROC>(
        "glMapBufferRange")(GL_PIXEL_PACK_BUFFER, 0, source.bytes, GL_MAP_READ_BIT));
    if (mapped != nullptr) read(mapped, row_bytes(copy.size, copy.format));
    find<PFNGLUNMAPBUFFERPROC>("glUnmapBuffer")(GL_PIXEL_PACK_BUFFER);
    gl_.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    if (const GLenum code = gl_.GetError(); code != GL_NO_ERROR || mapped == nullptr)
      return error(Code::GpuError, "OpenGL reports error {:#x}", code);
    return {};
  }

 private:
  struct Copy {
    runtime::gl::Object buffer;
    GLsizeiptr bytes = 0;
  };

  struct Objects {
    runtime::gl::Object input;
    runtime::gl::Object output;
    runtime::gl::Object framebuffer;
    std::array<Copy, kReadSlots> copies{};
  };

  template <class Function>
  Function find(const char* name) const {
    return reinterpret_cast<Function>(context_->find_function(name));
  }

  Result<> upload(GLuint texture, Size size, Format format, const void* pixels) const {
    const auto largest = static_cast<std::uint32_t>(gl_.integer(GL_MAX_TEXTURE_SIZE));
    if (std::max(size.width, size.height) > largest) {
      return error(Code::Limit, "{}x{} passes the device's limit of {} a side", size.width,
                   size.height, largest);
    }
    const auto [internal, layout, type] = runtime::gl::to_gl(format);
    gl_.BindTexture(GL_TEXTURE_2D, texture);
    gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    gl_.TexImage2D(GL_TEXTURE_2D, 0, internal, static_cast<GLsizei>(size.width),
                   static_cast<GLsizei>(size.height), 0, layout, type, pixels);
    return {};
  }

  static void APIENTRY on_debug_message(GLenum /*source*/, GLenum /*type*/, GLuint /*id*/,
                                        GLenum severity, GLsizei /*length*/, const GLchar* message,
                                        const void* self) {
    if (severity != GL_DEBUG_SEVERITY_NOTIFICATION)
      static_cast<GlGpu*>(const_cast<void*>(self))->debug_messages_->emplace_back(message);
  }

  std::unique_ptr<GlContext> context_;  // It comes first, so that it outlives its objects.
  runtime::gl::Api gl_;
  std::optional<Objects> objects_;
};

}  // namespace

Result<std::unique_ptr<Gpu>> open_gl(Api api, const GpuOptions& options) {
  auto gpu = std::make_unique<GlGpu>(api);
  RETURN_IF_FAILED(gpu->open(options));
  return std::unique_ptr<Gpu>(std::move(gpu));
}

}  // namespace halation::headless
