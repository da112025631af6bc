package build

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// logOf writes in pieces that split lines, as a pipe does.
func logOf(output string) *Log {
	log := &Log{Clean: strings.NewReplacer("hunter2", "[hidden]").Replace}
	_, _ = io.CopyBuffer(struct{ io.Writer }{log}, struct{ io.Reader }{strings.NewReader(output)}, make([]byte, 7))
	return log
}

func TestTheHeadlineIsTheFirstError(t *testing.T) {
	for _, first := range []string{
		"search.c:3:1: error: expected ';'",
		"eval.c:1:10: fatal error: net.h: No such file or directory",
		"main.c:(.text+0x5): undefined reference to `think'",
		"/usr/bin/ld: cannot find -lz",
		"error[E0425]: cannot find value `x` in this scope",
		"./main.go:7:2: undefined: x",
		"SyntaxError: invalid syntax",
		"CMake Error at CMakeLists.txt:3 (project):",
		"a.cpp(4): error C2065: 'x': undeclared identifier",
		"make: *** No rule to make target 'all'.  Stop.",
		"sh: 1: cargo: not found",
	} {
		output := "cc -Werror -c error.c\nerror.c:2:1: warning: unused\n    2 | puts(\" error: no\");\n\x1b[1m" + first + "\x1b[0m\r\nb.c:1:1: error: later\nmake: *** [all] Error 1"
		check.Equal(t, "headline", logOf(output).Headline(), first)
	}
	check.Equal(t, "without an error", logOf("one\n10%\r100% hunter2\n\n").Headline(), "100% [hidden]")
	check.Equal(t, "without output", logOf("").Headline()+logOf("").Excerpt(), "")
}

func TestAnExcerptHasTheFirstErrorsAndTheEnd(t *testing.T) {
	var output strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&output, "cc -c %d.c\n", i)
	}
	for i := range 1000 {
		fmt.Fprintf(&output, "a.c:%d: error: hunter2 %s\n", i, strings.Repeat("é", i))
	}
	excerpt := logOf(output.String() + "make: *** Error 1\n").Excerpt()
	check.Contains(t, excerpt, "\n[998 more]\ncc -c 998.c\ncc -c 999.c\na.c:0: error: [hidden]\n", "a.c:11: ", "\n[984 more]\n", "...\nmake: *** Error 1")
	if len(excerpt) > 2000 || strings.Contains(excerpt, "hunter2") {
		t.Error(excerpt)
	}
	check.Equal(t, "a short one", logOf("a\nb: error: c\nd\n").Excerpt(), "\na\nb: error: c\nd")
}

func TestAShortageIsToldFromAnErrorInTheSource(t *testing.T) {
	for line, short := range map[string]bool{
		"a.c:9:1: fatal error: error writing to /tmp/cc.s: No space left on device": true,
		"gcc: fatal error: Killed signal terminated program cc1plus":                true,
		"make: fork: Resource temporarily unavailable":                              true,
		"error: could not write output: No space left on device (os error 28)":      true,
		"sh: 1: Cannot fork":                      true,
		"    4 | oops // No space left on device": false,
		`a.c:4:1: error: expected ';' before "No space left on device" in this place`: false,
	} {
		check.Equal(t, line, logOf(line).Shortage() != "", short)
	}
}

func benchOf(output string) *BenchOutput {
	o := new(BenchOutput)
	_, _ = io.Copy(o, struct{ io.Reader }{strings.NewReader(output)})
	return o
}

func TestABenchMustPrintWholeWords(t *testing.T) {
	output := benchOf("time: 0.25 s\r\nNodes  searched:\t\x1b[1m123456\x1b[0m.\nscore=-12, best=d3\nrange 7-9\n")
	for expected, has := range map[string]bool{
		"123456": true, "Nodes searched: 123456": true, "123456.\nscore": true, "-12": true, "d3": true, "9": true, "0.25": true, "time:": true,
		"12345": false, "23456": false, "25": false, "0": false, "12": false, "d": false, "nodes": false, "range 7-9 more": false,
	} {
		check.Equal(t, expected, output.Has(expected), has)
	}
	check.Equal(t, "like a label", output.Closest("Nodes searched: 99"), "Nodes searched: 123456.")
	check.Equal(t, "like nothing", output.Closest("99"), "range 7-9")
	long := benchOf("first\n" + strings.Repeat("info\n", benchKept) + "last\n")
	check.Equal(t, "both ends of a flood", []bool{long.Has("first"), long.Has("last"), len(long.end) <= 2*benchKept}, []bool{true, true, true})
}

func FuzzOutput(f *testing.F) {
	f.Add("a.c:1: error: x\n1.5 nodes\xff", "5 nodes")
	f.Fuzz(func(t *testing.T, output, expected string) {
		if log := logOf(output); strings.Contains(log.Headline(), "\n") || len(log.Excerpt()) > 6000 {
			t.Errorf("%q, %q", log.Headline(), log.Excerpt())
		}
		benchOf(output).Has(expected)
		if !strings.Contains(output+expected, "\x1b") && !benchOf(output+" "+expected+" ").Has(expected) {
			t.Error("the expected text was not found")
		}
	})
}
