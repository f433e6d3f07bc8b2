halation_folder(
  presets
  SOURCES config_editor.cpp config_file.cpp lint.cpp paths.cpp pragma_lint.cpp preset_keys.cpp reference_tree.cpp
          shader_file.cpp shader_source.cpp writer.cpp
  USES core)
