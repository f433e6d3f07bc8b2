// The C functions for contexts, their cache, and batches of presets.
#include "capi/handles.hpp"
#include "loader/programs/compiler.hpp"
#include "spirv/describe.hpp"

using namespace halation;
using namespace halation::capi;

namespace {

class CallbackFiles final : public FileSystem {
 public:
  explicit CallbackFiles(const halation_file_system& callbacks) : callbacks_(callbacks) {}

  FileStatus status(const std::string& path) const override {
    halation_file_status found{};
    callbacks_.status(callbacks_.user, path.c_str(), &found);
    switch (found.kind) {
      case HALATION_FILE_MISSING: return {};
      case HALATION_FILE_REGULAR: return {FileKind::Regular, found.size, found.modified};
      case HALATION_FILE_FOLDER: return {FileKind::Folder};
      default: return {FileKind::Unreachable};
    }
  }

  Result<std::string> read(const std::string& path) const override {
    const FileStatus found = status(path);
    // The host may report a different size than when the limits were checked, so check again.
    if (found.size > limits::kPackBytes)
      return error(Code::Limit, "'{}' is larger than the limit of {} MiB", path,
                   limits::kPackBytes / limits::kMebibyte);
    std::string bytes(static_cast<std::size_t>(found.size), '\0');
    if (found.kind == FileKind::Regular &&
        callbacks_.read(callbacks_.user, path.c_str(), bytes.data(), bytes.size()))
      return bytes;
    return error(Code::IoError, "the host cannot read '{}'", path);
  }

  Result<std::vector<std::string>> list(const std::string& folder) const override {
    std::vector<std::string> names;
    const auto add = [](void* list, const char* name) {
      // An exception must not unwind through the host's C code. If adding a name fails, that file
      // is merely not found.
      (void)catching([&] {
        if (name != nullptr) static_cast<std::vector<std::string>*>(list)->emplace_back(name);
        return Result<>();
      });
    };
    if (callbacks_.list == nullptr || callbacks_.list(callbacks_.user, folder.c_str(), add, &names))
      return names;
    return error(Code::IoError, "the host cannot list the folder '{}'", folder);
  }

 private:
  halation_file_system callbacks_;
};

Result<ContextOptions> read_context_options(const halation_context_options* given) {
  ASSIGN_OR_RETURN(const auto c, read_struct(given));
  ContextOptions options{.jobs = c.jobs,
                         .no_cache = c.no_cache,
                         .cache_folder = text_of(c.cache_folder),
                         .cache_capacity = c.cache_capacity,
                         .root = text_of(c.root),
                         .home = text_of(c.home),
                         .load_budget = c.load_budget,
                         .dxc_library = text_of(c.dxc_library)};
  if (c.jobs > 1024) return error(Code::BadArgument, "there may be at most 1024 jobs");

  if (c.system_cache_folders != nullptr || c.system_cache_folder_count > 0) {
    ASSIGN_OR_RETURN(options.system_cache_folders,
                     read_strings(c.system_cache_folders, c.system_cache_folder_count));
  }
  ASSIGN_OR_RETURN(options.confine_to, read_strings(c.confine_to, c.confine_to_count));
  if (c.files != nullptr) {
    ASSIGN_OR_RETURN(const halation_file_system files, read_struct(c.files));
    if (files.status == nullptr || files.read == nullptr)
      return error(Code::BadArgument, "a file system needs both 'status' and 'read'");
    options.files = std::make_shared<CallbackFiles>(files);
  }
  if (c.log != nullptr)
    options.log = [log = c.log, user = c.log_user](const Diagnostic& each) {
      log(user, DiagnosticView(each).get());
    };
  return options;
}

template <class Measure>
halation_error* write_cache_usage(const halation_context* context, halation_cache_usage* out,
                                  Measure measure) {
  return guarded([&]() -> Result<> {
    REQUIRE_GIVEN(context);
    REQUIRE_GIVEN(out);
    RETURN_IF_FAILED(check_struct_size(out->size));
    ASSIGN_OR_RETURN(const CacheUsage usage, std::invoke(measure, context->context));
    halation_cache_usage view{0,
                              context->context.options().cache_folder.c_str(),
                              usage.entries,
                              usage.bytes,
                              usage.capacity,
                              usage.damaged,
                              usage.pruned,
                              0,
                              0,
                              0};
    for (const SystemCacheUsage& system : usage.system) {
      view.system_entries += system.entries;
      view.system_bytes += system.bytes;
      view.system_damaged += system.damaged;
    }
    return write_struct(out, view);
  });
}

void send_report(const halation_batch& batch, const PresetReport& report) {
  std::deque<DiagnosticView> views;
  std::vector<const halation_diagnostic*> diagnostics;
  for (const Diagnostic& each : report.diagnostics)
    diagnostics.push_back(views.emplace_back(each).get());
  const halation_report view{report.path.c_str(), diagnostics.data(), diagnostics.size(),
                             report.ok};
  batch.report(batch.report_user, &view);
}

struct Batch {
  std::vector<std::string> paths;
  BatchOptions options;
  size_t* not_cached = nullptr;
};

Result<Batch> read_batch(const halation_batch* batch) {
  REQUIRE_GIVEN(batch);
  ASSIGN_OR_RETURN(const halation_batch c, read_struct(batch));
  ASSIGN_OR_RETURN(auto paths, read_strings(c.paths, c.path_count));
  BatchOptions options{.skip_broken = c.skip_broken, .no_baking = c.no_baking};
  ASSIGN_OR_RETURN(options.targets, read_targets(c.targets, c.target_count));
  ASSIGN_OR_RETURN(options.open, read_options(c.open));
  ASSIGN_OR_RETURN(options.compile, read_options(c.compile));
  for (std::size_t i = 0; i < c.value_count; ++i) {
    if (c.values == nullptr || c.values[i].name == nullptr)
      return error(Code::BadArgument, "a list holds fewer values than its count says");
    options.values[c.values[i].name] = c.values[i].value;
  }
  if (c.report != nullptr)
    options.report = [c](const PresetReport& report) { send_report(c, report); };
  return Batch{std::move(paths), std::move(options), c.not_cached};
}

// `call` is a member of Context. It gets `extra` between the paths and the options.
template <class Call, class... Extra>
Result<> run_batch(const halation_context* context, const halation_batch* given, size_t* failed,
                   Call call, Extra&&... extra) {
  REQUIRE_GIVEN(context);
  ASSIGN_OR_RETURN(const Batch batch, read_batch(given));
  ASSIGN_OR_RETURN(const BatchSummary summary,
                   (context->context.*call)(batch.paths, extra..., batch.options));
  if (failed != nullptr) *failed = summary.failed;
  if (batch.not_cached != nullptr) *batch.not_cached = summary.not_cached;
  return {};
}

}  // namespace

const char* halation_version() { return version(); }
bool halation_has_compiler() { return loader::has_compiler(); }
uint32_t halation_cache_recipe() { return cache_recipe(); }

halation_error* halation_context_create(const halation_context_options* options,
                                        halation_context** out) {
  return guarded_create(out, [&]() -> HandleResult<halation_context> {
    ASSIGN_OR_RETURN(ContextOptions settings, read_context_options(options));
    return std::make_unique<halation_context>(halation_context{Context(std::move(settings))});
  });
}

void halation_context_free(halation_context* context) { delete context; }

halation_error* halation_context_statistics(const halation_context* context,
                                            halation_statistics* out) {
  return guarded([&]() -> Result<> {
    REQUIRE_GIVEN(context);
    const Statistics counts = context->context.statistics();
    return write_struct(out, {0, counts.cache_hits, counts.cache_misses, counts.cache_damaged,
                              counts.shaders_compiled, counts.shaders_parsed});
  });
}

halation_error* halation_cache_stats(const halation_context* context, halation_cache_usage* out) {
  return write_cache_usage(context, out, &Context::cache_stats);
}

halation_error* halation_cache_verify(const halation_context* context, halation_cache_usage* out) {
  return write_cache_usage(context, out, &Context::cache_verify);
}

halation_error* halation_cache_prune(const halation_context* context, const halation_batch* batch,
                                     halation_cache_usage* out) {
  return write_cache_usage(context, out, [&](const Context& self) -> Result<CacheUsage> {
    ASSIGN_OR_RETURN(const Batch read, read_batch(batch));
    return self.cache_prune(read.paths, read.options);
  });
}

halation_error* halation_cache_clear(const halation_context* context) {
  return guarded([&]() -> Result<> {
    REQUIRE_GIVEN(context);
    return context->context.cache_clear();
  });
}

halation_error* halation_check(const halation_context* context, const halation_batch* batch,
                               size_t* failed) {
  return guarded([&] { return run_batch(context, batch, failed, &Context::check); });
}

halation_error* halation_precompile(const halation_context* context, const halation_batch* batch,
                                    size_t* failed) {
  return guarded([&] { return run_batch(context, batch, failed, &Context::precompile); });
}

halation_error* halation_pack_write(const halation_context* context, const halation_batch* batch,
                                    const char* path, size_t* failed) {
  return guarded([&]() -> Result<> {
    REQUIRE_GIVEN(path);
    return run_batch(context, batch, failed, &Context::pack, path);
  });
}

halation_error* halation_pack_to_memory(const halation_context* context,
                                        const halation_batch* batch, halation_text** out,
                                        size_t* failed) {
  return guarded_create(out, [&]() -> HandleResult<OwnedText> {
    std::string bytes;
    RETURN_IF_FAILED(run_batch(context, batch, failed, &Context::pack_to_memory, bytes));
    return std::make_unique<OwnedText>(std::move(bytes));
  });
}

halation_error* halation_spirv_describe(const void* bytes, size_t size, halation_strings** out) {
  return guarded_create(out, [&]() -> HandleResult<halation_strings> {
    ASSIGN_OR_RETURN(const std::string binary, read_bytes(bytes, size));
    ASSIGN_OR_RETURN(const spirv::Module module, spirv::Module::read_bytes(binary));
    return make_strings(spirv::describe(module));
  });
}
