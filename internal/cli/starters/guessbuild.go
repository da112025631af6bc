package starters

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

// defaultProgram stands in for a program whose name was not found.
const defaultProgram = "engine"

// buildSystem is a way to build, which is known by a file.
type buildSystem struct {
	// patterns match that file, from the engine's folder.
	patterns []string
	// entry returns the engine's keys, given the file's path and its text. It returns none if the file says nothing.
	entry func(file, text string) sourceEntry
}

// buildSystems is in order of preference. CMake comes before make, since it may have written the Makefile.
var buildSystems = []buildSystem{
	{[]string{"CMakeLists.txt"}, cmakeEntry},
	{[]string{"Cargo.toml"}, func(_, text string) sourceEntry {
		return built("cargo build --release", "./target/release/"+nameIn(text, `\[\[bin\]\][^\[]*?name\s*=\s*"([\w.-]+)"`, `(?m)^name\s*=\s*"([\w.-]+)"`))
	}},
	{[]string{"GNUmakefile", "[Mm]akefile"}, makeEntry},
	{[]string{"src/CMakeLists.txt"}, cmakeEntry},
	{[]string{"src/[Mm]akefile"}, makeEntry},
	{[]string{"main.go", "cmd/*/main.go", "go.mod"}, func(file, _ string) sourceEntry {
		// The program gets a folder of its own, as a package may have its name.
		return built("go build -o bin/engine "+strings.TrimSuffix("./"+path.Dir(file), "/."), "./bin/engine")
	}},
	{[]string{"meson.build"}, func(_, text string) sourceEntry {
		return built("meson setup build --buildtype=release && meson compile -C build", "./build/"+nameIn(text, `executable\s*\(\s*'([\w.-]+)'`))
	}},
	{[]string{"build.zig"}, func(_, text string) sourceEntry {
		return built("zig build -Doptimize=ReleaseFast", "./zig-out/bin/"+nameIn(text, `\.name\s*=\s*"([\w.-]+)"`))
	}},
	{[]string{"pom.xml"}, func(_, _ string) sourceEntry {
		return built("mvn -q -DskipTests package && cp target/*.jar engine.jar", "java -jar engine.jar")
	}},
	{[]string{"build.sh"}, func(_, text string) sourceEntry { return built("sh build.sh", "./"+nameIn(text, outputFlag)) }},
	{[]string{"*.cpp"}, func(_, _ string) sourceEntry { return built("c++ -O2 -o engine *.cpp", "./engine") }},
	{[]string{"*.c"}, func(_, _ string) sourceEntry { return built("cc -O2 -o engine *.c -lm", "./engine") }},
	{[]string{"*.java"}, func(file, text string) sourceEntry {
		if !javaMain.MatchString(text) {
			return sourceEntry{}
		}
		return built("javac *.java", "java "+strings.TrimSuffix(file, ".java"))
	}},
	{[]string{"bot.py", "agent.py", "engine.py", "player.py", "main.py"}, func(file, _ string) sourceEntry { return sourceEntry{Python: file} }},
}

func built(build, command string) sourceEntry { return sourceEntry{Build: build, Command: command} }

var javaMain = regexp.MustCompile(`\bvoid\s+main\s*\(`)

func cmakeEntry(file, text string) sourceEntry {
	configure := "cmake"
	if dir := path.Dir(file); dir != "." {
		configure += " -S " + dir
	}
	name := nameIn(text, `(?i)add_executable\s*\(\s*([\w.-]+)`, `(?i)project\s*\(\s*([\w.-]+)`)
	return built(configure+" -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build", "./build/"+name)
}

func makeEntry(file, text string) sourceEntry {
	build, dir := "make", path.Dir(file)
	if dir != "." {
		build += " -C " + dir
	}
	text = expandMakeVariables(text)
	// Plain make would print the help and succeed, having built nothing.
	if first := makeRule.FindStringSubmatch(text); first != nil && first[1] == "help" {
		if goal := makeBuildGoal.FindStringSubmatch(text); goal != nil {
			build += " " + goal[1]
		}
	}
	program := path.Join(dir, makeProgram(text))
	// Git keeps no empty folder, so a fresh copy lacks the one that the program goes into.
	if folder := path.Dir(program); folder != "." && folder != dir && plainPath.MatchString(folder) {
		build = "mkdir -p " + folder + " && " + build
	}
	return built(build, "./"+program)
}

// plainPath matches a path that a shell takes as it is.
var plainPath = regexp.MustCompile(`^\w[\w./-]*$`)

// guessEntry guesses how the engine in a folder is built and run. If it finds no sign of that, it guesses make.
func guessEntry(dir string) (_ sourceEntry, found bool) {
	for _, system := range buildSystems {
		for _, pattern := range system.patterns {
			files, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are well formed
			for _, file := range files {
				if !plainPath.MatchString(file) {
					continue
				}
				text, _ := textfile.Open(filepath.Join(dir, file), 1) // without its text the names are defaults
				if entry := system.entry(file, text.Content); entry != (sourceEntry{}) {
					return entry, true
				}
			}
		}
	}
	return built("make", "./"+defaultProgram), false
}

// nameIn returns the group of the first of the regular expressions that matches.
func nameIn(text string, expressions ...string) string {
	for _, expression := range expressions {
		if m := regexp.MustCompile(expression).FindStringSubmatch(text); m != nil {
			return path.Clean(m[1])
		}
	}
	return defaultProgram
}

// outputFlag matches a compiler's -o with a name that has no extension, as an object file would.
const outputFlag = `(?m)\s-o\s*((?:[\w.-]+/)*[\w-]+)(?:\s|$)`

var (
	makeVariable   = regexp.MustCompile(`(?m)^[ \t]*(\w+)[ \t]*[:?]?=[ \t]*([^\s#]*)`)
	makeReference  = regexp.MustCompile(`\$[({](\w+)[)}]`)
	makeRule       = regexp.MustCompile(`(?m)^(\w[\w./-]*)[ \t]*:(?:[ \t]+([\w./-]+)|[^=]|$)`)
	makeBuildGoal  = regexp.MustCompile(`(?m)^(all|build|release)[ \t]*:(?:[^=]|$)`)
	makeOtherGoals = []string{"all", "default", "build", "release", "debug", "help", "clean", "test", "install"}
)

// expandMakeVariables gives each variable the first word of its first value, whatever condition that stands under.
func expandMakeVariables(text string) string {
	variables := map[string]string{}
	for _, m := range makeVariable.FindAllStringSubmatch(text, -1) {
		variables[m[1]] = cmp.Or(variables[m[1]], m[2])
	}
	for range 2 { // a variable may name another
		text = makeReference.ReplaceAllStringFunc(text, func(reference string) string {
			if value := variables[reference[2:len(reference)-1]]; len(value) < 100 {
				return value
			}
			return reference
		})
	}
	return text
}

// makeProgram finds the program that a Makefile makes: its first goal, or what that depends on, or a compiler's output.
func makeProgram(text string) string {
	if rule := makeRule.FindStringSubmatch(text); rule != nil {
		for _, goal := range rule[1:] {
			if goal != "" && path.Ext(goal) == "" && !slices.Contains(makeOtherGoals, goal) {
				return goal
			}
		}
	}
	return nameIn(text, outputFlag)
}
