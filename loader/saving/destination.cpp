#include "loader/saving/destination.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "loader/open/opener.hpp"

namespace halation::loader {
namespace {

std::string relative_path(std::string_view folder, std::string_view target) {
  const std::string way = path::relative(folder, target);
  return way.starts_with(":/") || way.starts_with("~/") ? "./" + way : way;
}

}  // namespace

// The files as they would be after saving. The preset's shaders and textures count as present, so
// that values can be saved while an editor is replacing a shader, or before a texture is made.
class Destination::Draft final : public FileSystem {
 public:
  Draft(const Destination& destination, std::string text)
      : destination_(destination), files_(destination.files_->files()), text_(std::move(text)) {}

  FileStatus status(const std::string& path) const override {
    if (destination_.is(path)) return {FileKind::Regular, text_.size()};
    const FileStatus& status = destination_.files_->status(path);
    const bool is_assumed = status.kind != FileKind::Regular &&
                            destination_.needed_->contains(destination_.real_path(path));
    return is_assumed ? FileStatus{FileKind::Regular} : status;
  }
  Result<std::string> read(const std::string& path) const override {
    return destination_.is(path) ? text_ : files_->read(path);
  }
  Result<std::vector<std::string>> list(const std::string& folder) const override {
    return files_->list(folder);
  }
  std::string canonical(const std::string& path) const override {
    return destination_.real_path(path);
  }

 private:
  const Destination destination_;
  std::shared_ptr<const FileSystem> files_;
  std::string text_;
};

Destination::Destination(const ContextOptions& context, const Preset& preset, std::string path)
    : preset_(preset),
      options_(path_options(context, preset)),
      host_folders_(folders_named_in(context)),
      files_(std::make_shared<Snapshot>(context.files)),
      path_(std::move(path)),
      real_path_(path_.empty() ? "" : real_path(path_)),
      needed_(std::make_shared<std::set<std::string>>()) {
  for (const Pass& pass : preset.passes) needed_->insert(real_path(pass.path));
  for (const Texture& texture : preset.textures) needed_->insert(real_path(texture.path));
  if (!path_.empty()) return;
  // A text without a place may yet be stored on the network share that holds the preset.
  host_folders_.push_back(preset.path);
  for (const Pass& pass : preset.passes) host_folders_.push_back(pass.path);
  for (const Texture& texture : preset.textures) host_folders_.push_back(texture.path);
}

bool Destination::is(const std::string& path) const {
  return path == path_ || (!path_.empty() && real_path(path) == real_path_);
}

std::shared_ptr<Sources> Destination::files_with(std::string text) const {
  return std::make_shared<Sources>(std::make_shared<Draft>(*this, std::move(text)), host_folders_);
}

Result<StoredPreset> Destination::read(const std::string& text) const {
  const auto read_as = [&](const std::string& name) {
    return StoredPreset::read(files_with(text), name, options_, preset_.parameters);
  };
  if (!opened_as_.empty()) return read_as(opened_as_);
  if (real_path_ != path_) RETURN_IF_FAILED(read_as(real_path_));
  return read_as(path_);
}

bool Destination::leads_to(const std::string& written, const std::string& target) const {
  const std::shared_ptr<Sources> sources = files_with({});
  Diagnostics ignored;
  presets::PathResolver paths(sources->files, options_, ignored);
  const TextFile holder{};
  const std::set<std::string> names{path_, real_path_, opened_as_.empty() ? path_ : opened_as_};
  return std::ranges::all_of(names, [&](const std::string& name) {
    const auto found = paths.resolve_reference({.value = written, .file = &holder}, name);
    return found && real_path(*found) == real_path(target);
  });
}

std::string Destination::path_to(const std::string& target, const std::string& preferred) const {
  if (!preferred.empty() && leads_to(preferred, target)) return preferred;
  const std::string whole = path::normalize(target);
  const std::string from_given_folder = relative_path(path::folder(path_), whole);
  if (path_.empty() || leads_to(from_given_folder, whole)) return from_given_folder;
  // A path that finds nothing beside a link is tried from the link's target. The whole path is for
  // when it would find another file beside the link.
  const std::string in_real_folder =
      path::join(real_path(std::string(path::folder(whole))), path::name(whole));
  for (const std::string& each : {relative_path(path::folder(real_path_), in_real_folder), whole}) {
    if (leads_to(each, whole)) return each;
  }
  return from_given_folder;
}

std::string Destination::path_like(const std::string& target, std::string written,
                                   const std::string& holder) const {
  std::ranges::replace(written, '\\', '/');
  if (written.starts_with(":/") || written.starts_with("~/")) return path_to(target, written);
  if (path_.empty() || written.find('$') == std::string::npos) return path_to(target);
  for (const std::string& name : {holder, real_path(holder)}) {
    std::string moved =
        path::relative(path::folder(real_path_), path::join(path::folder(name), written));
    if (leads_to(moved, target)) return moved;
  }
  return path_to(target);
}

}  // namespace halation::loader
