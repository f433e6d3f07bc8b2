#include "loader/saving/save.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "core/limits.hpp"
#include "core/os/os.hpp"
#include "core/os/save_lock.hpp"
#include "core/rounding.hpp"
#include "loader/open/source_origin.hpp"
#include "loader/saving/merge.hpp"
#include "loader/saving/revision.hpp"

namespace halation::loader {
namespace {

// A save takes milliseconds, so a lock that is held for this long is not held by a running one.
constexpr std::chrono::seconds kLockPatience(10);

// One save of one preset.
class Saver {
 public:
  Saver(const ContextOptions& context, const Preset& preset, std::string path, SaveTo where,
        bool is_packed)
      : context_(context),
        preset_(preset),
        origin_(sources_of(preset)),
        where_(where),
        is_packed_(is_packed),
        destination_(context, preset, std::move(path)),
        opened_(StoredPreset::as_opened(context, preset)) {}

  Result<SavedPreset> save(SaveForm form) {
    const std::lock_guard lock(origin_.saves->mutex);
    if (!path().empty()) {
      RETURN_IF_FAILED(check_destination());
      RETURN_IF_FAILED(find_among_sources());
      RETURN_IF_FAILED(read_old_file());
    }
    ASSIGN_OR_RETURN(const Preset wanted,
                     old_ ? merge(baseline_, preset_, old_->stored, destination_) : preset_);
    Result<PresetText> text = revise(wanted, form);
    // An #include of another preset may hold keys that no edit of this file can take away.
    if (!text && old_ && !is_known()) {
      old_.reset();
      text = revise(wanted, form);
    }
    if (!text) return text.error();
    if (where_ == SaveTo::Disk) RETURN_IF_FAILED(write(text->bytes));
    record(*text);
    return SavedPreset{text->bytes, text->stored.is_full() ? SaveForm::Full : SaveForm::Simple,
                       stored_parameters(wanted)};
  }

 private:
  const std::string& path() const { return destination_.path(); }
  // Returns whether the preset was read from the destination, or is known to have been saved there.
  bool is_known() const { return !baseline_.lines.empty(); }

  Result<> check_destination() const {
    std::vector<std::string> needed = origin_.shaders->paths;
    for (const Texture& texture : preset_.textures) needed.push_back(texture.path);
    for (const std::string& other : needed) {
      if (destination_.is(other) || (is_packed_ && path::is_within(other, path())))
        return error(
            Code::CannotSave, "this would overwrite {}",
            is_packed_ ? "the preset's pack" : "one of the preset's own shaders or textures");
      if (path::is_absolute(path()) && !path::is_absolute(other)) {
        return error(Code::CannotSave,
                     "the saved file cannot refer to '{}', which exists only through the host's "
                     "file callbacks",
                     other);
      }
    }
    return {};
  }

  Result<> find_among_sources() {
    baseline_.is_copy = true;
    if (opened_) RETURN_IF_FAILED(find_in(*opened_));
    for (const Preset& part : origin_.parts) {
      if (const auto stored = StoredPreset::as_opened(context_, part))
        RETURN_IF_FAILED(find_in(*stored));
    }
    if (!opened_ || baseline_.is_copy) return {};
    // A file that the preset refers to has the preset's passes, but values of its own.
    baseline_.settings = settings_of(opened_->settings, destination_);
    if (!destination_.is(opened_->settings.path))
      std::erase_if(baseline_.settings, [](const auto& each) { return each.first != kChainKey; });
    return {};
  }

  Result<> find_in(const StoredPreset& stored) {
    const std::vector<std::string> way = stored.way_to_passes();
    for (const presets::Layer& layer : stored.tree.layers) {
      const std::string& name = layer.file->path;
      const bool is_included = std::ranges::any_of(layer.entries, [&](const auto* entry) {
        return entry->file != layer.file && destination_.is(entry->file->path);
      });
      if (!is_included && !destination_.is(name)) continue;
      if (is_included || std::ranges::count(way, name) == 0) {
        return error(Code::CannotSave,
                     "this would overwrite a file from which the preset takes some of its values");
      }
      destination_.was_opened_as(name);
      baseline_ = {.lines = lines_of(stored, layer)};
    }
    return {};
  }

  // Returns the destination's entry in the log, or null if saves to it are not tracked.
  SavedFile* logged() const {
    SaveLog& log = *origin_.saves;
    if (path().empty() || (baseline_.is_copy && !log.copies)) return nullptr;
    return &(baseline_.is_copy ? *log.copies : log.sources)[destination_.real_path(path())];
  }

  // What a write replaces is on the disk, whatever the host's callbacks serve under that name.
  std::optional<Result<std::string>> old_bytes() const {
    for (const auto& files :
         {where_ == SaveTo::Disk ? os::native_files() : nullptr, context_.files}) {
      if (files && files->status(path()).kind == FileKind::Regular)
        return read_file(*files, path(), limits::kTextFileBytes);
    }
    return std::nullopt;
  }

  Result<> read_old_file() {
    const auto bytes = old_bytes();
    if (!bytes) {
      baseline_ = {.is_copy = baseline_.is_copy};
      return {};
    }
    if (SavedFile* file = logged()) {
      if (*bytes && Digest::of(**bytes) == file->offered_text)
        add_keys(*file, std::exchange(file->offered_keys, {}));
      // A preset that was opened after a save has taken that save in.
      baseline_.update(file->keys,
                       baseline_.is_copy ? SaveClock::time_point::min() : origin_.opened_at);
    }
    auto stored = *bytes ? destination_.read(**bytes) : bytes->error();
    if (stored) {
      old_ = PresetText{**bytes, *std::move(stored)};
      return {};
    }
    if (!is_known()) return {};
    Diagnostic cause = stored.error();
    if (is_system_fault(cause)) return cause;
    cause.code = name_of(Code::FileChanged);
    cause.message = fmt::format("'{}' no longer loads after an edit, so it is left as it is: {}",
                                path(), cause.message);
    return cause;
  }

  // Returns the file that a simple preset refers to. It is empty if there is none.
  std::string base_path() const {
    if (!opened_ || preset_.path.empty()) return {};
    const std::vector<std::string> way = opened_->way_to_passes();
    auto base = std::ranges::find(way, opened_->tree.layers[opened_->base_layer()].file->path);
    for (auto each = base; each != way.end(); ++each) {
      if (destination_.is(*each)) base = std::next(each);
    }
    return base == way.end() ? "" : *base;
  }

  // A file that is looked through may name the base with wildcards, or from `:/` or `~/`.
  std::string reference_to(const std::string& base) const {
    const std::size_t referrer = opened_->base_layer() + 1;
    if (referrer == opened_->tree.layers.size()) return destination_.path_to(base);
    const presets::Layer& layer = opened_->tree.layers[referrer];
    return destination_.path_like(base, std::string(layer.references.front()->value),
                                  layer.file->path);
  }

  // A file that takes in the passes of its references must go on following the game, as they did.
  TextByKey inherited_spellings() const {
    TextByKey spellings;
    if (baseline_.is_copy) return spellings;
    if (opened_) add_spellings(*opened_, spellings);
    for (const Preset& part : origin_.parts) {
      if (const auto stored = StoredPreset::as_opened(context_, part))
        add_spellings(*stored, spellings);
    }
    return spellings;
  }

  void add_spellings(const StoredPreset& stored, TextByKey& spellings) const {
    // The last layer that has the key gives the path.
    const auto add = [&](const std::string& subject, const std::string& target,
                         const std::string& key, std::span<const presets::Layer> layers) {
      const auto layer =
          std::find_if(layers.rbegin(), layers.rend(),
                       [&](const presets::Layer& each) { return each.find(key) != nullptr; });
      spellings.emplace(
          subject,
          destination_.path_like(target, std::string(layer->find(key)->value), layer->file->path));
    };
    const std::span<const presets::Layer> layers = stored.tree.layers;
    for (std::size_t i = 0; i < stored.settings.passes.size(); ++i) {
      const std::string& shader = stored.settings.passes[i].path;
      add(shader, shader, "shader" + std::to_string(i), layers.first(1));
    }
    for (const Texture& texture : stored.settings.textures)
      add(texture.name, texture.path, texture.name, layers);
  }

  bool keeps_old_passes(const Preset& wanted, const std::string& base) const {
    if (!old_ || settings_of(old_->stored.settings, destination_).at(kChainKey) !=
                     settings_of(wanted, destination_).at(kChainKey))
      return false;
    if (!baseline_.is_copy) return true;
    if (old_->stored.is_full()) return false;
    return is_known() ||
           (!base.empty() && destination_.real_path(base) ==
                                 destination_.real_path(old_->stored.way_to_passes()[1]));
  }

  Result<PresetText> revise(const Preset& wanted, SaveForm form) const {
    const Revision revision{
        destination_, wanted, old_ ? &*old_ : nullptr,
        old_ && !is_known() && !has_same_shaders(wanted, old_->stored.settings, destination_)};
    if (form == SaveForm::Simple) {
      const std::string base = base_path();
      if (keeps_old_passes(wanted, base)) return revision.with_same_passes();
      if (!base.empty() && (baseline_.is_copy || !old_)) {
        auto simple = revision.with_reference(reference_to(base));
        if (simple || is_packed_) return simple;
      }
    }
    if (is_packed_) {
      return error(Code::CannotSave,
                   "a preset from a pack can be saved only as a simple preset, which refers to a "
                   "file that ends in {}",
                   presets::kPackExtension);
    }
    return revision.with_own_passes(inherited_spellings());
  }

  Result<> write(const std::string& bytes) const {
    // The write would put a file in the place of a link whose target is missing.
    if (os::canonical_path(path()).empty())
      return error(Code::IoError, "cannot write '{}': its links cannot be followed", path());
    return os::write_atomically(path(), bytes, true);
  }

  static void add_keys(SavedFile& file, const SavedKeys& keys) {
    for (const auto& [key, state] : keys) file.keys.insert_or_assign(key, state);
  }

  void record(const PresetText& text) const {
    SavedFile* file = logged();
    if (file == nullptr) return;
    SavedKeys keys = changed_keys(baseline_, settings_of(preset_, destination_),
                                  old_ ? lines_of(old_->stored, old_->stored.top()) : TextByKey{},
                                  lines_of(text.stored, text.stored.top()));
    const SaveClock::time_point now = SaveClock::now();
    for (auto& each : keys) each.second.time = now;
    if (where_ == SaveTo::Disk) add_keys(*file, std::exchange(keys, {}));
    file->offered_text = Digest::of(text.bytes);
    file->offered_keys = std::move(keys);
  }

  std::vector<std::string> stored_parameters(const Preset& wanted) const {
    std::vector<std::string> names;
    if (!opened_ || path().empty() || baseline_.is_copy) return names;
    std::set<std::string_view> overridden;
    const std::vector<presets::Layer>& layers = opened_->tree.layers;
    for (auto layer = layers.rbegin(); !destination_.is(layer->file->path); ++layer) {
      for (const presets::ConfigLine* entry : layer->entries) overridden.insert(entry->key);
    }
    for (std::size_t i = 0; i < wanted.parameters.size(); ++i) {
      const Parameter& parameter = preset_.parameters[i];
      if (wanted.parameters[i].value == parameter.value && !overridden.contains(parameter.name))
        names.push_back(parameter.name);
    }
    return names;
  }

  const ContextOptions& context_;
  const Preset& preset_;
  const SourceOrigin& origin_;
  SaveTo where_;
  bool is_packed_;
  Destination destination_;
  std::optional<StoredPreset> opened_;
  Baseline baseline_;
  std::optional<PresetText> old_;  // It is empty unless the destination holds a preset that loads.
};

}  // namespace

Result<SavedPreset> save(const ContextOptions& context, const Preset& preset,
                         const std::string& path, SaveForm form, SaveTo where) {
  if (path.empty() && where == SaveTo::Disk)
    return error(Code::BadArgument, "a preset cannot be saved to an empty path");
  Result<Preset> text = preset.origin
                            ? preset.origin->as_text(preset)
                            : error(Code::CannotSave, "this preset was not opened from any file");
  if (!text) return in_file(preset.path, text.error());
  // The user's line for a parameter that a pack has baked stays, as any unknown key does.
  std::erase_if(text->parameters, [&](const Parameter& each) {
    return std::ranges::count(preset.origin->fixed_parameters(), each.name) > 0;
  });
  const DefaultRounding rounding;
  const std::string whole = path.empty() ? "" : path::normalize(context.files->absolute(path));
  // Of two saves that both merged with the same old text, the later would undo the earlier.
  const auto turn = where == SaveTo::Disk
                        ? os::SaveLock::take(os::canonical_path(whole), kLockPatience)
                        : nullptr;
  auto saved = Saver(context, *text, whole, where, !has_sources(preset)).save(form);
  if (saved || saved.error().code != Code::CannotSave) return saved;
  return in_file(whole, saved.error());
}

}  // namespace halation::loader
