// Prints the billions of int8 multiply-adds that one core does in a second, with no memory to wait for.
#include <immintrin.h>
#include <stdio.h>
#include <time.h>

enum { SUMS = 16, ROUNDS = 400000000, PRODUCTS_PER_INSTRUCTION = 64 };

int main(void) {
  __m512i sums[SUMS] = {0}, ones = _mm512_set1_epi8(1);
  clock_t started = clock();
  for (int round = 0; round < ROUNDS; round++) {
#pragma GCC unroll 16
    for (int i = 0; i < SUMS; i++) __asm__ volatile("vpdpbusd %1, %1, %0" : "+v"(sums[i]) : "v"(ones));
  }
  double seconds = (double)(clock() - started) / CLOCKS_PER_SEC;
  printf("%f\n", (double)ROUNDS * SUMS * PRODUCTS_PER_INSTRUCTION / seconds / 1e9);
}
