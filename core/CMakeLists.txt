if(WIN32)
  set(system os/windows/files.cpp os/windows/find_function.cpp os/windows/folders.cpp os/windows/libraries.cpp os/windows/paths.cpp
             os/windows/process.cpp os/windows/save_lock.cpp)
  set(thread os/windows/thread.cpp)
else()
  set(system os/posix/files.cpp os/posix/find_function.cpp os/posix/folders.cpp os/posix/process.cpp os/posix/save_lock.cpp)
  set(thread os/posix/thread.cpp)
endif()
if(NOT HALATION_THREADS)
  set(thread os/inline_thread.cpp)
endif()

halation_folder(
  core
  SOURCES digest.cpp text.cpp unicode.cpp
          files/confinement.cpp files/name_index.cpp files/path.cpp files/shares.cpp files/snapshot.cpp files/text_file.cpp
          images/codec.cpp os/clock.cpp ${system} ${thread}
          tasks/dispatcher.cpp tasks/scheduler.cpp
  API_SOURCES errors.cpp
  DEPENDENCIES fast_float libjpeg-turbo libpng stb utf8proc xxHash)
