package detect

import (
	"bytes"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// maxInspected is how much of a file is read to see what kind of program it is.
const maxInspected = 1 << 20

var pythonName = regexp.MustCompile(`(?i)^(python|pypy)[\d.]*(\.exe)?$`)

// Ways lists the entries that words may stand for, the likeliest first. They are a command, or a file in dir with its
// arguments. A Python file may be a function or a class, and may be a program.
func Ways(dir string, words []string) []config.Entry {
	first, args := words[0], words[1:]
	file, name := (&spec.Engine{Python: first}).PythonBot()
	switch extension := strings.ToLower(filepath.Ext(file)); {
	case extension == ".wasm":
		return []config.Entry{{Wasm: filepath.Join(dir, first), Args: args}}
	case extension == ".py" && name != "" && len(args) == 0:
		return []config.Entry{{Python: first, Dir: dir}}
	}
	command := config.Entry{Command: slices.Concat(commandFor(dir, first), args), Dir: dir}
	switch {
	// A missing file is left to the Python host's message. A word with a space may be a whole command in quotes.
	case len(args) == 0 && isPython(first) && (isFile(dir, first) || !strings.Contains(first, " ")):
		return []config.Entry{{Python: first, Dir: dir}, command}
	case len(args) == 1 && isPython(args[0]) && pythonName.MatchString(filepath.Base(first)):
		hosted := config.Entry{Python: args[0], Dir: dir}
		if first != program.SystemPython() {
			hosted.Interpreter = first
		}
		return []config.Entry{command, hosted}
	}
	return []config.Entry{command}
}

func isPython(file string) bool { return strings.EqualFold(filepath.Ext(file), ".py") }

func isFile(dir, file string) bool { return program.IsRegular(program.Resolve(dir, file)) }

// commandFor returns the words that run a file. Any other word stays as it is.
func commandFor(dir, file string) []string {
	full := program.Resolve(dir, file)
	if !isFile(dir, file) {
		return []string{file}
	}
	// A bare name is looked for in PATH.
	if isExecutable(full) && filepath.Base(file) != file {
		return []string{file}
	}
	switch strings.ToLower(filepath.Ext(file)) {
	case ".py":
		if own := program.VenvPython(dir, file); own != "" {
			return []string{own, file}
		}
		return []string{program.SystemPython(), file}
	case ".jar":
		return []string{"java", "-jar", file}
	case ".java":
		return []string{"java", file}
	case ".class":
		root, class := className(filepath.ToSlash(file), head(full))
		return []string{"java", "-cp", root, class}
	case ".js":
		return []string{"node", file}
	case ".sh":
		return []string{"bash", file}
	}
	return []string{file}
}

// head returns the start of a file, or nothing if it cannot be read.
func head(file string) []byte {
	f, err := os.Open(file)
	if err != nil {
		return nil
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, maxInspected))
	return data
}

// looksRunnable reports whether a file begins as a script or a program for Linux, Windows or macOS does.
func looksRunnable(start []byte) bool {
	magics := []string{"#!", "\x7fELF", "MZ", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe\x00\x00\x00\x02"}
	return slices.ContainsFunc(magics, func(magic string) bool { return bytes.HasPrefix(start, []byte(magic)) })
}

// isExecutable looks at the content too, since some disks mark every file as executable.
func isExecutable(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode()&0o111 != 0 && looksRunnable(head(file))
}

// className returns the root of a class file's packages, and its full name. The file holds that name with slashes.
func className(file string, content []byte) (root, name string) {
	parts := strings.Split(path.Clean(strings.TrimSuffix(file, path.Ext(file))), "/")
	from := 0
	for ; from < len(parts)-1; from++ {
		name := strings.Join(parts[from:], "/")
		if bytes.Contains(content, append([]byte{byte(len(name) >> 8), byte(len(name))}, name...)) {
			break
		}
	}
	return path.Clean(strings.Join(append(parts[:from:from], "."), "/")), strings.Join(parts[from:], ".")
}
