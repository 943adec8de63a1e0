// Makes keys, agrees on a secret, signs and verifies, on each curve.
#include "uECC.h"
#include <stdio.h>

static int fill(uint8_t *bytes, unsigned count) {
  static uint32_t state = 1;
  while (count--) *bytes++ = (state = state * 1664525 + 1013904223) >> 24;
  return 1;
}

int main(void) {
  uECC_Curve curves[] = {uECC_secp160r1(), uECC_secp192r1(), uECC_secp224r1(), uECC_secp256r1(), uECC_secp256k1()};
  uECC_set_rng(fill);
  for (int n = 0; n < 5; n++) {
    uint8_t private[2][32], public[2][64], secret[32], signature[64], compressed[33];
    if (!uECC_make_key(public[0], private[0], curves[n]) || !uECC_make_key(public[1], private[1], curves[n])) return 1;
    uECC_compress(public[1], compressed, curves[n]);
    uECC_decompress(compressed, public[1], curves[n]);
    if (!uECC_shared_secret(public[1], private[0], secret, curves[n])) return 2;
    if (!uECC_sign(private[0], secret, 20, signature, curves[n])) return 3;
    printf("%d %d %d\n", secret[0], signature[0], uECC_verify(public[0], secret, 20, signature, curves[n]));
  }
}
