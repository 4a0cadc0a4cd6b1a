// Prints the billions of int8 multiply-adds that one core does in a second, with no memory to wait for.
#include <immintrin.h>
#include <stdio.h>
#include <time.h>

#if defined(__AVX512VNNI__)
typedef __m512i Vector;
#else
typedef __m256i Vector;
#endif

// AVX2 alone takes three instructions for what VNNI does in one.
#if defined(__AVX512VNNI__)
#define MULTIPLY_ADD "vpdpbusd %2, %2, %0"
#elif defined(__AVXVNNI__)
#define MULTIPLY_ADD "%{vex%} vpdpbusd %2, %2, %0"
#else
#define MULTIPLY_ADD "vpmaddubsw %2, %2, %1; vpmaddwd %2, %1, %1; vpaddd %1, %0, %0"
#endif

enum { SUMS = 12, ROUNDS = 200000000 };

int main(void) {
  Vector sums[SUMS] = {0}, bytes = {1}, pairs;
  clock_t started = clock();
  for (int round = 0; round < ROUNDS; round++) {
#pragma GCC unroll 12
    for (int i = 0; i < SUMS; i++) __asm__ volatile(MULTIPLY_ADD : "+v"(sums[i]), "=&v"(pairs) : "v"(bytes));
  }
  double seconds = (double)(clock() - started) / CLOCKS_PER_SEC;
  printf("%f\n", (double)ROUNDS * SUMS * sizeof(Vector) / seconds / 1e9);
}
