if(WIN32)
  set(system os/windows.cpp os/windows_file_identity.cpp)
else()
  set(system os/posix.cpp os/posix_file_identity.cpp)
endif()

add_library(halation_console STATIC ${system})
target_link_libraries(halation_console PUBLIC halation_internal)

add_library(halation_json STATIC json/chain_view.cpp json/json.cpp json/optimized_view.cpp json/reports.cpp)
target_link_libraries(halation_json PUBLIC halation_internal PRIVATE halation_dependency::json)

add_executable(
  halation_command
  main.cpp arguments.cpp batch_arguments.cpp child.cpp common.cpp depfile.cpp optimize_options.cpp recording_files.cpp reporter.cpp selection.cpp watch.cpp
  cache.cpp compare.cpp compile.cpp completions.cpp export.cpp inspect.cpp pack.cpp precompile.cpp save.cpp
  bench/built_in_files.cpp bench/cases.cpp bench/command.cpp bench/report.cpp bench/timing.cpp
  check/command.cpp check/formats.cpp
  diff/code.cpp diff/command.cpp diff/folders.cpp diff/pixels.cpp diff/presets.cpp
  gallery/command.cpp gallery/page.cpp gallery/previews.cpp gallery/public_names.cpp gallery/record.cpp
  pictures/difference.cpp pictures/hdr.cpp pictures/metadata.cpp pictures/picture.cpp pictures/ppm.cpp
  render/command.cpp render/device_options.cpp render/frame_options.cpp render/input.cpp render/inspection.cpp
  render/output.cpp render/playback.cpp render/protected_files.cpp render/renderer.cpp render/report_text.cpp
  render/sequence.cpp render/warm_up.cpp)
# The gallery's page takes these two as string literals.
foreach(kind css js)
  set(asset ${PROJECT_SOURCE_DIR}/web/gallery/page.${kind})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asset})
  file(READ ${asset} text)
  file(CONFIGURE OUTPUT gallery/page.${kind}.inc CONTENT "R\"asset(\n@text@)asset\"\n" @ONLY)
endforeach()
# `bench` times the example, and needs no file for that.
set(example ${PROJECT_SOURCE_DIR}/examples/crt)
file(GLOB names RELATIVE ${example} CONFIGURE_DEPENDS ${example}/crt.slangp ${example}/color-table.png ${example}/shaders/*)
set(rows "")
foreach(name IN LISTS names)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${example}/${name})
  file(READ ${example}/${name} bytes HEX)
  # MSVC limits the length of each piece of a string literal.
  string(REPEAT ".." 64 piece)
  string(REGEX REPLACE "${piece}" "\\0\"\n\"" bytes "${bytes}")
  string(REGEX REPLACE "[0-9a-f][0-9a-f]" "\\\\x\\0" bytes "${bytes}")
  string(APPEND rows "{\"${name}\", \"${bytes}\"sv},\n")
endforeach()
file(CONFIGURE OUTPUT bench/example.inc CONTENT "@rows@" @ONLY)
target_include_directories(halation_command PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_executable(halation::command ALIAS halation_command)
target_link_libraries(halation_command PRIVATE halation_console halation_headless halation_json)
halation_link_dependencies(halation_command PRIVATE CLI11 json libpng stb)
target_link_libraries(halation_command PRIVATE $<TARGET_NAME_IF_EXISTS:halation_dependency::zlib>)
set_target_properties(halation_command PROPERTIES OUTPUT_NAME halation EXPORT_NAME command)
halation_start_quickly(halation_command)
