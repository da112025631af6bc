package watch

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// folder is a scanner with a clock of its own.
type folder struct {
	*testing.T
	scanner
	now time.Time
}

func newFolder(t *testing.T, pattern string) *folder {
	f := &folder{t, scanner{dir: t.TempDir(), patterns: []string{pattern}, settle: 3 * time.Second}, time.Now()}
	f.after(0, "")
	return f
}

func (f *folder) write(name, content string) {
	path := filepath.Join(f.dir, name)
	check.NoError(f, os.MkdirAll(filepath.Dir(path), 0o755))
	check.NoError(f, os.WriteFile(path, []byte(content), 0o644))
}

// after scans so many seconds later, and expects these names.
func (f *folder) after(seconds int, want string) {
	f.Helper()
	f.now = f.now.Add(time.Duration(seconds) * time.Second)
	paths, err := f.scan(f.now)
	check.NoError(f, err)
	check.Equal(f, "the whole matches", filepath.ToSlash(strings.ReplaceAll(strings.Join(paths, " "), f.dir+string(filepath.Separator), "")), want)
}

// settled expects these names once what has been written has had time to settle.
func (f *folder) settled(want string) {
	f.Helper()
	f.after(1, "")
	f.after(3, want)
}

func TestAFileIsTakenOnceItStopsChangingAndAgainIfItChanges(t *testing.T) {
	f := newFolder(t, "nets/*.bin")
	f.write("nets/1.bin", "")
	f.settled("")
	f.write("nets/1.bin", "a")
	f.after(1, "")
	f.write("nets/1.bin", "ab")
	f.after(2, "")
	f.after(2, "")
	f.after(1, "nets/1.bin")
	f.after(100, "")
	f.write("nets/1.bin", "abc")
	f.after(100, "")
	f.after(3, "nets/1.bin")
}

func TestTemporaryNamesWaitForTheirRenaming(t *testing.T) {
	f := newFolder(t, "*")
	for _, name := range []string{"1.bin.tmp", "1.tmp.bin", "tmp-1", "1.bin.part", "1.bin~", ".1.bin.Xy", "1.orbax-checkpoint-tmp-7/a", "temp0.5-2.bin"} {
		f.write(name, "x")
	}
	f.settled("temp0.5-2.bin")
	check.NoError(t, os.Rename(filepath.Join(f.dir, "1.bin.tmp"), filepath.Join(f.dir, "1.bin")))
	f.settled("1.bin")
	f = newFolder(t, "tmp-*")
	f.write("tmp-1", "x")
	f.settled("tmp-1")
}

func TestAFolderIsWholeWhenAllInItIs(t *testing.T) {
	f := newFolder(t, "step-*/net.bin")
	f.write("step-1/net.bin", "x")
	f.after(1, "")
	f.write("step-1/more/optimiser.tmp", "x")
	f.after(3, "")
	f.after(3, "")
	check.NoError(t, os.Rename(filepath.Join(f.dir, "step-1/more/optimiser.tmp"), filepath.Join(f.dir, "step-1/more/optimiser")))
	f.after(1, "step-1/net.bin")
}

func TestAZipNeedsItsEnd(t *testing.T) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	_, err := w.Create("weights")
	check.NoError(t, err)
	check.NoError(t, w.Close())
	f := newFolder(t, "*.pt")
	f.write("1.pt", archive.String()[:archive.Len()-5])
	f.settled("")
	f.write("1.pt", archive.String())
	f.settled("1.pt")
}

func TestAWriterThatHasOnlyPausedIsWaitedFor(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux lists the files that are open")
	}
	f := newFolder(t, "*.bin")
	f.write("1.bin", "x")
	writer, err := os.OpenFile(filepath.Join(f.dir, "1.bin"), os.O_WRONLY, 0)
	check.NoError(t, err)
	reader, err := os.Open(writer.Name())
	check.NoError(t, err)
	defer reader.Close()
	f.settled("")
	check.NoError(t, writer.Close())
	f.after(1, "1.bin")
}
