/* The return type of a kernel's hot loop. On x86-64 the loop is compiled twice, and the loader
   picks the AVX2 copy where the processor has it. On aarch64 NEON is always there. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define vectorised __attribute__((target_clones("avx2", "default"))) void
#else
#define vectorised void
#endif
