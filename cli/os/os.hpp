// The calls to the operating system that the command makes, and the library does not.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "halation/result.hpp"

namespace halation::os {

/// Prepares the process to run a command, and undoes that when it is destroyed.
class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();
};

/// Returns `main`'s arguments after the program's name. On Windows they are converted to UTF-8.
std::vector<std::string> command_arguments(int count, char** words);

bool standard_error_is_terminal();
bool standard_input_is_terminal();
bool standard_output_is_terminal();

/// Waits for some bytes, and returns how many it got, or 0 at the end. Unlike `fread` it holds no
/// lock, so the process can exit while a thread waits here.
Result<std::size_t> read_standard_input(std::span<char> room);

/// Runs this program again, with its standard output and error going to files. Returns its exit
/// status, which is above 127 for a crash, or nothing if it was ended at `time_limit`.
Result<std::optional<unsigned>> run_self(std::vector<std::string> arguments,
                                         const std::string& output_path,
                                         const std::string& error_path,
                                         std::chrono::seconds time_limit);

}  // namespace halation::os
