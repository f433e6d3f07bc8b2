#include "runtime/player/preset_source.hpp"

#include "loader/open/opener.hpp"

namespace halation::runtime {
namespace {

class FileSource final : public PresetSource {
 public:
  // A reload must find the same file, even if the working folder has changed by then.
  FileSource(const Context& context, const std::string& file, OpenOptions options)
      : PresetSource(context.options().files->absolute(file)),
        context_(context),
        options_(std::move(options)) {}

 private:
  Result<Preset> read(Warnings warnings) const override {
    return warnings == Warnings::Log ? context_.open(path, options_)
                                     : loader::open_without_warnings(context_, path, options_);
  }

  Context context_;
  OpenOptions options_;
};

class MemorySource final : public PresetSource {
 public:
  explicit MemorySource(Preset preset) : preset_(std::move(preset)) {}

 private:
  Result<Preset> read(Warnings /*warnings*/) const override { return preset_; }

  Preset preset_;
};

}  // namespace

PresetSource::PresetSource(std::string watched_path)
    : path(std::move(watched_path)), saves_(std::make_shared<loader::SaveLog>()) {
  saves_->copies.emplace();
}

OpenedPreset PresetSource::open(Warnings warnings) const {
  Result<Preset> preset = catching([&] { return read(warnings); });
  if (preset && preset->origin) preset->origin->use_save_log(*preset, saves_);
  return std::make_shared<const Result<Preset>>(std::move(preset));
}

PresetVersion preset_in_file(const Context& context, const std::string& path, OpenOptions options) {
  return {std::make_shared<FileSource>(context, path, std::move(options))};
}

PresetVersion preset_in_memory(Preset preset) {
  const auto source = std::make_shared<MemorySource>(std::move(preset));
  return {source, source->open(PresetSource::Warnings::Ignore)};
}

}  // namespace halation::runtime
