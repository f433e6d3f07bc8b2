halation_folder(capi SOURCES boundary.cpp chain.cpp compiled.cpp context.cpp plan_view.cpp preset.cpp USES runtime)
