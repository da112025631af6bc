package sandbox

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

var (
	// installationSigns are patterns, of which one matches in the folder where a language is installed.
	installationSigns = []string{"pyvenv.cfg", "conda-meta", "lib/python3*/os.py", "lib/pypy3*/os.py", "lib/jrt-fs.jar", "include/node", "pkg/tool"}
	// installationParts are all that is shown of such a folder. It may be a home folder, or hold a project too.
	installationParts = []string{"bin", "lib", "lib64", "libexec", "include", "conf", "pyvenv.cfg", "release", "x86_64-conda-linux-gnu", "aarch64-conda-linux-gnu"}
	// goParts are shown too, of an installation of Go.
	goParts = []string{"pkg", "src", "go.env", "VERSION"}

	pythonName = regexp.MustCompile(`^(python|pypy)[0-9.]{0,8}$`)
	venvBase   = regexp.MustCompile(`(?m)^home *= *(/.*?)\s*$`)
)

// Tools names the worker's interpreters and compilers that commands and builds find, wherever they are installed.
func Tools() []string { return []string{"python3", "node", "java", "g++", "go"} }

// ShowTool adds the installation of the program that the worker's PATH has under a name, and returns the program's
// path. Since anybody may choose the name, it returns "" for any but a Python and the Tools, as for a missing one.
func (v *View) ShowTool(name string) string {
	if !pythonName.MatchString(name) && !slices.Contains(Tools(), name) {
		return ""
	}
	path, err := exec.LookPath(name)
	if err != nil || !filepath.IsAbs(path) {
		return ""
	}
	return v.ShowInstallation(BehindShim(path))
}

// ShowInstallation adds what a program needs, if it is the system's or part of a language's installation, such as a
// virtual environment. It returns the path to start it by, or else "". The program may be a stranger's link, so that is
// followed only into other installations.
func (v *View) ShowInstallation(program string) string {
	if !v.showInstalled(program, 0) {
		target, err := filepath.EvalSymlinks(program)
		if err != nil || !v.showInstalled(target, 0) {
			return ""
		}
		program = target
	}
	if dir := filepath.Dir(program); !slices.Contains(systemSearchPath, dir) && !slices.Contains(v.programDirs, dir) {
		v.programDirs = append(v.programDirs, dir)
	}
	return program
}

func (v *View) showInstalled(program string, links int) bool {
	const maxLinks = 10
	prefix := filepath.Dir(filepath.Dir(program))
	switch {
	case links > maxLinks:
		return false
	case isSystem(program) && !isSystem(prefix): // such as /usr/bin/python3
	case filepath.Base(filepath.Dir(program)) == "bin" && isInstallation(prefix):
		v.showParts(prefix, links)
	case !isSystem(program):
		return false
	}
	if target, err := os.Readlink(program); err == nil {
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(program), target)
		}
		if !v.showInstalled(target, links+1) {
			v.showLink(target, links+1)
		}
	}
	return true
}

// showLink adds a link that lies in no installation but leads to one, as those in ~/.local/bin do.
func (v *View) showLink(path string, links int) {
	if target, err := filepath.EvalSymlinks(path); err == nil && target != path && v.showInstalled(target, links+1) {
		v.add(mount{path: path, link: target})
	}
}

func (v *View) showParts(prefix string, links int) {
	parts := installationParts
	if isDir(filepath.Join(prefix, "pkg", "tool")) {
		parts = slices.Concat(parts, goParts)
	}
	for _, part := range parts {
		v.show(filepath.Join(prefix, part))
	}
	// A virtual environment takes its standard library from the Python that made it.
	settings := filepath.Join(prefix, "pyvenv.cfg")
	if info, err := os.Lstat(settings); err == nil && info.Mode().IsRegular() && info.Size() < 1<<16 {
		text, _ := os.ReadFile(settings) // Python will complain if it needs what is missing
		if base := venvBase.FindSubmatch(text); base != nil {
			v.showInstalled(filepath.Join(string(base[1]), "python3"), links+1)
		}
	}
}

func isInstallation(prefix string) bool {
	return slices.ContainsFunc(installationSigns, func(pattern string) bool {
		found, _ := fs.Glob(os.DirFS(prefix), pattern) // the patterns are valid
		return len(found) > 0
	})
}

// shimTargets has what BehindShim has found, by the shim's path.
var shimTargets sync.Map

// BehindShim returns the program that a shim of pyenv or its like would start, or path itself if that is no shim. It
// runs the shim outside any sandbox, so only one that the worker's own PATH has, and in a folder that no bot's
// .python-version is in.
func BehindShim(path string) string {
	name := filepath.Base(path)
	args := []string{"-I", "-S", "-c", "import sys; print(sys.executable)"}
	if name == "node" {
		args = []string{"-p", "process.execPath"}
	}
	if filepath.Base(filepath.Dir(path)) != "shims" || name != "node" && !pythonName.MatchString(name) {
		return path
	} else if inPath, _ := exec.LookPath(name); inPath != path {
		return path
	} else if known, ok := shimTargets.Load(path); ok {
		return known.(string)
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	shim := exec.CommandContext(ctx, path, args...)
	shim.Dir = "/"
	printed, err := shim.Output()
	target := strings.TrimSpace(string(printed))
	if err != nil || !filepath.IsAbs(target) {
		return path
	}
	shimTargets.Store(path, target)
	return target
}
