package handin

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestABuildThatIsTextRequiresTheFilesOfItsFirstCommand(t *testing.T) {
	for build, want := range map[string]string{
		"g++ -O2 -std=c++17 -o bot bot.cpp": "bot.cpp",
		"./gen.sh a.c > b.c && cc b.c":      "a.c gen.sh",
		"cc a.c; cc b.c":                    "a.c",
		"cd src && cc a.c":                  "",
		"CC=tools/cc make":                  "",
		"cc *.c a.c$X":                      "",
	} {
		c, err := config.Load("-", strings.NewReader("name: c\nengines: [{builtin: greedy}]\ncontest: {entry: {command: ./bot, build: '"+build+"'}}"), nil)
		check.NoError(t, err)
		check.Equal(t, build, strings.Join(Required(&c.Spec.Contest.Entry), " "), want)
	}
}
