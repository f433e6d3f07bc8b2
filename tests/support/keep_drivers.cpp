// LeakSanitizer takes the globals of an unloaded driver for leaks, so none is ever unloaded.
#ifdef __SANITIZE_ADDRESS__
extern "C" __attribute__((visibility("default"))) int dlclose(void* /*library*/) { return 0; }
#endif
