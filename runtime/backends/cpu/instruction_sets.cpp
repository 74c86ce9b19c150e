#include "runtime/backends/cpu/instruction_sets.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>

#if OCRC_X86_SETS
#include <cpuid.h>
#include <xmmintrin.h>
#elif OCRC_ARM_SETS
#include <sys/auxv.h>
#elif __wasm_relaxed_simd__
#include "runtime/backends/cpu/relaxed_dot.h"
#endif

namespace ocrc::runtime::cpu {

#define OCRC_DECLARE(name)       \
  namespace name {               \
  extern const Kernels kKernels; \
  }

OCRC_DECLARE(baseline)
#if OCRC_X86_SETS
OCRC_DECLARE(avx2)
OCRC_DECLARE(avx512)
OCRC_DECLARE(avx512_vnni)
OCRC_DECLARE(avx512_bf16)
#elif OCRC_ARM_SETS
OCRC_DECLARE(neon_dot)
#elif __wasm_relaxed_simd__
OCRC_DECLARE(wasm_dot)
OCRC_DECLARE(wasm_relaxed)
#endif

namespace {

bool always() { return true; }

// Each is all that Highway's target of that name may use. The best comes first.
#if OCRC_X86_SETS
#define OCRC_HAS(feature) (__builtin_cpu_supports(feature) != 0)

bool has_avx2() {
  return OCRC_HAS("avx2") && OCRC_HAS("fma") && OCRC_HAS("bmi") && OCRC_HAS("bmi2");
}
#if OCRC_AVX512_SETS
bool has_avx512() {
  return has_avx2() && OCRC_HAS("avx512f") && OCRC_HAS("avx512cd") && OCRC_HAS("avx512vl") &&
         OCRC_HAS("avx512dq") && OCRC_HAS("avx512bw");
}
bool has_vnni() {
  return has_avx512() && OCRC_HAS("avx512vnni") && OCRC_HAS("avx512vbmi") &&
         OCRC_HAS("avx512vbmi2") && OCRC_HAS("avx512bitalg") && OCRC_HAS("avx512vpopcntdq") &&
         OCRC_HAS("gfni");
}
bool has_bf16() { return has_vnni() && OCRC_HAS("avx512bf16"); }

// On Intel's cores a BF16 dot product is slower than the two FP32 ones that it replaces.
bool has_quick_bf16() { return has_bf16() && __builtin_cpu_is("intel") == 0; }
bool has_slow_bf16() { return has_bf16() && !has_quick_bf16(); }
#endif

constexpr InstructionSet kSets[] = {
#if OCRC_AVX512_SETS
    {"avx512-bf16", &avx512_bf16::kKernels, has_quick_bf16},
    {"avx512-vnni", &avx512_vnni::kKernels, has_vnni},
    {"avx512-bf16", &avx512_bf16::kKernels, has_slow_bf16},
    {"avx512", &avx512::kKernels, has_avx512},
#endif
    {"avx2", &avx2::kKernels, has_avx2},
    {"sse2", &baseline::kKernels, always}};

uint64_t exchange_mode(const uint64_t* mode) {
  constexpr uint32_t kMaskedAndFlushing = 0x9FC0;
  const uint64_t old = _mm_getcsr();
  _mm_setcsr(mode != nullptr ? static_cast<uint32_t>(*mode) : kMaskedAndFlushing);
  return old;
}
#elif OCRC_ARM_SETS
bool has_dot() { return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0; }

constexpr InstructionSet kSets[] = {{"neon-dot", &neon_dot::kKernels, has_dot},
                                    {"neon", &baseline::kKernels, always}};

uint64_t exchange_mode(const uint64_t* mode) {
  constexpr uint64_t kFlushing = 1 << 24;
  uint64_t old = 0;
  asm volatile("mrs %0, fpcr" : "=r"(old));
  asm volatile("msr fpcr, %0" : : "r"(mode != nullptr ? *mode : kFlushing));
  return old;
}
#else
#if __wasm_relaxed_simd__
bool has_dot() { return relaxed_dot_kind() != RelaxedDot::kInexact; }

constexpr InstructionSet kSets[] = {{"wasm-dot", &wasm_dot::kKernels, has_dot},
                                    {"wasm-relaxed", &wasm_relaxed::kKernels, always}};
#elif __wasm__
constexpr InstructionSet kSets[] = {{"wasm-simd", &baseline::kKernels, always}};
#else
constexpr InstructionSet kSets[] = {{"baseline", &baseline::kKernels, always}};
#endif

uint64_t exchange_mode(const uint64_t* /*mode*/) { return 0; }
#endif

}  // namespace

Status choose_instruction_set(const InstructionSet*& chosen) {
  const char* named = std::getenv("OCRC_CPU_ISA");
  Message present;
  for (const InstructionSet& set : kSets) {
    if (!set.is_present()) continue;
    chosen = &set;
    if (named == nullptr || *named == '\0' || std::strcmp(named, set.name) == 0) return OCRC_OK;
    present.separate(", ");
    present.append("%s", set.name);
  }
  return fail(OCRC_INVALID_ARGUMENT,
              "OCRC_CPU_ISA is \"%.40s\". Unset it, or give one that this CPU has: %s.", named,
              present.text());
}

const InstructionSet& instruction_set_named(const char* name) {
  const InstructionSet* set = kSets;
  while (std::strcmp(name, set->name) != 0) ++set;
  return *set;
}

void name_cpu(char (&name)[256]) {
  unsigned brand[13] = {};
#if OCRC_X86_SETS
  for (size_t i = 0; i < 12; i += 4) {
    __get_cpuid(0x80000002 + i / 4, brand + i, brand + i + 1, brand + i + 2, brand + i + 3);
  }
#endif
  const char* first = reinterpret_cast<const char*>(brand);
  first += std::strspn(first, " ");
  int size = static_cast<int>(std::strlen(first));
  while (size > 0 && first[size - 1] == ' ') --size;
  std::snprintf(name, sizeof(name), size == 0 ? "CPU" : "CPU (%.*s)", size, first);
}

FloatMode::FloatMode() : saved_(exchange_mode(nullptr)) {}
FloatMode::~FloatMode() { exchange_mode(&saved_); }

}  // namespace ocrc::runtime::cpu
