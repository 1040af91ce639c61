// Prints how many operations a second went through, from sixteen clients or one bare SQLite writer.
//   load commits DATABASE             commits of one changed row, with the server's settings
//   load enrol SOCKET FIRST COUNT     enrols tokens FIRST.., with invites read from standard input
//   load wrong|right SOCKET COUNT     attempts, spread over tokens 0..COUNT-1
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

enum { clients = 16, rounds = 6000 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static void require(int condition, const char *what) {
  if (condition) return;
  fprintf(stderr, "load: %s\n", what);
  exit(1);
}

static double commits(const char *path) {
  sqlite3 *database;
  sqlite3_stmt *update;
  sqlite3_open(path, &database);
  sqlite3_exec(database,
               "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE IF NOT EXISTS t (n);"
               "INSERT INTO t SELECT 0 FROM (SELECT count(*) AS rows FROM t) WHERE rows = 0",
               NULL, NULL, NULL);
  sqlite3_prepare_v2(database, "UPDATE t SET n = n + 1", -1, &update, NULL);
  const double start = now();
  for (int i = 0; i < rounds; i++) {
    require(sqlite3_step(update) == SQLITE_DONE && sqlite3_changes(database) == 1, "a commit failed");
    sqlite3_reset(update);
  }
  return rounds / (now() - start);
}

int main(int argc, char **argv) {
  require(argc >= 3, "see the usage in load.c");
  if (strcmp(argv[1], "commits") == 0) return printf("%.0f\n", commits(argv[2])) < 0;

  int sockets[clients];
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  strncpy(address.sun_path, argv[2], sizeof address.sun_path - 1);
  for (int i = 0; i < clients; i++) {
    sockets[i] = socket(AF_UNIX, SOCK_STREAM, 0);
    require(connect(sockets[i], (struct sockaddr *)&address, sizeof address) == 0, "no server");
  }

  const int enrols = strcmp(argv[1], "enrol") == 0, total = enrols ? atoi(argv[4]) : rounds;
  char bearer[80], body[400], expected[32], reply[1024];
  snprintf(expected, sizeof expected, "\"%s\"", enrols ? "ok" : argv[1]);
  srand(getpid());
  const double start = now();
  for (int i = 0; i < total + clients; i++) {
    const int client = sockets[i % clients];
    if (i >= clients) {
      size_t size = 0;
      do {
        const ssize_t added = read(client, reply + size, sizeof reply - 1 - size);
        require(added > 0, "no reply");
        reply[size += added] = 0;
      } while (!strchr(reply, '}'));
      require(strstr(reply, expected) != NULL, reply);
    }
    if (i >= total) continue;
    if (enrols) {
      require(scanf("%64s", bearer) == 1, "no invite");
      snprintf(body, sizeof body,
               "{\"token\":\"%064x\",\"proof\":\"%064x\",\"delay_after\":1,\"delay\":0,\"max_delay\":0,\"limit\":100}",
               atoi(argv[3]) + i, 1);
    } else {
      snprintf(bearer, sizeof bearer, "%064x", rand() % atoi(argv[3]));
      snprintf(body, sizeof body, "{\"proof\":\"%064x\"}", strcmp(argv[1], "right") == 0);
    }
    dprintf(client, "POST /v1/%s HTTP/1.1\r\nHost: s\r\nAuthorization: Bearer %s\r\nContent-Length: %zu\r\n\r\n%s",
            enrols ? "enrol" : "attempt", bearer, strlen(body), body);
  }
  return printf("%.0f\n", total / (now() - start)) < 0;
}
