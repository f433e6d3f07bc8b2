// libFuzzer's way in. HALATION_FUZZ names the subject, and HALATION_SEEDS a folder for its seeds.
#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "core/digest.hpp"
#include "core/os/os.hpp"
#include "tests/fuzz/subjects.hpp"

namespace halation::test {
namespace {

const Subject& start() {
  const char* name = std::getenv("HALATION_FUZZ");
  const auto subject = std::ranges::find(subjects(), name != nullptr ? name : "", &Subject::name);
  if (subject == subjects().end()) throw std::runtime_error("HALATION_FUZZ names no subject");
  const char* folder = std::getenv("HALATION_SEEDS");
  for (const std::string& seed :
       folder != nullptr ? subject->seeds() : std::vector<std::string>{}) {
    const auto written = os::write_atomically(folder + ("/" + Digest::of(seed).hex()), seed, false);
    if (!written) throw std::runtime_error(written.error().message);
  }
  return *subject;
}

const Subject* chosen = nullptr;

}  // namespace
}  // namespace halation::test

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*words*/) {
  halation::test::chosen = &halation::test::start();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  halation::test::chosen->feed({bytes, size});
  return 0;
}
