package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// makeTree makes files in a new folder. "name -> target" is a link, and TOP in a target is that folder.
func makeTree(t *testing.T, names ...string) (top string) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	check.NoError(t, err)
	for _, name := range names {
		name, target, isLink := strings.Cut(name, " -> ")
		path := filepath.Join(top, name)
		check.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if isLink {
			check.NoError(t, os.Symlink(strings.Replace(target, "TOP", top, 1), path))
		} else {
			check.NoError(t, os.WriteFile(path, nil, 0o644))
		}
	}
	return top
}

// describe lists the view's mounts beneath top. A link ends in @, and what is hidden starts with !.
func describe(v *View, top string) string {
	var words []string
	for _, m := range v.mounts() {
		name, beneath := strings.CutPrefix(m.path, top+"/")
		switch {
		case !beneath:
		case m.link != "":
			words = append(words, name+"@")
		case m.source == "":
			words = append(words, "!"+name)
		default:
			words = append(words, name)
		}
	}
	return strings.Join(words, " ")
}

func TestOnlyAnInterpretersOwnPartsAreShown(t *testing.T) {
	conda := []string{"conda/conda-meta/history", "conda/bin/python3", "conda/lib/x", "conda/envs/other/x", "conda/outflank-data/x"}
	for name, c := range map[string]struct {
		files      []string
		hide, want string
	}{
		"a venv of conda's":       {files: []string{"env/bin/python -> TOP/conda/bin/python3", "env/lib/x", "env/bots/x"}, want: "conda/bin conda/lib env/bin env/lib env/pyvenv.cfg"},
		"through a loose link":    {files: []string{"env/bin/python -> TOP/python", "python -> conda/bin/python3"}, want: "conda/bin conda/lib env/bin env/pyvenv.cfg python@"},
		"links to private files":  {files: []string{"env/bin/python -> TOP/home/token", "env/lib -> TOP/home", "home/token"}, want: "env/bin env/lib@ env/pyvenv.cfg"},
		"a link to itself":        {files: []string{"env/bin/python -> python"}, want: "env/bin env/pyvenv.cfg"},
		"a mount beneath a link":  {files: []string{"env/bin/python -> ../lib/conda/bin/python3", "env/lib -> TOP"}, want: "env/bin env/lib@ env/pyvenv.cfg"},
		"data among its packages": {files: []string{"env/bin/python", "env/lib/data/x"}, hide: "env/lib/data", want: "env/bin env/lib !env/lib/data env/pyvenv.cfg"},
		"a Python in what is hidden": {
			files: []string{"env/bin/python -> ../lib/home/py/bin/python", "env/lib/home/py/bin/python", "env/lib/home/py/conda-meta/x"},
			hide:  "env/lib/home", want: "env/bin env/lib !env/lib/home env/lib/home/py/bin env/pyvenv.cfg",
		},
	} {
		top := makeTree(t, slices.Concat(conda, c.files, []string{"env/pyvenv.cfg"})...)
		var v View
		check.Equal(t, name+": the program", v.ShowInstallation(top+"/env/bin/python"), top+"/env/bin/python")
		v.Hide(filepath.Join(top, c.hide))
		check.Equal(t, name, describe(&v, top), c.want)
	}
}

func TestAStrangerCannotNameAProgramOfTheWorkers(t *testing.T) {
	top := makeTree(t, "env/pyvenv.cfg", "env/bin/deploy", "env/bin/python3.12")
	for _, name := range []string{"deploy", "python3.12"} {
		check.NoError(t, os.Chmod(top+"/env/bin/"+name, 0o755))
	}
	t.Setenv("PATH", top+"/env/bin")
	var v View
	check.Equal(t, "by its name", v.ShowTool("deploy"), "")
	check.Equal(t, "by its path", v.ShowTool(top+"/env/bin/python3.12"), "")
	check.Equal(t, "what is shown", describe(&v, top), "")
	check.Equal(t, "a Python", v.ShowTool("python3.12"), top+"/env/bin/python3.12")
}

func TestAShimIsAskedOnlyIfItIsTheWorkers(t *testing.T) {
	top := makeTree(t, "ours/shims/x", "theirs/shims/x")
	for _, whose := range []string{"ours", "theirs"} {
		check.NoError(t, os.WriteFile(top+"/"+whose+"/shims/python3", []byte("#!/bin/sh\necho /asked/in$PWD\n"), 0o755))
	}
	t.Setenv("PATH", top+"/ours/shims")
	check.Equal(t, "the worker's", BehindShim(top+"/ours/shims/python3"), "/asked/in/")
	check.Equal(t, "another", BehindShim(top+"/theirs/shims/python3"), top+"/theirs/shims/python3")
}

func TestARefusalSaysWhatToSwitchOn(t *testing.T) {
	for setting, want := range map[string]string{
		"user.max_user_namespaces=0":                     "user.max_user_namespaces=15000",
		"kernel.unprivileged_userns_clone=0":             "unprivileged_userns_clone=1",
		"kernel.apparmor_restrict_unprivileged_userns=1": "AppArmor restricts",
		"": "--security-opt seccomp=unconfined",
	} {
		err := explain("bwrap: No permissions\n", func(name string) string { return strings.TrimPrefix(setting, name+"=") })
		check.Contains(t, err.Error(), "cannot make a sandbox: bwrap: No permissions; ", want)
	}
	check.Contains(t, Explain("bwrap: Unknown option --size").Error(), "0.8 or later")
}
