// Random sequences of loading, setting, editing, breaking and saving, against a model of what the
// player must show and the files must hold. The model reads the files with a parser of its own.
#include <filesystem>
#include <set>
#include <sstream>

#include "runtime/player/saving.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;
using Values = std::map<std::string, float>;

const Names kFiles{"shaders/base.slangp", "shaders/other.slangp", "config/mine.slangp",
                   "config/game.slangp", "config/new.slangp"};
const Names kLinks{"deep/er/base.slangp", "deep/er/game.slangp", "deep/folder/mine.slangp",
                   "deep/folder/new.slangp"};
const Names kParameters{"A", "B", "C"};
constexpr float kDefault = 0.5F;
constexpr std::string_view kBreak = "#reference missing.slangp";

Names lines_in(const std::string& text) {
  Names lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

// Returns a line's first word, and its last one without quotes.
std::pair<std::string, std::string> entry_in(const std::string& line) {
  std::istringstream words(line);
  std::string key;
  std::string value;
  for (words >> key; words >> value;) std::erase(value, '"');
  return {key, value};
}

bool is_comment(const std::string& line) { return contains(line, "# "); }

// What a file loads as.
struct Version {
  Names files;  // They are in the order of the #references.
  std::vector<std::set<std::string>> keys;
  std::string base;
  Values values;
  Values base_values;
  std::string texture;
  bool is_linear = false;
};

class Disk : public Sandbox {
 public:
  Disk() {
    for (const char* name : {"plain", "kirby", "metroid"})
      write(fmt::format("shaders/art/{}.png", name), solid_image({1, 1}, {}));
    fs::create_directories(path("deep/er"));
    fs::create_symlink("../../shaders/base.slangp", path("deep/er/base.slangp"));
    fs::create_symlink("../../config/game.slangp", path("deep/er/game.slangp"));
    fs::create_directory_symlink("../config", path("deep/folder"));
  }

  void start_over(Dice& dice) {
    const std::string passes = "shaders = 1\nshader0 = s.slang\ntextures = T\nT = art/plain.png\n";
    const std::string texts[] = {
        passes + "A = 1\n", "filter_linear0 = true\nB = \"2\"\n" + passes,
        "#reference ../shaders/base.slangp\n\nT = \"../shaders/art/$GAME$.png\"\n  C  =  3\n",
        dice.pick({"#reference ../shaders/other.slangp\nA = 4\n# End\n",
                   "#reference \"mine.slangp\"\nB = 5\nUNUSED = 6\n"})};
    for (std::size_t i = 0; i < std::size(texts); ++i) {
      const char* ending = dice.pick({"\n", "\r\n"});
      std::string text = dice.pick({"# Plain", "\xef\xbb\xbf# Caf\xc3\xa9", "# Caf\xe9"});
      text += ending;
      for (const std::string& line : lines_in(texts[i])) text += line + ending;
      write(kFiles[i], text);
    }
    fs::remove(path(kFiles.back()));
    write_shader(kParameters, Fault::None);
  }

  enum class Fault { None, InInclude, InCode };
  void write_shader(const Names& names, Fault given) {
    Shader shader;
    for (const std::string& name : names)
      shader.header += fmt::format("#pragma parameter {} \"\" {} 0 1\n", name, kDefault);
    if (given == Fault::InInclude) shader.header += "#include \"missing.inc\"";
    if (given == Fault::InCode) shader.main = "nonsense;";
    write("shaders/s.slang", shader);
    parameters = names;
    fault = given;
  }

  std::string real(const std::string& name) const {
    return fs::weakly_canonical(fs::path(path(name)).lexically_normal()).lexically_relative(path());
  }
  std::string text(const std::string& file) const { return exists(file) ? read(file) : ""; }
  Names all_texts() const {
    Names texts;
    for (const std::string& file : kFiles) texts.push_back(text(file));
    return texts;
  }
  void write_lines(const std::string& file, const Names& lines) const {
    const bool is_crlf = contains(text(file), "\r");
    std::string joined;
    for (const std::string& line : lines)
      joined += line + (is_crlf && !line.ends_with('\r') ? "\r\n" : "\n");
    write(file, joined);
  }

  std::optional<Version> version(const std::string& file, const std::string& game) const {
    if (!exists(file)) return std::nullopt;
    std::map<std::string, std::string> entries;
    for (const std::string& line : lines_in(read(file))) entries.insert(entry_in(line));
    const auto beside = [&](std::string name) {
      if (const auto at = name.find("$GAME$"); at != std::string::npos) name.replace(at, 6, game);
      return real(fs::path(file).parent_path() / name);
    };
    const bool refers = entries.contains("#reference");
    std::optional<Version> result = Version{.is_linear = entries["filter_linear0"] == "true"};
    for (const std::string& name : kParameters) result->values[name] = kDefault;
    if (refers) result = version(beside(entries["#reference"]), game);
    if (!result) return std::nullopt;

    result->files.insert(result->files.begin(), file);
    std::set<std::string>& keys = *result->keys.emplace(result->keys.begin());
    for (auto& [name, value] : result->values) {
      if (!entries.contains(name)) continue;
      value = std::stof(entries[name]);
      keys.insert(name);
    }
    if (entries.contains("T")) {
      result->texture = beside(entries["T"]);
      result->base = file;
      result->base_values = result->values;
    }
    return result;
  }

  Names parameters;
  Fault fault = Fault::None;
};

// One call to `load`, and all that has happened since.
struct Session {
  struct Choice {
    std::optional<float> value{};  // A reset leaves none.
    bool is_saved = false;
    bool was_ever_saved = false;
  };
  // A file that the preset was read from or saved to.
  struct KnownFile {
    Values agreed{};
    std::set<std::string> unseen_edits{};
    bool is_overwritten = false;  // Another session has saved to it.
  };

  float value(const std::string& name) const {
    const auto choice = choices.find(name);
    if (choice == choices.end()) return version.values.at(name);
    return choice->second.value.value_or(version.base_values.at(name));
  }

  void take_in(const Version& fresh, const Names& fresh_parameters) {
    for (const std::string& each : version.files) known.erase(each);
    version = fresh;
    parameters = fresh_parameters;
    for (const std::string& each : version.files) known[each] = {};
    known[file].agreed = version.values;
    std::erase_if(choices, [](const auto& each) { return each.second.is_saved; });
    for (auto& each : choices) each.second.was_ever_saved = false;
    if (std::exchange(is_reset_due, false)) override_file_values();
  }

  void reset() {
    std::erase_if(choices, [](const auto& each) { return !each.second.was_ever_saved; });
    for (auto& each : choices) each.second = {.was_ever_saved = true};
    is_reset_due = parameters.empty();
    override_file_values();
  }

  void override_file_values() {
    for (const std::string& name : parameters) {
      if (version.values[name] != version.base_values[name]) choices[name];
    }
  }

  std::string file;
  std::string game;
  Version version{};
  Names parameters{};
  std::map<std::string, Choice> choices{};
  std::map<std::string, KnownFile> known{};
  bool is_reset_due = false;
};

class Run {
 public:
  Run(Disk& disk, const Context& context, std::uint32_t seed)
      : disk_(disk), context_(context), dice_(seed) {
    disk_.start_over(dice_);
    selection_.change_loads(&runtime::LoadTracker::use_device, std::vector<AnyTarget>{Spirv{}});
  }

  void step() {
    // A load reads on another thread, so the outcome of an edit during it would be a matter of
    // luck.
    const int choice = dice_.below(stage_ == Stage::Settled ? 20 : 12);
    if (!latest_ || choice == 19 || choice == 18) {
      load();
    } else if (choice < 4) {
      set();
    } else if (choice < 8) {
      save();
    } else if (choice < 11) {
      settle();
    } else if (choice == 11) {
      reset();
    } else if (choice < 16) {
      edit_value();
    } else if (choice == 16) {
      edit_shader();
    } else {
      break_or_fix();
    }
    check_values();
  }

  int saves = 0;

 private:
  enum class Stage { Reading, Compiled, Settled };

  void tell(const std::string& event) { story_ += event + '\n'; }
  std::string any_name() { return dice_.pick(dice_.one_in(3) ? kLinks : kFiles); }
  float new_value() { return ++last_value_; }
  std::optional<Version> open(const Session& session) const {
    if (disk_.fault == Disk::Fault::InInclude) return std::nullopt;
    return disk_.version(session.file, session.game);
  }
  bool take_in_files() {
    const auto fresh = disk_.fault == Disk::Fault::None ? open(*latest_) : std::nullopt;
    if (fresh) latest_->take_in(*fresh, disk_.parameters);
    return fresh.has_value();
  }

  void load() {
    const std::string name = any_name();
    latest_ =
        std::make_shared<Session>(Session{disk_.real(name), dice_.pick({"kirby", "metroid"})});
    selection_.change_loads(&runtime::LoadTracker::load,
                            runtime::preset_in_file(context_, disk_.path(name),
                                                    {.wildcards = {{"GAME", latest_->game}}}));
    stage_ = Stage::Reading;
    tell("load " + name + " for " + latest_->game);
    if (dice_.one_in(2)) return;
    tell("compile it");
    (void)selection_.update(runtime::Wait::UntilReady);
    stage_ = take_in_files() ? Stage::Compiled : Stage::Settled;
  }

  // Finishes any load, and then lets the player look for edits.
  void settle() {
    tell("settle");
    const auto finish = [&] {
      if (const auto built = selection_.update(runtime::Wait::UntilReady))
        selection_.loads()->accept(built);
    };
    finish();
    time_ += std::chrono::seconds(1);
    finish();
    finish();
    if (stage_ == Stage::Compiled) shown_ = latest_;
    stage_ = Stage::Settled;
    const bool loads = take_in_files();
    if (loads) shown_ = latest_;
    INFO(story_);
    REQUIRE(selection_.status().error.has_value() != loads);
  }

  void set() {
    const std::string name = dice_.pick(kParameters);
    const float value = new_value();
    tell(fmt::format("set {} to {}", name, value));
    const bool is_shown = shown_ && std::ranges::count(shown_->parameters, name) > 0;
    const bool is_taken = is_shown || stage_ != Stage::Settled;
    INFO(story_);
    REQUIRE(static_cast<bool>(selection_.set_parameter(name, value)) == is_taken);
    for (const auto& session : {is_shown ? shown_ : nullptr, is_taken ? latest_ : nullptr}) {
      if (!session) continue;
      session->choices[name].value = value;
      session->choices[name].is_saved = false;
    }
  }

  void reset() {
    if (stage_ == Stage::Reading) return;
    tell("reset");
    selection_.reset_parameters();
    if (shown_) shown_->reset();
    if (latest_ == shown_) return;
    // A preset that has failed to load is reset by what its files hold once it does.
    if (stage_ == Stage::Settled) latest_->parameters.clear();
    latest_->reset();
  }

  void edit_value() {
    const std::string file = dice_.one_in(2) ? latest_->file : dice_.pick(kFiles);
    const std::string name = dice_.pick(kParameters);
    if (!disk_.exists(file)) return;
    bool is_first_edit = true;
    for (Session* session : std::set{shown_.get(), latest_.get()}) {
      if (session == nullptr || !session->known.contains(file)) continue;
      Session::KnownFile& known = session->known[file];
      if (known.agreed.contains(name) || std::ranges::count(session->version.files, file) > 0)
        is_first_edit &= known.unseen_edits.insert(name).second;
    }
    Names lines = lines_in(disk_.read(file));
    const bool had_line =
        std::erase_if(lines, [&](const auto& line) { return entry_in(line).first == name; }) > 0;
    const bool deletes = had_line && is_first_edit && dice_.one_in(3);
    if (!deletes) lines.push_back(fmt::format("{} = {}", name, new_value()));
    tell("edit " + file + ": " + (deletes ? "delete " + name : lines.back()));
    disk_.write_lines(file, lines);
  }

  void edit_shader() {
    using enum Disk::Fault;
    const Disk::Fault fault =
        disk_.fault == None ? dice_.pick({None, None, InInclude, InCode}) : None;
    disk_.write_shader(disk_.parameters == kParameters ? Names{"B", "A"} : kParameters, fault);
    tell(fmt::format("give the shader {} parameters and fault {}", disk_.parameters.size(),
                     static_cast<int>(fault)));
  }

  void break_or_fix() {
    const auto is_broken = [&](const auto& file) { return contains(disk_.text(file), kBreak); };
    const auto broken = std::ranges::find_if(kFiles, is_broken);
    const std::string file = broken != kFiles.end() ? *broken : dice_.pick(kFiles);
    if (!disk_.exists(file)) return;
    Names lines = lines_in(disk_.read(file));
    if (std::erase_if(lines, [](const auto& line) { return line.starts_with(kBreak); }) == 0)
      lines.emplace(std::ranges::find_if_not(lines, is_comment), kBreak);
    tell((broken != kFiles.end() ? "fix " : "break ") + file);
    disk_.write_lines(file, lines);
  }

  // Returns the preset that a save to `file` is about, or null if the save must be refused.
  Session* session_to_save(const std::string& file) {
    if (latest_ == shown_) return shown_.get();
    const bool is_latest = file == latest_->file && disk_.exists(file);
    const bool is_shown = shown_ && file == shown_->file;
    if (stage_ != Stage::Settled && (is_latest || !is_shown)) {
      if (stage_ == Stage::Compiled) return latest_.get();
      if (const auto fresh = open(*latest_)) {
        latest_->take_in(*fresh, disk_.parameters);
        return latest_.get();
      }
    }
    return is_latest && !is_shown ? nullptr : shown_.get();
  }

  void save() {
    const std::string name = dice_.one_in(2) ? latest_->file : any_name();
    const std::string file = disk_.real(name);
    const SaveForm form = dice_.one_in(8) ? SaveForm::Full : SaveForm::Simple;
    tell("save " + name + (form == SaveForm::Full ? " in full" : ""));
    Session* const session = session_to_save(file);
    // To one session, another's save is a set of edits, which the model does not work out.
    if (session != nullptr && session->known.contains(file) && session->known[file].is_overwritten)
      return;
    const Names texts = disk_.all_texts();
    const std::string old_text = disk_.text(file);
    const auto before = disk_.version(file, session != nullptr ? session->game : "");
    const auto saved =
        runtime::save(context_, selection_, disk_.path(name), form, loader::SaveTo::Disk);
    INFO(story_);
    INFO("The file was:\n" << old_text << "It is:\n" << disk_.text(file));
    INFO((saved ? "" : to_string(saved.error())));
    for (std::size_t i = 0; i < kFiles.size(); ++i) {
      if (!saved || kFiles[i] != file) REQUIRE(disk_.text(kFiles[i]) == texts[i]);
    }
    if (session == nullptr) {
      REQUIRE_FALSE(saved);
    } else if (!saved) {
      REQUIRE(saved.error().code == "file-changed");
      REQUIRE(session->known.contains(file));
      REQUIRE((!before || has_conflict(*session, file)));
    } else {
      ++saves;
      check_saved(*session, file, form, old_text, before);
      for (const auto& other : {shown_, latest_}) {
        if (other && other.get() != session && other->known.contains(file))
          other->known[file].is_overwritten |= disk_.text(file) != old_text;
      }
    }
  }

  static bool has_conflict(const Session& session, const std::string& file) {
    const Session::KnownFile& known = session.known.at(file);
    return std::ranges::any_of(session.parameters, [&](const std::string& name) {
      return known.unseen_edits.contains(name) &&
             (!known.agreed.contains(name) || known.agreed.at(name) != session.value(name));
    });
  }

  void check_saved(Session& session, const std::string& file, SaveForm form,
                   const std::string& old_text, const std::optional<Version>& before) {
    const Version after = disk_.version(file, session.game).value();
    const Version& opened = session.version;
    const bool was_known = session.known.contains(file);
    REQUIRE((before || !was_known));
    if (form == SaveForm::Full) {
      REQUIRE(after.files.size() == 1);
    } else if (!was_known && disk_.version(opened.base, session.game)) {
      REQUIRE(after.files.at(1) == opened.base);
    }

    const auto place = std::ranges::find(opened.files, file);
    const bool is_source = place != opened.files.end();
    // Another session may have saved other passes into a file that this one refers to.
    REQUIRE(after.is_linear == (is_source ? *before : opened).is_linear);
    REQUIRE(after.texture == (file == session.file ? *before : opened).texture);
    Session::KnownFile& known = session.known[file];
    std::set<std::string> changed_keys;
    if (before && before->texture != after.texture) changed_keys.insert("T");
    for (const std::string& name : session.parameters) {
      INFO(name);
      const float shown = session.value(name);
      const bool is_untouched = known.agreed.contains(name) && known.agreed[name] == shown;
      const bool stays = known.unseen_edits.contains(name) || (is_source && is_untouched);
      REQUIRE(after.values.at(name) == (stays ? before->values.at(name) : shown));
      if (before && before->values.at(name) != after.values.at(name)) changed_keys.insert(name);
      if (!is_untouched) known.unseen_edits.erase(name);
      known.agreed[name] = shown;

      const auto overrides = [&](const auto& keys) { return keys.contains(name); };
      if (is_source && session.choices.contains(name) && after.values.at(name) == shown &&
          std::none_of(opened.keys.begin(), opened.keys.begin() + (place - opened.files.begin()),
                       overrides))
        session.choices[name] = {session.choices[name].value, true, true};
    }
    if (before)
      check_lines(old_text, disk_.read(file), is_source && form == SaveForm::Simple, changed_keys);
    check_every_name_loads(file, session.game, after);
  }

  static void check_lines(const std::string& old_text, const std::string& new_text,
                          bool keeps_entries, const std::set<std::string>& changed_keys) {
    const auto lasting_lines = [&](const std::string& text) {
      Names lines = lines_in(text);
      std::erase_if(lines, [&](const std::string& line) {
        return keeps_entries ? changed_keys.contains(entry_in(line).first) : !is_comment(line);
      });
      return lines;
    };
    REQUIRE(lasting_lines(new_text) == lasting_lines(old_text));
    for (const std::string& line : lines_in(new_text))
      REQUIRE(line.ends_with('\r') == contains(old_text, "\r"));
  }

  void check_every_name_loads(const std::string& file, const std::string& game,
                              const Version& expected) const {
    if (disk_.fault == Disk::Fault::InInclude) return;
    Names names = kLinks;
    names.push_back(file);
    for (const std::string& name : names) {
      if (disk_.real(name) != file) continue;
      const Preset preset = must(context_.open(disk_.path(name), {.wildcards = {{"GAME", game}}}));
      REQUIRE(fs::equivalent(preset.textures.at(0).path, disk_.path(expected.texture)));
      for (const Parameter& each : preset.parameters)
        REQUIRE(each.value == expected.values.at(each.name));
    }
  }

  void check_values() const {
    const std::vector<MenuEntry> menu = selection_.menu();
    INFO(story_);
    REQUIRE(menu.size() == (shown_ ? shown_->parameters.size() : 0));
    for (const MenuEntry& entry : menu) {
      INFO(entry.name);
      REQUIRE(entry.value == shown_->value(entry.name));
      REQUIRE(entry.reset_value == shown_->version.base_values.at(entry.name));
    }
  }

  Disk& disk_;
  const Context& context_;
  Dice dice_;
  std::string story_;  // It lists the events so far, for a check that fails.
  float last_value_ = 10;
  runtime::EditWatcher::Clock::time_point time_{};
  runtime::Selection selection_{context_, {}, [this] { return time_; }};
  Stage stage_ = Stage::Settled;
  std::shared_ptr<Session> shown_;
  std::shared_ptr<Session> latest_;
};

TEST_CASE("No sequence of loads, edits and saves loses work", "[player]") {
  Disk disk;
  const Context context = disk.cached_context({.jobs = 1});
  int saves = 0;
  const std::vector<std::uint32_t> all = seeds(50);
  for (const std::uint32_t seed : all) {
    CAPTURE(seed);
    Run run(disk, context, seed);
    for (int step = 0; step < 40; ++step) run.step();
    saves += run.saves;
  }
  CHECK(static_cast<std::size_t>(saves) >= all.size());
}

}  // namespace
}  // namespace halation::test
