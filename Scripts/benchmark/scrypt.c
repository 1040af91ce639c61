// The signer's baseline: one bare scrypt at geth's standard cost.
#include <sodium.h>

int main(void) {
  unsigned char key[32], salt[32] = {0};
  if (sodium_init() < 0) return 1;
  return crypto_pwhash_scryptsalsa208sha256_ll(salt, 8, salt, sizeof salt, 262144, 8, 1, key, sizeof key);
}
