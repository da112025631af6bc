// exchange COMMAND... sends each line of the file "turns" to a bot, and waits for its line in reply.
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words) {
  int there[2], back[2];
  FILE *turns = fopen("turns", "r");
  if (count < 2 || !turns || pipe(there) || pipe(back)) return 1;
  if (fork() == 0) {
    dup2(there[0], 0);
    dup2(back[1], 1);
    close(there[1]);
    execv(words[1], words + 1);
    return 1;
  }
  close(back[1]);
  char line[4096];
  while (fgets(line, sizeof line, turns)) {
    if (write(there[1], line, strlen(line)) < 0) return 1;
    for (ssize_t size = 0; size == 0 || line[size - 1] != '\n';)
      if ((size = read(back[0], line, sizeof line)) <= 0) return 1;
  }
  close(there[1]);
  return wait(NULL) < 0;
}
