package config

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestASandboxedEngineTakesOnlyItsOwnFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	check.NoError(t, os.CopyFS(".", fstest.MapFS{
		"bot.py": {Data: []byte("import helper")}, "helper.py": {}, "other.py": {}, "outflank-data/admin.token": {}, "ann/bot": {Mode: 0o755}, "ann/book": {},
	}))
	for entry, want := range map[string]string{
		"python: bot.py":                  "bot.py helper.py",
		"command: ./ann/bot other.py":     "ann/bot other.py",
		"command: ./bot, dir: ann":        "book bot",
		"python: bot.py, files: ann/book": "ann/book bot.py helper.py",
	} {
		c := valid(t, two+"  - {sandbox: true, "+entry+"}")
		var paths []string
		for _, f := range c.Bundles[c.Spec.Engines[2].Files] {
			paths = append(paths, f.Path)
		}
		check.Equal(t, entry, strings.Join(paths, " "), want)
	}
	c := valid(t, two+"  - {sandbox: true, python: bot.py, memory: 4GiB}")
	check.Equal(t, "bounds", [2]int{c.Spec.Engines[2].MemoryMiB, c.Spec.Engines[2].DiskMiB}, [2]int{4096, 256})
	described, err := Describe(&c.Spec)
	check.NoError(t, err)
	again, err := Load("-", bytes.NewReader(described), nil)
	check.NoError(t, err)
	check.Equal(t, "identity once described", again.Spec.Engines[2].Identity(), c.Spec.Engines[2].Identity())
}

func TestWhatASandboxCannotHaveIsRefused(t *testing.T) {
	for keys, want := range map[string]string{
		"memory: 64MiB":               "add sandbox: true",
		"sandbox: true, disk: 0MiB":   "out of range",
		"sandbox: true, disk: lots":   "is not a size",
		"sandbox: true, wrapper: env": "both sandbox and wrapper",
		"sandbox: true, key_env: KEY": "cannot have key_env",
	} {
		_, err := parse(two + "  - {command: sh, " + keys + "}")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", keys, err, want)
		}
	}
}
