# Writes the file `pack` as the C array `symbol` into `source`. halation_add_pack runs it.

file(READ "${pack}" bytes HEX)
string(REPEAT "." 64 row)
string(REGEX REPLACE "${row}" "\\0\n" bytes "${bytes}")
string(REGEX REPLACE "[0-9a-f][0-9a-f]" "0x\\0," bytes "${bytes}")
file(WRITE "${source}.new" "#include \"${name}.h\"\n\nconst unsigned char ${symbol}[] = {\n${bytes}};\n"
                           "const size_t ${symbol}_size = sizeof ${symbol};\n")
file(RENAME "${source}.new" "${source}")
