package system

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/internal/testenv/testrepo"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// standIns makes the files that an example of the manual names, where its reader would have them. Its folder is a
// git repository with the branch main, and a Makefile that makes ./engine and any other program with a build.
type standIns struct {
	*harness.Dir
	// tools is the processes' home directory, and the first in their PATH.
	tools *harness.Dir
	// roster has an entry of a worker's --engines file for each engine with the key use.
	roster []mapping
	// built has the programs that a build makes, and refs the values of git, by the folder of their repository.
	built, refs map[string][]string
	// benches has a line of shell for each bench, which prints its output.
	benches string
}

func newStandIns(d *harness.Dir) *standIns {
	s := &standIns{Dir: d, tools: harness.NewDir(d), built: map[string][]string{}, refs: map[string][]string{}}
	d.Env = append(d.Env, "HOME="+s.tools.Root, "PATH="+s.tools.Root+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, tool := range []string{"cmake", "cargo", "go", "cc", "gcc", "g++", "clang"} {
		s.tools.Write(tool, "#!/bin/sh\nexec make\n")
	}
	s.tools.Write("strip", "#!/bin/sh\n")
	return s
}

func (s *standIns) addForConfig(config mapping) {
	for _, entry := range enginesOf(config) {
		if bench, ok := entry["bench"].(mapping); ok {
			s.benches += fmt.Sprintf("case $* in *bench*) echo '%v'; benched=1; esac\n", bench["output"])
		}
	}
	for _, entry := range enginesOf(config) {
		s.addForEngine(entry)
	}
	if openings, ok := config["openings"].(mapping); ok && openings["file"] != nil {
		s.Write(textOf(openings["file"]), "f5d6c3\nf5f6e6\n")
	}
	if contest, ok := config["contest"].(mapping); ok {
		s.addForContest(contest)
	}
	switch next := config["then"].(type) {
	case string:
		s.Write(next, "games: 2\n")
	case mapping:
		s.addForConfig(next)
	}
}

// addForContest writes the host's files. An entry's own do not exist until it is handed in.
func (s *standIns) addForContest(contest mapping) {
	entry, _ := contest["entry"].(mapping)
	for _, name := range wordsOf(entry["files"]) {
		if name == "." {
			name = "Makefile"
		}
		s.Write(filepath.Join(textOf(entry["dir"]), strings.ReplaceAll(name, "*", "any")), "a stand-in\n")
	}
	if starter := textOf(contest["starter"]); starter != "" {
		s.Write(starter, "a stand-in\n")
	}
}

func textOf(value any) string { return strings.Join(wordsOf(value), " ") }

func wordsOf(value any) (words []string) {
	if list, ok := value.([]any); ok {
		for _, word := range list {
			words = append(words, fmt.Sprint(word))
		}
	} else if value != nil {
		words = strings.Fields(fmt.Sprint(value))
	}
	return words
}

// fileName matches a word that looks like a file's name, as opposed to a flag or a number.
var fileName = regexp.MustCompile(`^[\w./]*[a-z][\w./-]*\.[a-z]+$`)

func (s *standIns) addForEngine(e mapping) {
	dir := cmp.Or(textOf(e["dir"]), ".")
	check.NoError(s, os.MkdirAll(s.Path(dir), 0o755))
	if pattern := textOf(e["glob"]); pattern != "" {
		for _, number := range []string{"100", "200"} {
			s.addFile(strings.ReplaceAll(pattern, "*", number), e)
		}
	}
	command := wordsOf(e["command"])
	for _, word := range slices.Concat(command[min(1, len(command)):], wordsOf(e["python"]), wordsOf(e["wasm"])) {
		if word, _, _ = strings.Cut(word, ":"); fileName.MatchString(word) {
			s.addFile(filepath.Join(dir, word), e)
		}
	}
	if len(command) > 0 {
		s.addProgram(dir, command[0], e)
	}
	for _, name := range wordsOf(e["files"]) {
		if name = filepath.Join(dir, strings.ReplaceAll(name, "*", "any")); !s.Exists(name) && name != filepath.Join(dir, "Makefile") && !strings.Contains(name, "{") {
			s.addFile(name, e)
		}
	}
	if e["git"] != nil || e["build"] != nil {
		s.refs[dir] = append(s.refs[dir], cmp.Or(textOf(e["git"]), "main"))
	}
	if environment, ok := strings.CutPrefix(textOf(e["interpreter"]), "~/"); ok {
		s.tools.Write(environment+"/bin/python", "#!/bin/sh\nexec '"+testenv.Python(s)+"' \"$@\"\n")
	}
	if name := textOf(e["key_env"]); name != "" {
		s.Env = append(s.Env, name+"="+harness.ModelKey)
	}
	if e["use"] != nil {
		s.addRosterEngine(e)
	}
}

func (s *standIns) addRosterEngine(e mapping) {
	s.tools.Write("own-engine", s.script(e))
	command := "own-engine"
	params, _ := e["params"].(mapping)
	for name := range params {
		command += " {" + name + "}"
	}
	s.roster = append(s.roster, mapping{"name": e["use"], "command": command, "protocol": "uci", "params": params})
}

// addFile writes a bot, a module or plain data, as the name and the engine suggest.
func (s *standIns) addFile(name string, e mapping) {
	switch extension := filepath.Ext(name); {
	case extension == ".wasm":
		s.Write(name, "")
		compileModule(s.Dir, name)
	case extension == ".py" && e["python"] != nil:
		testenv.Python(s)
		s.Write(name, "def move(turn):\n    return turn['legal'][0]\n")
	case extension == ".py":
		testenv.Python(s)
		s.Write(name, fmt.Sprintf("import os, sys\nos.execvp('sh', ['sh', '-c', %q, 'sh', *sys.argv[1:]])\n", s.script(e)))
	default:
		s.Write(name, name)
	}
}

func (s *standIns) addProgram(dir, name string, e mapping) {
	switch {
	case name == "python3" || strings.Contains(name, "{"):
	case filepath.IsAbs(name):
		s.Write(strings.TrimPrefix(name, s.Root), s.script(e))
	case !strings.Contains(name, "/"):
		s.tools.Write(name, s.script(e))
	case e["build"] != nil:
		s.Write(filepath.Join(dir, "src", "engine.sh"), s.script(e))
		s.built[dir] = append(s.built[dir], name)
	default:
		s.Write(filepath.Join(dir, name), s.script(e))
	}
}

// script returns a program that speaks the engine's protocol. It fails if an argument names a file that it cannot find.
func (s *standIns) script(e mapping) string {
	text := "#!/bin/sh\n" + s.benches + `[ -z "$benched" ] || exit 0
for word; do case $word in *.bin|*.pt|*.dat) [ -f "$word" ] || { echo "no $word" >&2; exit 1; }; esac; done
`
	switch protocol := e["protocol"].(type) {
	case mapping:
		answer, _, _ := strings.Cut(textOf(protocol["answer"]), "{square}")
		return text + fmt.Sprintf("exec '%s' '%s' '%s'\n", testenv.Python(s), filepath.Join(testenv.Root(s), "test/system/testdata/board_and_side.py"), answer)
	case string:
		if !slices.Contains([]string{"gtp", "nboard", "codingame", "uci", "ugi", "jsonl"}, protocol) {
			return text + fmt.Sprintf("exec '%s' %s \"$@\"\n", programs.FamilyBot(s), protocol)
		}
	}
	var options []string
	named, _ := e["options"].(mapping)
	for name := range named {
		options = append(options, name)
	}
	return text + fmt.Sprintf("BOT_OPTIONS='%s' exec '%s'\n", strings.Join(options, ","), programs.Bot(s))
}

var branchName = regexp.MustCompile(`^[\w./-]+`)

// finish makes the repositories, in which each ref has a source of its own and the working tree has another.
func (s *standIns) finish() {
	for dir, refs := range s.refs {
		testenv.Program(s, "make", "make")
		makefile := "all:\n"
		for _, name := range s.built[dir] {
			makefile += fmt.Sprintf("\tmkdir -p %s && cp src/engine.sh %s\n", filepath.Dir(name), name)
		}
		makefile += "Makefile: ;\n%: all ;\n"
		repo := testrepo.New(s, s.Path(dir))
		repo.Write("Makefile", makefile, "src/Makefile", "all:\n\t$(MAKE) -C ..\nMakefile: ;\n%: all ;\n", ".gitignore", "*.dat\n*.bin\n")
		for _, version := range []string{"1", "2", "3"} {
			repo.Commit("Version "+version, "src/version", version)
		}
		for _, ref := range slices.Compact(slices.Sorted(slices.Values(refs))) {
			if name := branchName.FindString(ref); name != "main" && name != "HEAD" {
				repo.Git("checkout", "-B", name, "main")
				repo.Commit("Version "+name, "src/version", name)
			}
		}
		repo.Write("src/version", "the next")
	}
}
