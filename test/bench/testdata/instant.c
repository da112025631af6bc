// A GTP engine that plays its first legal move, with one write for each read.
#include <stdint.h>
#include <string.h>
#include <unistd.h>

static uint64_t discs[2];

static uint64_t step(uint64_t x, int direction) {
  static const int by[] = {1, 7, 8, 9};
  return direction < 4 ? x << by[direction] : x >> by[direction - 4];
}

// The opponent's discs in an unbroken line from any of the squares in from.
static uint64_t line(uint64_t from, int colour, int direction) {
  uint64_t other = discs[!colour] & (direction % 4 == 2 ? ~0ull : 0x7e7e7e7e7e7e7e7eull), run = 0;
#pragma GCC unroll 6
  for (int i = 0; i < 6; i++) run |= step(run | from, direction) & other;
  return run;
}

static int first(int colour) {
  uint64_t moves = 0;
#pragma GCC unroll 8
  for (int d = 0; d < 8; d++) moves |= step(line(discs[colour], colour, d), d);
  return __builtin_ctzll(moves & ~(discs[0] | discs[1]));
}

static void play(int colour, int square) {
  uint64_t flips = 0;
#pragma GCC unroll 8
  for (int d = 0; d < 8; d++) {
    uint64_t run = line(1ull << square, colour, d);
    if (step(run, d) & discs[colour]) flips |= run;
  }
  discs[colour] |= flips | 1ull << square;
  discs[!colour] ^= flips;
}

int main(void) {
  static char in[4096], out[4096];
  for (ssize_t size; (size = read(0, in, sizeof in)) > 0;) {
    char *reply = out;
    for (char *at = in, *end; (end = memchr(at, '\n', in + size - at)); at = end + 1) {
      *reply++ = '=';
      if (*at == 'c') {
        discs[0] = 0x0000000810000000, discs[1] = 0x0000001008000000;
      } else if (*at == 'p') {
        play(at[5] == 'w', end[-2] - 'a' + 8 * (end[-1] - '1'));
      } else if (*at == 'g') {
        int square = first(at[8] == 'w');
        play(at[8] == 'w', square);
        *reply++ = ' ', *reply++ = 'a' + square % 8, *reply++ = '1' + square / 8;
      }
      *reply++ = '\n', *reply++ = '\n';
    }
    if (write(1, out, reply - out) < 0) return 1;
  }
  return 0;
}
