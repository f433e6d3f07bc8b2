#pragma once

#include "loader/batch/redactor.hpp"
#include "loader/batch/value_files.hpp"
#include "loader/lints/shader_lints.hpp"
#include "loader/open/opener.hpp"
#include "loader/programs/program_store.hpp"
#include "loader/textures.hpp"

namespace halation::loader {

/// Opens and compiles many presets, and shares the work that they have in common. It takes them in
/// groups ("waves"), which limits how many are in memory at once.
class Batch {
 public:
  enum class Depth {
    Open,     ///< Presets are only opened.
    Compile,  ///< They are compiled too.
    Check,    ///< They are linted too, and every preset in a pack is checked.
  };

  /// Called for each preset that loaded, while its programs are available. An error ends the batch.
  using Consumer = std::function<Result<>(const Preset&, ProgramStore&)>;

  Batch(ContextState& context, const BatchOptions& options, Depth depth,
        Audience audience = Audience::OneDevice);

  /// Keeps the reports from quoting the files that are private, as Redactor judges from these
  /// paths.
  void withhold_files_outside(const std::vector<std::string>& given_paths) {
    redactor_.emplace(opener_, options_.open, given_paths);
  }

  /// Runs the batch. `paths` must name files, not folders.
  Result<BatchSummary> run(const std::vector<std::string>& paths, const Consumer& consume = {});

 private:
  struct Item {
    std::string path;
    std::string entry{};  // Set only if a pack expands to several items.
    PresetReport report{};
    std::optional<Preset> preset{};
    bool holds_only_values = false;  // Another preset refers to it, and is checked with it.

    void fail(const Diagnostic& error) {
      report.diagnostics.push_back(error);
      preset.reset();
    }
  };

  std::vector<Item> list_items(const std::vector<std::string>& paths);
  Result<> run_wave(std::vector<Item> items, std::size_t done, ValueFiles& value_files,
                    const Consumer& consume);
  void open(Item& item);
  Result<> apply_options(Preset& preset, Diagnostics& warnings);
  Result<> compile(std::vector<Item>& items, std::size_t done);
  void check_programs(const Preset& preset, PresetReport& report);
  void for_each(std::vector<Item>& items, const std::function<void(Item&)>& task) const;

  ContextState& context_;
  const BatchOptions& options_;
  Depth depth_;
  std::vector<AnyTarget> targets_;
  ProgramStore programs_;
  Opener opener_;
  std::optional<Redactor> redactor_;
  ShaderLints shader_lints_;
  TextureStore textures_;
  std::size_t item_count_ = 0;
  BatchSummary summary_;
  // The parameters that the options name but that no preset so far has declared.
  std::set<std::string> unmatched_;
  std::set<std::string> declared_;  // These are the names to suggest for a misspelt one.
};

}  // namespace halation::loader
