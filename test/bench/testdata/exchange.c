// exchange COMMAND... starts two of a bot. Each line of the file "turns" starts with the letter a
// or b. It sends the rest of the line to that bot, and waits for a line in reply.
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words) {
  int there[2][2], back[2][2];
  FILE *turns = fopen("turns", "r");
  if (count < 2 || !turns) return 1;
  for (int bot = 0; bot < 2; bot++) {
    if (pipe(there[bot]) || pipe(back[bot]) || fcntl(there[bot][1], F_SETFD, FD_CLOEXEC)) return 1;
    if (fork() == 0) {
      dup2(there[bot][0], 0);
      dup2(back[bot][1], 1);
      execv(words[1], words + 1);
      return 1;
    }
    close(back[bot][1]);
  }
  char line[4096];
  while (fgets(line, sizeof line, turns)) {
    int bot = line[0] == 'b';
    if (write(there[bot][1], line + 1, strlen(line + 1)) < 0) return 1;
    for (ssize_t size = 0; size == 0 || line[size - 1] != '\n';)
      if ((size = read(back[bot][0], line, sizeof line)) <= 0) return 1;
  }
  close(there[0][1]);
  close(there[1][1]);
  return wait(NULL) < 0 || wait(NULL) < 0;
}
