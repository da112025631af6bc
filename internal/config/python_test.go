package config

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestAPythonBotsIdentityIsItsSources(t *testing.T) {
	for _, entry := range []string{"python: a/bot.py", "python: bot.py, dir: a, files: []", "python: a/bot.py, files: [t.yaml]", "python: '{file}', glob: '*/bot.py'"} {
		dir := t.TempDir()
		identityAfter := func(name, content string) string {
			path := filepath.Join(dir, name)
			check.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
			check.NoError(t, os.WriteFile(path, []byte(content), 0o755))
			c, err := Load(filepath.Join(dir, "t.yaml"), nil, nil)
			check.NoError(t, err)
			check.NoError(t, c.Spec.Check())
			return c.Spec.Engines[2].Identity()
		}
		check.NoError(t, os.CopyFS(dir, fstest.MapFS{"t.yaml": {Data: []byte(two + "  - {" + entry + "}")}, "a/helper.py": {}}))
		last := identityAfter("a/bot.py", "import helper")
		for _, edit := range []struct {
			name    string
			matters bool
		}{{"a/__pycache__/helper.cpython-311.pyc", false}, {"a/.venv/bin/python", false}, {"other.py", false}, {"a/helper.py", true}, {"a/bot.py", true}} {
			next := identityAfter(edit.name, "# edited")
			check.Equal(t, entry+": "+edit.name+" changes the identity", next != last, edit.matters)
			last = next
		}
	}
}

func TestAPythonBotsConfigLoadsAgainOnceDescribed(t *testing.T) {
	t.Chdir(t.TempDir())
	check.NoError(t, os.WriteFile("bot.py", nil, 0o644))
	load := func(text []byte) *Config {
		c, err := Load("-", bytes.NewReader(text), nil)
		check.NoError(t, err)
		return c
	}
	want := load([]byte(two + "  - {python: 'bot.py:Mine', style: ctu, interpreter: python3, concurrency: 4}"))
	check.Equal(t, "name", want.Spec.Engines[2].Name, "Mine")
	described, err := Describe(&want.Spec)
	check.NoError(t, err)
	check.Equal(t, "fingerprint", load(described).Spec.Fingerprint(), want.Spec.Fingerprint())

	// The machine that reads a pasted config is not its author's, so none of its files may travel.
	pasted, err := LoadPasted(bytes.NewReader(described))
	check.NoError(t, err)
	check.Equal(t, "files", len(pasted.Sources), 0)
}
