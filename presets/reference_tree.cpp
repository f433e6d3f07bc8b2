#include "presets/reference_tree.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "core/limits.hpp"

namespace halation::presets {
namespace {

// How strict RetroArch is with a file depends on the references that led to it.
struct Rules {
  bool must_exist;
  bool may_hold_passes;
};

Diagnostic too_many_files() {
  return error(Code::Limit,
               "references and includes read more than the limit of {} files or {} MiB",
               limits::kFilesPerPreset, limits::kShaderBytes / limits::kMebibyte);
}

class TreeReader {
 public:
  TreeReader(ConfigFiles& files, PathResolver& paths, Diagnostics& warnings)
      : files_(files), paths_(paths), warnings_(warnings) {}

  Result<ReferenceTree> read(const std::string& path) {
    if (add_if_packed(path, {})) return std::move(tree_);
    const auto top = open(path);
    if (!top) return in_file_unless_placed(path, top.error());
    RETURN_IF_FAILED(visit(**top, {}, {.must_exist = true, .may_hold_passes = true}));
    return std::move(tree_);
  }

 private:
  Result<const ConfigFile*> open(const std::string& path) {
    ASSIGN_OR_RETURN(const ConfigFile* config, files_.get(path));
    // Count a file's bytes at every visit, or references that double at each level would take
    // exponential time.
    bytes_ += config->file->text.size();
    if (bytes_ > limits::kShaderBytes) return too_many_files();
    if (seen_.insert(config).second) {
      warnings_.insert(warnings_.end(), config->warnings.begin(), config->warnings.end());
    }
    return config;
  }

  Result<std::string> find(const ConfigLine& line, const Layer& layer) {
    // Count missing files too, since each costs a search.
    if (++searches_ > limits::kFilesPerPreset)
      return layer.with_chain(line.at_line(too_many_files()));
    auto path = paths_.resolve_reference(line, layer.file->path);
    if (!path) return layer.with_chain(path.error());
    return path;
  }

  Result<const ConfigFile*> open(const Result<std::string>& path, const ConfigLine& line,
                                 const Layer& layer) {
    RETURN_IF_FAILED(path);
    if (const auto pack = split_at_pack(paths_.files(), *path)) {
      return layer.with_chain(line.at_line(error(
          Code::BadReference,
          "'{}' is a pack, and only a preset's first #reference may lead to one", pack->file)));
    }
    auto config = open(*path);
    if (!config) return layer.with_chain(line.at_line(config.error()));
    return config;
  }

  bool add_if_packed(const std::string& path, const std::vector<Location>& chain) {
    tree_.pack = split_at_pack(paths_.files(), path);
    if (!tree_.pack) return false;
    tree_.packed_root = std::make_shared<const TextFile>(TextFile{.path = path});
    tree_.layers.push_back({tree_.packed_root.get(), chain});
    return true;
  }

  Result<> merge(const ConfigFile& config, Layer& layer, std::size_t depth) {
    for (const ConfigLine& line : config.lines) {
      if (line.kind == ConfigLine::Kind::Entry) layer.entries.push_back(&line);
      if (line.kind == ConfigLine::Kind::Reference && depth == 0) layer.references.push_back(&line);
      if (line.kind != ConfigLine::Kind::Include) continue;
      if (depth == limits::kReferenceDepth) {
        warn_and_skip(
            line.at_line(error(Code::Limit, "includes nest deeper than the limit of {}", depth)));
        continue;
      }
      // An include is found beside the file that names it, though its entries count as `layer`'s.
      const Layer holder{config.file, layer.chain};
      const auto included = open(find(line, holder), line, holder);
      if (included) {
        RETURN_IF_FAILED(merge(**included, layer, depth + 1));
      } else if (included.error().code == Code::FileNotFound) {
        warn_and_skip(included.error());
      } else {
        return included.error();
      }
    }
    return {};
  }

  Result<> visit(const ConfigFile& config, std::vector<Location> chain, Rules rules) {
    Layer layer{config.file, std::move(chain)};
    RETURN_IF_FAILED(merge(config, layer, 0));
    for (const ConfigLine* reference : layer.references) {
      RETURN_IF_FAILED(follow(*reference, layer, rules_for(*reference, layer, rules)));
    }
    if (!rules.may_hold_passes && layer.references.empty() && layer.find("shaders") != nullptr) {
      return layer.with_chain(layer.find("shaders")->at_line(
          error(Code::BadReference,
                "only a preset's first #reference may lead to passes; a later one leads here")));
    }
    tree_.layers.push_back(std::move(layer));
    return {};
  }

  static Rules rules_for(const ConfigLine& reference, const Layer& layer, Rules inherited) {
    const bool is_in_top_file = layer.chain.empty();
    // A reference after the first only supplies values. RetroArch checks such references only in
    // the top file.
    if (&reference != layer.references.front())
      return {.must_exist = is_in_top_file, .may_hold_passes = !is_in_top_file};
    // A first reference must exist only if it is on the way to the passes.
    return {inherited.must_exist && inherited.may_hold_passes, inherited.may_hold_passes};
  }

  Result<> follow(const ConfigLine& reference, const Layer& layer, Rules rules) {
    std::vector<Location> chain{reference.location()};
    chain.insert(chain.end(), layer.chain.begin(), layer.chain.end());
    const Result<std::string> found = find(reference, layer);
    if (found && tree_.layers.empty() && add_if_packed(*found, chain)) return {};
    const auto config = open(found, reference, layer);
    if (!config) {
      if (rules.must_exist || config.error().code != Code::FileNotFound) return config.error();
      warn_and_skip(config.error());
      return {};
    }
    const std::string& path = (*config)->file->path;
    if (std::ranges::find(chain, path, &Location::file) != chain.end()) {
      return layer.with_chain(reference.at_line(
          error(Code::ReferenceCycle, "the references form a cycle back to '{}'", path)));
    }
    if (chain.size() > limits::kReferenceDepth) {
      return layer.with_chain(reference.at_line(error(
          Code::Limit, "references nest deeper than the limit of {}", limits::kReferenceDepth)));
    }
    return visit(**config, std::move(chain), rules);
  }

  void warn_and_skip(Diagnostic cause) {
    if (++skipped_ > limits::kRepeatedWarnings) return;
    cause.severity = Severity::Warning;
    cause.code = name_of(Code::SkippedLine);
    cause.message = "skipped: " + cause.message;
    warnings_.push_back(std::move(cause));
  }

  ConfigFiles& files_;
  PathResolver& paths_;
  Diagnostics& warnings_;
  ReferenceTree tree_;
  std::set<const ConfigFile*> seen_;
  std::size_t searches_ = 1;  // The top file counts too.
  std::size_t bytes_ = 0;
  std::size_t skipped_ = 0;
};

}  // namespace

const ConfigLine* Layer::find(std::string_view key) const {
  const auto found = std::ranges::find(entries, key, &ConfigLine::key);
  return found == entries.end() ? nullptr : *found;
}

Diagnostic Layer::with_chain(Diagnostic diagnostic) const {
  diagnostic.chain = chain;
  return diagnostic;
}

Result<const ConfigFile*> ConfigFiles::get(const std::string& path) {
  const Result<TextFile>& file = files_.text(path);
  if (!file) return file.error();
  return &parsed_.get(path, [&] { return parse_config(*file); });
}

Result<ReferenceTree> read_reference_tree(const std::string& path, ConfigFiles& files,
                                          PathResolver& paths, Diagnostics& warnings) {
  return TreeReader(files, paths, warnings).read(path);
}

}  // namespace halation::presets
