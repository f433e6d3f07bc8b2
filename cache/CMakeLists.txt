halation_folder(cache SOURCES cache.cpp container.cpp USES core LIBRARIES PkgConfig::halation_zstd)
