package starters

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/internal/testenv/testrepo"
)

func TestGuessEntry(t *testing.T) {
	const cmake = "cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build"
	for _, c := range []struct {
		files []string
		want  sourceEntry
	}{
		{[]string{"Makefile", "CFLAGS := -O2\n.PHONY: all\nall: bot\nbot: bot.c\n", "bot.c", ""}, built("make", "./bot")},
		{[]string{"Makefile", "NAME = zed\nEXE ?= bin/$(NAME)\n$(EXE): a.o\n\tcc -o $@ $^\n"}, built("mkdir -p bin && make", "./bin/zed")},
		{[]string{"src/Makefile", "all:\n\tcc -c -o a.o a.c\n\tcc a.o -o ../bin/zed\n"}, built("mkdir -p bin && make -C src", "./bin/zed")},
		{[]string{"src/Makefile", "ifeq ($(OS),linux)\n\tEXE = zed\nendif\nhelp:\n\t@echo\nbuild:\n\tcc a.c -o $(EXE)\n"}, built("make -C src build", "./src/zed")},
		{[]string{"src/CMakeLists.txt", "add_executable(zed a.c)", "build.sh", ""}, built(strings.Replace(cmake, "-B", "-S src -B", 1), "./build/zed")},
		{[]string{"Board.java", "class Board {}", "Zed.java", "public static void main(String[] args) {}"}, built("javac *.java", "java Zed")},
		{[]string{"CMakeLists.txt", "project(p)\nadd_executable(zed a.c)", "Makefile", ""}, built(cmake, "./build/zed")},
		{[]string{"CMakeLists.txt", "project(zed)\nadd_executable(${PROJECT_NAME} a.c)"}, built(cmake, "./build/zed")},
		{[]string{"Cargo.toml", "[package]\nname = \"p\"\n[[bin]]\nname = \"zed\"\n"}, built("cargo build --release", "./target/release/zed")},
		{[]string{"go.mod", "module zed"}, built("go build -o bin/engine .", "./bin/engine")},
		{[]string{"go.mod", "", "cmd/a;b/main.go", "", "cmd/zed/main.go", ""}, built("go build -o bin/engine ./cmd/zed", "./bin/engine")},
		{[]string{"bot.py", ""}, sourceEntry{Python: "bot.py"}},
		{[]string{"README", ""}, built("make", "./engine")},
	} {
		folder := testrepo.Repo{TB: t, Dir: t.TempDir()}
		folder.Write(c.files...)
		got, _ := guessEntry(folder.Dir)
		check.Equal(t, c.files[0], got, c.want)
	}
}

func TestInitSaysWhatItCouldNotGuess(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"README", "", "No build was recognised"},
		{"build.sh", "ninja", `If "sh build.sh" does not make ./engine`},
		{"build.sh", "cc -o zed a.c", ""},
		{"a.c", "", ""},
		{"bot.py", "", ""},
	} {
		folder := testrepo.Repo{TB: t, Dir: t.TempDir()}
		folder.Write(c.file, c.text)
		if got := adviceOn(guessEntry(folder.Dir)); !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s with %q: the advice is %q, want %q", c.file, c.text, got, c.want)
		}
	}
}
