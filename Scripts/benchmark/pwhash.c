// The baseline: COUNT bare calls of crypto_pwhash. Usage: pwhash MEBIBYTES PASSES COUNT
#include <sodium.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  unsigned char key[32], salt[crypto_pwhash_SALTBYTES] = {0};
  if (argc != 4 || sodium_init() < 0) return 1;
  for (int count = atoi(argv[3]); count > 0; count--) {
    size_t memory = (size_t)atoi(argv[1]) << 20;
    if (crypto_pwhash(key, sizeof key, "482915", 6, salt, atoi(argv[2]), memory, crypto_pwhash_ALG_ARGON2ID13)) return 1;
  }
  return 0;
}
