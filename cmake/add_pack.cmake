# halation_add_pack(NAME PRESETS path... TARGETS target... [OUTPUT file] [EMBED program] [OPTIONS word...])
#
# Adds the build target NAME, which runs `halation pack` again whenever a preset, a shader, an
# include or a texture changes. docs/shipping.md describes the arguments.

cmake_policy(VERSION 3.22)

function(halation_add_pack name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT;EMBED" "PRESETS;TARGETS;OPTIONS")
  if(NOT arg_PRESETS OR NOT arg_TARGETS OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: halation_add_pack(NAME PRESETS path... TARGETS target... "
                        "[OUTPUT file] [EMBED program] [OPTIONS word...])")
  endif()
  if(HALATION_COMMAND)
    set(command "${HALATION_COMMAND}")
  elseif(TARGET halation::command AND NOT CMAKE_CROSSCOMPILING)
    set(command $<TARGET_FILE:halation::command>)
  else()
    message(FATAL_ERROR "halation_add_pack needs a halation command that runs on this machine. "
                        "Set HALATION_CLI to ON, or HALATION_COMMAND to the path of one.")
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.dir")
  set(pack "${name}.halpack")
  if(arg_OUTPUT)
    set(pack "${arg_OUTPUT}")
  endif()
  cmake_path(ABSOLUTE_PATH pack BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  list(JOIN arg_TARGETS "," targets)
  # The cache lies in the build folder, so that a build writes nowhere else.
  add_custom_command(
    OUTPUT "${pack}"
    COMMAND "${command}" pack ${arg_PRESETS} --target ${targets} --out "${pack}"
            --depfile "${folder}/pack.d" --cache-dir "${CMAKE_BINARY_DIR}/halation-cache" ${arg_OPTIONS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    DEPENDS "${command}"
    DEPFILE "${folder}/pack.d"
    COMMENT "Packing ${name}"
    VERBATIM)
  if(NOT arg_EMBED)
    add_custom_target(${name} ALL DEPENDS "${pack}")
    return()
  endif()

  # The same source is valid C and C++, since a project may have enabled only one of them.
  string(MAKE_C_IDENTIFIER "${name}" symbol)
  set(source "${folder}/${name}.cpp")
  if(CMAKE_C_COMPILER_LOADED)
    set(source "${folder}/${name}.c")
  endif()
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded_pack.h.in" "${folder}/${name}.h" @ONLY)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed_pack.cmake")
  add_custom_command(
    OUTPUT "${source}"
    COMMAND "${CMAKE_COMMAND}" "-Dpack=${pack}" "-Dsource=${source}" -Dname=${name} -Dsymbol=${symbol} -P "${script}"
    DEPENDS "${pack}" "${script}"
    COMMENT "Embedding ${name}"
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${source}")
  add_dependencies(${arg_EMBED} ${name})
  target_sources(${arg_EMBED} PRIVATE "${source}")
  set_source_files_properties("${source}" TARGET_DIRECTORY ${arg_EMBED} PROPERTIES GENERATED ON)
  target_include_directories(${arg_EMBED} PRIVATE "${folder}")
endfunction()
