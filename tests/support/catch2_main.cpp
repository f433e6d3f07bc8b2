// Catch2 version 3 brings its own main.
#if HALATION_CATCH_MAJOR < 3
#define CATCH_CONFIG_MAIN
#include "tests/support/catch.hpp"
#endif
