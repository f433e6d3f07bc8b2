// LeakSanitizer takes the globals of an unloaded driver for leaks, so none is ever unloaded.
#ifdef HALATION_CHECKS_LEAKS
extern "C" __attribute__((visibility("default"))) int dlclose(void* /*library*/) { return 0; }
#endif
