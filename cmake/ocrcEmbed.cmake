# cmake -DPLAN=file -DNAME=name -DMETHOD=assembler|array -DOUTPUT=source -P ocrcEmbed.cmake
# Writes a source file, both C and C++, that holds a plan in read-only memory.
cmake_minimum_required(VERSION 3.21)

string(MAKE_C_IDENTIFIER "${NAME}" symbol)
file(SIZE "${PLAN}" size)
file(READ "${PLAN}" identifier OFFSET 4 LIMIT 4 HEX)
math(EXPR odd_bytes "${size} % 8")
if(NOT identifier STREQUAL "4f435250" OR odd_bytes)
  message(FATAL_ERROR "${PLAN} is not a whole plan. Make it with `ocrc compile`.")
endif()

set(partial "${OUTPUT}.part")
file(WRITE "${partial}" "/* Made by ocrc_add_plan. */\n#include \"${NAME}.h\"\n\n")

if(METHOD STREQUAL "assembler")
  # A compiler's cache sees only the source, so the source has to change with the plan.
  file(SHA256 "${PLAN}" hash)
  string(REGEX REPLACE "([\"\\\\])" "\\\\\\\\\\\\\\1" path "${PLAN}") # for C, then the assembler
  string(CONFIGURE [[
#ifdef _WIN32
#define BEGIN ".section .rdata,\"dr\"\n"
#define END ".text\n"
#define HIDDEN
#else
#define BEGIN ".pushsection .rodata.@symbol@,\"a\"\n.hidden @symbol@_bytes\n"
#define END ".popsection\n"
#define HIDDEN __attribute__((visibility("hidden")))
#endif
__asm__(BEGIN "/* SHA-256 @hash@ */\n.globl @symbol@_bytes\n.balign 16\n"
        "@symbol@_bytes: .incbin \"@path@\"\n" END);
extern HIDDEN const unsigned char bytes[] __asm__("@symbol@_bytes");
]] text @ONLY)
  file(APPEND "${partial}" "${text}")
else()
  # Little-endian words: a compiler needs an eighth of the time and memory that bytes would take.
  file(APPEND "${partial}" "static const unsigned long long bytes[] = {\n")
  set(chunk 1024)
  math(EXPR last "${size} - 1")
  foreach(offset RANGE 0 ${last} ${chunk})
    file(READ "${PLAN}" digits OFFSET ${offset} LIMIT ${chunk} HEX)
    string(REGEX REPLACE "(..)(..)(..)(..)(..)(..)(..)(..)" "0x\\8\\7\\6\\5\\4\\3\\2\\1," row "${digits}")
    file(APPEND "${partial}" "${row}\n")
  endforeach()
  file(APPEND "${partial}" "};\n")
endif()

file(APPEND "${partial}" "
const void* ${symbol}_data(void) { return bytes; }
size_t ${symbol}_size(void) { return ${size}; }
")
file(RENAME "${partial}" "${OUTPUT}")
