// Adds COUNT invites to a server's database in one commit and prints them, since running
// `pinctl-server invite` 100,000 times would take minutes. Usage: invites DATABASE COUNT
#include <sodium.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  sqlite3 *database;
  sqlite3_stmt *insert;
  if (argc != 3 || sodium_init() < 0 || sqlite3_open(argv[1], &database)) return 1;
  sqlite3_exec(database, "BEGIN", NULL, NULL, NULL);
  sqlite3_prepare_v2(database, "INSERT INTO invites VALUES (?, 'load', 1 << 40)", -1, &insert, NULL);
  for (int count = atoi(argv[2]); count > 0; count--) {
    unsigned char invite[32], digest[32];
    char text[65];
    randombytes_buf(invite, sizeof invite);
    crypto_generichash(digest, sizeof digest, invite, sizeof invite, NULL, 0);
    sqlite3_bind_blob(insert, 1, digest, sizeof digest, SQLITE_STATIC);
    if (sqlite3_step(insert) != SQLITE_DONE) return 1;
    sqlite3_reset(insert);
    puts(sodium_bin2hex(text, sizeof text, invite, sizeof invite));
  }
  return sqlite3_exec(database, "COMMIT", NULL, NULL, NULL);
}
