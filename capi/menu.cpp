// The C functions for what a frontend's menus show: parameters, and lists of presets.
#include "capi/handles.hpp"
#include "halation/player.hpp"

using namespace halation;
using namespace halation::capi;

struct halation_preset_list {
  std::vector<PresetSummary> summaries;
  std::deque<DiagnosticView> errors;
  std::vector<halation_preset_summary> views;
};

HandleResult<halation_menu> capi::make_menu(std::vector<MenuEntry> entries) {
  auto menu = std::make_unique<halation_menu>();
  menu->entries = std::move(entries);
  for (const MenuEntry& each : menu->entries) {
    menu->views.push_back({each.name.c_str(), each.label.c_str(),
                           each.group.empty() ? nullptr : each.group.c_str(), number(each.kind),
                           each.value, each.reset_value, each.minimum, each.maximum, each.step,
                           each.is_used, each.is_changed});
  }
  return menu;
}

halation_error* halation_compiled_menu(const halation_compiled* compiled, halation_menu** out) {
  return guarded_create(out, [&]() -> HandleResult<halation_menu> {
    REQUIRE_GIVEN(compiled);
    return make_menu(menu_of(*compiled->value));
  });
}

size_t halation_menu_count(const halation_menu* menu) {
  return menu != nullptr ? menu->views.size() : 0;
}

const halation_menu_entry* halation_menu_at(const halation_menu* menu, size_t index) {
  return index < halation_menu_count(menu) ? &menu->views[index] : nullptr;
}

void halation_menu_free(halation_menu* menu) { delete menu; }

halation_error* halation_list_presets(const halation_context* context, const char* folder,
                                      const halation_open_options* options,
                                      halation_preset_list** out) {
  return guarded_create(out, [&]() -> HandleResult<halation_preset_list> {
    REQUIRE_GIVEN(context);
    REQUIRE_GIVEN(folder);
    ASSIGN_OR_RETURN(const OpenOptions settings, read_options(options));
    auto list = std::make_unique<halation_preset_list>();
    ASSIGN_OR_RETURN(list->summaries, list_presets(context->context, folder, settings));
    for (const PresetSummary& each : list->summaries) {
      list->views.push_back({each.path.c_str(), each.name.c_str(),
                             each.error ? list->errors.emplace_back(*each.error).get() : nullptr,
                             each.pass_count, number(each.color_space), each.uses_subframes});
    }
    return list;
  });
}

size_t halation_preset_list_count(const halation_preset_list* list) {
  return list != nullptr ? list->views.size() : 0;
}

const halation_preset_summary* halation_preset_list_at(const halation_preset_list* list,
                                                       size_t index) {
  return index < halation_preset_list_count(list) ? &list->views[index] : nullptr;
}

void halation_preset_list_free(halation_preset_list* list) { delete list; }
