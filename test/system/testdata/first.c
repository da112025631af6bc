// A CodinGame bot that plays the first move that it is offered.
#include <stdio.h>

int main(void) {
  char word[16], first[16];
  int count;
  if (scanf("%*d %*d") == EOF) return 1;
  while (scanf("%*s %*s %*s %*s %*s %*s %*s %*s %d %15s", &count, first) == 2) {
    while (--count > 0 && scanf("%15s", word) == 1) continue;
    puts(first);
    fflush(stdout);
  }
  return 0;
}
