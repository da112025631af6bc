package detect

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// folderWith makes the files, all executable, as on a disk that has no permissions.
func folderWith(t *testing.T, files map[string]string) string {
	testenv.Unix(t)
	dir := t.TempDir()
	for name, content := range files {
		check.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		check.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o755))
	}
	return dir
}

func TestWaysToRunAFile(t *testing.T) {
	t.Chdir(folderWith(t, map[string]string{
		"bot.py": "", "script.py": "#!/usr/bin/env pypy3\n", "own/bot.py": "", "own/.venv/bin/python": "#!",
		"bot.jar": "", "Bot.class": "", "out/se/umu/Bot.class": "\x00\x0ase/umu/Bot", "out/Plain.class": "\x00\x05Plain",
	}))
	command := func(line string) config.Entry { return config.Entry{Command: strings.Fields(line)} }
	for words, want := range map[string][]config.Entry{
		"gtp-rhino -l 1":       {command("gtp-rhino -l 1")},
		"bot.py":               {{Python: "bot.py"}, command("python3 bot.py")},
		"bot.py --fast":        {command("python3 bot.py --fast")},
		"bot.py:Best":          {{Python: "bot.py:Best"}},
		"./script.py":          {{Python: "./script.py"}, command("./script.py")},
		"own/bot.py":           {{Python: "own/bot.py"}, command("own/.venv/bin/python own/bot.py")},
		"python3.12 bot.py":    {command("python3.12 bot.py"), {Python: "bot.py", Interpreter: "python3.12"}},
		"bot.wasm 3":           {{Wasm: "bot.wasm", Args: []string{"3"}}},
		"./bot.jar":            {command("java -jar ./bot.jar")},
		"./Bot.class":          {command("java -cp . Bot")},
		"out/se/umu/Bot.class": {command("java -cp out se.umu.Bot")},
		"out/Plain.class":      {command("java -cp out Plain")},
	} {
		check.Equal(t, words, Ways("", strings.Fields(words)), want)
	}
}

func TestAStudentsOwnBotIsTriedFirst(t *testing.T) {
	dir := folderWith(t, map[string]string{
		"a/othello_gui.py": "1", "a/randy_ai.py": "2", "a/agent.py": "3", "a/wip.py": "4", "a/train.py": "5", "a/README": "6", "a/lib.so": "\x7fELF",
		"b/agent.py": "3", "b/.venv/bot.py": "7", "b/mine.py": "8",
	})
	check.NoError(t, os.Symlink("/bin/sh", filepath.Join(dir, "b", "bot")))
	found, err := Submissions(dir)
	check.NoError(t, err)
	check.Equal(t, "a", found[0].Programs, []string{"wip.py", "agent.py", "randy_ai.py", "othello_gui.py"})
	check.Equal(t, "b", found[1].Programs, []string{"mine.py", "agent.py"})
}
