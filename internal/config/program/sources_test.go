package program

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestSourcesAreWhatABotImports(t *testing.T) {
	for _, c := range []struct{ bot, source, want string }{
		{"bot.py", "import os, a as b\n# import c\nprint('import d')", "a.py b.py bot.py"},
		{"bot.py", "\ufeffimport c\r\nif x: import d; import lib.deep", "bot.py c.py d.py lib/__init__.py lib/deep.py"},
		{"bot.py", "from lib import (  # (why)\n    deep as x,\n    name)\nfrom c \\\n import y", "bot.py c.py lib/__init__.py lib/deep.py"},
		{"bot.py", "from lib import *", "b.py bot.py lib/__init__.py lib/deep.py lib/near.py"},
		{"bot.py", "importlib.import_module('c')\nimport fast, venv.x", "bot.py c.py fast.cpython-311-x86_64-linux-gnu.so"},
		{"lib/bot.py", "from . import deep\nfrom ..c import x\nfrom ...outside import y", "c.py lib/__init__.py lib/bot.py lib/deep.py"},
		{"lib/bot.py", "from .near import x", "b.py lib/__init__.py lib/bot.py lib/near.py"},
		{"plain/bot.py", "import d\ndef get_move(board): pass", "d.py plain/board.py plain/bot.py"},
	} {
		files := fstest.MapFS{"a.py": {Data: []byte("import b")}, "b.py": {Data: []byte("import b")}, "lib/near.py": {Data: []byte("import b")}}
		for _, name := range strings.Fields("c.py d.py fast.cpython-311-x86_64-linux-gnu.so lib/__init__.py lib/deep.py plain/board.py venv/pyvenv.cfg venv/x.py") {
			files[name] = new(fstest.MapFile)
		}
		files[c.bot] = &fstest.MapFile{Data: []byte(c.source)}
		dir := t.TempDir()
		check.NoError(t, os.CopyFS(dir, files))
		names, err := Locate(dir, c.bot).Sources()
		check.NoError(t, err)
		check.Equal(t, c.source, strings.Join(names, " "), c.want)
	}
}

func FuzzImports(f *testing.F) {
	f.Add("from ..a.b import (c as d, *)\nimport e.f; __import__('g')")
	f.Fuzz(func(t *testing.T, source string) {
		for _, name := range importsOf(source) {
			if name == "" || strings.ContainsAny(name, "/\\[? \n") {
				t.Fatalf("%q could name a path, or be a pattern", name)
			}
		}
	})
}
