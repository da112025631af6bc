// Prints the round trips a second that two processes make over bare pipes.
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + t.tv_nsec / 1e9;
}

int main(void) {
  const int trips = 500000;
  int there[2], back[2];
  char line[32] = "play black f5\ngenmove white\n";
  if (pipe(there) || pipe(back)) return 1;
  if (fork() == 0) {
    close(there[1]);
    while (read(there[0], line, sizeof line) > 0 && write(back[1], line, 9) > 0) continue;
    return 0;
  }
  double began = now();
  for (int i = 0; i < trips; i++)
    if (write(there[1], line, 28) < 0 || read(back[0], line, sizeof line) <= 0) return 1;
  printf("%f\n", trips / (now() - began));
  return 0;
}
