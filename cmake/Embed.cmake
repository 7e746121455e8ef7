# A script for `cmake -P`: writes the file INPUT as C source OUTPUT, which defines NAME and NAME_size.
file(READ "${INPUT}" digits HEX)
string(REPEAT ".." 32 line)
string(REGEX REPLACE "(${line})" "\\1\n" digits "${digits}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${digits}")
file(WRITE "${OUTPUT}"
  "#include <stddef.h>\n"
  "_Alignas(16) const unsigned char ${NAME}[] = {\n${bytes}};\n"
  "const size_t ${NAME}_size = sizeof ${NAME};\n")
