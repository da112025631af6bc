package player

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/outflank-reversi/outflank/internal/protocol/dialect"
	"github.com/outflank-reversi/outflank/worker/internal/process"
)

const askFileName, answerFileName = "state", "action"

// turnFiles is the folder of a dialect's {ask_file} and {answer_file}. Each game has its own, since several slots may
// run one bot in one directory. The bot can put anything there, so no link is followed out of it.
type turnFiles struct {
	root   *os.Root
	places dialect.Places
}

// create makes the folder in parent. If relative is true, the bot is given paths from there.
func (t *turnFiles) create(parent string, relative bool) error {
	dir, err := os.MkdirTemp(parent, ".outflank-game-")
	if err != nil {
		return err
	} else if t.root, err = os.OpenRoot(dir); err != nil {
		return errors.Join(err, os.Remove(dir))
	}
	if relative {
		dir = filepath.Base(dir)
	} else if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	t.places = dialect.Places{AskFile: filepath.Join(dir, askFileName), AnswerFile: filepath.Join(dir, answerFileName)}
	return nil
}

// createInSandbox makes the folder among a sandboxed bot's files. Such a bot may be another user than the worker.
func (t *turnFiles) createInSandbox(box *process.Sandbox) error {
	if err := t.create(box.Dir(), true); err != nil {
		return err
	}
	return t.root.Chmod(".", 0o777)
}

// prepare removes the last turn's files, and writes this turn if the form has it in a file.
func (t *turnFiles) prepare(form *dialect.Script, turn []byte) error {
	if t.root == nil {
		return nil
	}
	if err := errors.Join(t.root.RemoveAll(askFileName), t.root.RemoveAll(answerFileName)); err != nil || !form.AsksInFile() {
		return err
	}
	// A bot that keeps running may have put a pipe there again, on which the worker would wait for ever.
	f, err := t.root.OpenFile(askFileName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = f.Write(turn)
	return errors.Join(err, f.Chmod(0o644), f.Close())
}

// answerBegun reports whether the bot has created its answer file.
func (t *turnFiles) answerBegun() bool {
	if t.root == nil {
		return false
	}
	_, err := t.root.Lstat(answerFileName)
	return !errors.Is(err, fs.ErrNotExist)
}

// answers returns the end of the answer file, which is nothing if the bot has left no regular file.
func (t *turnFiles) answers() []byte {
	f, err := t.root.OpenFile(answerFileName, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	written, _ := io.ReadAll(io.NewSectionReader(f, max(0, info.Size()-process.MaxLine), process.MaxLine)) // what could be read counts
	return written
}

func (t *turnFiles) remove() {
	if t.root != nil {
		t.root.Close()
		_ = os.RemoveAll(t.root.Name()) // what is left is never used again
		t.root = nil
	}
}
