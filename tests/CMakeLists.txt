# The tests spend their time in the library, so compiling them quickly matters more.
if(NOT MSVC)
  add_compile_options(-O0)
endif()

add_subdirectory(fuzz)

set(other_system windows)
if(WIN32)
  set(other_system posix)
endif()
set(HALATION_TEST_FILES "*/*_test.cpp;*/*/*_test.cpp" CACHE STRING "Which tests to build")
file(GLOB sources CONFIGURE_DEPENDS support/*.cpp support/*/system.cpp support/*/array_input.cpp ${HALATION_TEST_FILES})
# A folder that is named after a system holds what only that system can compile.
list(FILTER sources EXCLUDE REGEX "/${other_system}/[^/]*$")
if(NOT (HALATION_METAL AND HALATION_IMITATES_METAL))
  list(FILTER sources EXCLUDE REGEX "/metal/[^/]*$")
endif()
add_executable(halation_tests ${sources} corpus/corpus.cpp)
target_link_libraries(halation_tests PRIVATE halation_console halation_headless halation_subjects)
halation_link_dependencies(halation_tests PRIVATE Catch2 glslang json libjpeg-turbo libpng SPIRV-Tools)
target_link_libraries(halation_tests PRIVATE $<TARGET_NAME_IF_EXISTS:halation_dependency::zlib>)
halation_calls_glslang(support/judges.cpp)
add_dependencies(halation_tests halation halation_librashader)
if(HALATION_SANITIZE MATCHES address)
  set_source_files_properties(support/keep_drivers.cpp PROPERTIES COMPILE_DEFINITIONS HALATION_CHECKS_LEAKS)
endif()

# Groups are quicker to build from cold, and single files are quicker to rebuild after an edit.
# MinGW's linker is slow on large unoptimised objects, so there the files are never grouped.
option(HALATION_UNITY_TESTS "Compile the tests in groups, even without CMAKE_UNITY_BUILD" OFF)
if(MINGW OR NOT (CMAKE_UNITY_BUILD OR HALATION_UNITY_TESTS))
  set_target_properties(halation_tests PROPERTIES UNITY_BUILD OFF)
  target_precompile_headers(halation_tests PRIVATE support/sandbox.hpp)
  set_source_files_properties(support/catch2_main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
else()
  set_target_properties(halation_tests PROPERTIES UNITY_BUILD ON)
endif()

# The tests call the command by its name, from bash. In a cross build that name is a script.
set(command_folder $<TARGET_FILE_DIR:halation_command>)
if(CMAKE_CROSSCOMPILING)
  set(command_folder ${CMAKE_CURRENT_BINARY_DIR}/emulated)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  foreach(program halation halation_tests)
    file(GENERATE OUTPUT ${command_folder}/${program}
         CONTENT "#!/bin/sh\nexec '${emulator}' '$<TARGET_FILE_DIR:halation_command>/${program}${CMAKE_EXECUTABLE_SUFFIX}' \"$@\"\n"
         FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  endforeach()
endif()
find_program(HALATION_BASH bash REQUIRED)
set_property(
  SOURCE support/places.cpp
  PROPERTY COMPILE_DEFINITIONS
           HALATION_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
           HALATION_BUILD_DIR="${PROJECT_BINARY_DIR}"
           HALATION_COMMAND_DIR="${command_folder}"
           HALATION_BASH="${HALATION_BASH}"
           HALATION_EMULATED=$<BOOL:${CMAKE_CROSSCOMPILING}>
           "HALATION_SPIRV_INCLUDE=\"$<JOIN:$<TARGET_PROPERTY:halation_dependency::SPIRV-Headers,INTERFACE_INCLUDE_DIRECTORIES>,|>\"")

# The tests build this for Windows when they need it. Here it is only compiled, and so linted.
add_library(halation_hlsl_judge OBJECT support/windows/hlsl_judge.cpp)

# Under qemu, the drivers' compilers run about 40 times as slowly.
set(seconds 900)
if(CMAKE_CROSSCOMPILING AND NOT WIN32)
  set(seconds 7200)
endif()

# halation_set_up_suite(NAME [VARIABLE=VALUE...])
# A suite in which nothing fails is reported as skipped if any of its tests was.
function(halation_set_up_suite name)
  set(environment
      XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/user-cache
      LD_LIBRARY_PATH=${CMAKE_LIBRARY_OUTPUT_DIRECTORY}
      DYLD_LIBRARY_PATH=${CMAKE_LIBRARY_OUTPUT_DIRECTORY}
      # Before GCC 14, the leak checker may misread a driver's thread-local block, and crash.
      ASAN_OPTIONS=intercept_tls_get_addr=0
      LSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/support/system-leaks.txt
      TSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/support/system-races.txt
      LOCALAPPDATA=${CMAKE_CURRENT_BINARY_DIR}/user-cache
      HALATION_SKIP_STATUS=77
      ${ARGN})
  if(WIN32 AND CMAKE_CROSSCOMPILING)
    list(APPEND environment VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation)
  endif()
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT ${seconds} SKIP_RETURN_CODE 77
                                           FAIL_REGULAR_EXPRESSION "No test cases matched")
endfunction()

# halation_suite(NAME TAGS [VARIABLE=VALUE...])
function(halation_suite name tags)
  add_test(NAME ${name} COMMAND halation_tests ${tags})
  halation_set_up_suite(${name} ${ARGN})
endfunction()

foreach(suite core spirv presets glsl reflect targets cache loader runtime optimizer pixels chains player capi librashader cli release fuzz stress endurance)
  halation_suite(${suite} [${suite}])
endforeach()
halation_suite(golden [golden])
# The oldest contexts that a chain takes.
halation_suite(pixels-oldest-gl [pixels],[gl32] MESA_GL_VERSION_OVERRIDE=3.2 MESA_GLES_VERSION_OVERRIDE=3.0 HALATION_GL_ONLY=1)

halation_suite(pixels-auto-baked [pixels] HALATION_TEST_AUTO_BAKE=1)
if(WIN32)
  foreach(version 11 12)
    set(api HALATION_TEST_BACKEND=d3d${version})
    halation_suite(d3d${version} [backends]~[pixels]~[player]~Random*,[direct3d]~[pixels],[d3d${version}]~[pixels] ${api})
    # Under Wine, each real Direct3D 12 heap costs lavapipe up to a second, so the suites that make
    # many chains use virtual heaps. Those copy descriptors while a frame is recorded, which would
    # hide a write to one that the GPU has yet to read. The suite above keeps real heaps for that.
    set(quick ${api} VKD3D_CONFIG=virtual_heaps)
    halation_suite(d3d${version}-stress [backends][player],[backends]Random* ${quick})
    halation_suite(d3d${version}-pixels [pixels] ${quick})
    halation_suite(d3d${version}-optimized [pixels] ${quick} HALATION_TEST_AUTO_BAKE=optimized)
    halation_suite(d3d${version}-programs [fxc-programs] ${quick})
  endforeach()
else()
  # On Windows, the Direct3D suites above run the optimiser.
  halation_suite(pixels-optimized [pixels] HALATION_TEST_AUTO_BAKE=optimized)
  halation_suite(random-chains [random-chains])
endif()
halation_suite(random-directives [random-directives])
halation_suite(random-programs [random-programs] MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLES_VERSION_OVERRIDE=3.0)

if(HALATION_METAL)
  add_subdirectory(metal)
endif()

# SwiftShader is a second Vulkan driver, which Debian ships inside Chromium.
find_file(HALATION_SWIFTSHADER vk_swiftshader_icd.json PATHS /usr/lib/chromium NO_CACHE)
halation_suite(pixels-swiftshader [pixels] VK_ICD_FILENAMES=${HALATION_SWIFTSHADER} HALATION_VULKAN_ONLY=1)
if(NOT HALATION_SWIFTSHADER)
  set_tests_properties(pixels-swiftshader PROPERTIES DISABLED ON)
endif()

# ANGLE is the OpenGL ES of browsers and of many Android devices. Without a platform named, it hangs.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME pixels-angle COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/run-if HALATION_ANGLE
           sh -c [[LD_LIBRARY_PATH=$HALATION_ANGLE:$LD_LIBRARY_PATH exec "$@"]] - $<TARGET_FILE:halation_tests> [pixels])
  halation_set_up_suite(pixels-angle ANGLE_DEFAULT_PLATFORM=swiftshader HALATION_GLES_ONLY=1)
endif()

# halation_corpus_suite(NAME [VARIABLE...]) is skipped unless SLANG_SHADERS and those variables are set.
function(halation_corpus_suite name)
  string(JOIN , needs SLANG_SHADERS ${ARGN})
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/run-if ${needs} ${CMAKE_CROSSCOMPILING_EMULATOR}
                                $<TARGET_FILE:halation_tests> "[${name}]")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 7200 LABELS corpus)
endfunction()

foreach(suite check spirv budgets saving glsl hlsl msl hlsl-pictures)
  halation_corpus_suite(corpus-${suite})
endforeach()
# The folder of libtest_host.so is HALATION_WGPU, which scripts/test-rust sets.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
  function(halation_wgpu_suite name tags needs)
    add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/run-if ${needs}
             sh -c [[LD_LIBRARY_PATH=$HALATION_WGPU:$LD_LIBRARY_PATH exec "$@"]] - $<TARGET_FILE:halation_tests> ${tags})
    halation_set_up_suite(${name} HALATION_TEST_BACKEND=wgpu ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS wgpu)
  endfunction()
  halation_wgpu_suite(wgpu-pixels [pixels],[chosen-programs] HALATION_WGPU)
  halation_wgpu_suite(wgpu-optimized [pixels],[chosen-programs] HALATION_WGPU HALATION_TEST_AUTO_BAKE=optimized)
  halation_wgpu_suite(wgpu-targets "-#;[#rewrites_test],[wgsl]" HALATION_WGPU)
  halation_wgpu_suite(corpus-wgsl [corpus-wgsl] HALATION_WGPU,SLANG_SHADERS)
endif()
halation_corpus_suite(corpus-fxc HALATION_FXC)
halation_corpus_suite(corpus-dxc HALATION_DXC)
halation_corpus_suite(corpus-vkd3d HALATION_VKD3D)

if(NOT HALATION_SANITIZE)
  halation_suite(host [host])
endif()
if(CMAKE_CROSSCOMPILING)
  set(checks exchange)
  if(WIN32)
    list(APPEND checks windows-zip bytecode d3d11-example)
  endif()
  foreach(check IN LISTS checks)
    add_test(NAME port-${check} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/port ${check} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    set_tests_properties(port-${check} PROPERTIES TIMEOUT 1800 SKIP_RETURN_CODE 77)
  endforeach()
endif()
# These use this machine's compilers and package tools.
if(NOT HALATION_SANITIZE AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
  halation_suite(abi [abi])
  halation_suite(manual [manual])
  foreach(check installed released embedded fetched vendoring vcpkg archives exports packs-only)
    add_test(NAME package-${check} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/run ${check} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    set_tests_properties(package-${check} PROPERTIES ENVIRONMENT "DEPENDENCY_PREFIX=${CMAKE_PREFIX_PATH}" TIMEOUT 1200
                                                     SKIP_RETURN_CODE 77)
  endforeach()
  set_tests_properties(package-vendoring package-packs-only PROPERTIES LABELS second-build)
  add_test(NAME frontend COMMAND xvfb-run -a -s "-screen 0 1024x768x24" ${CMAKE_CURRENT_SOURCE_DIR}/package/frontend
                                 $<TARGET_FILE:halation-frontend> ${PROJECT_SOURCE_DIR})
  add_test(NAME sdl-renderer COMMAND xvfb-run -a -s "-screen 0 1024x768x24" ${CMAKE_CURRENT_SOURCE_DIR}/package/sdl-renderer
                                     $<TARGET_FILE:halation-sdl-renderer> $<TARGET_FILE:halation_command>)
  # Two displays that start at once may choose the same number.
  set_tests_properties(frontend sdl-renderer PROPERTIES RESOURCE_LOCK display)
endif()

# The longest suites start first, so that none is left to run alone at the end.
foreach(suite package-vendoring package-packs-only port-bytecode port-windows-zip random-programs targets
              d3d11 d3d11-programs d3d12 d3d12-programs cli pixels-auto-baked pixels-optimized)
  if(TEST ${suite})
    set_tests_properties(${suite} PROPERTIES COST 100)
  endif()
endforeach()
