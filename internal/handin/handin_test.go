package handin

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

var python = &spec.Engine{Python: "bot.py"}

// zipOf makes a zip. A name may be followed by "=CONTENT", or for a link by "->TARGET".
func zipOf(t testing.TB, names ...string) []byte {
	return zipWith(t, func(w *zip.Writer) {
		for _, name := range names {
			header := &zip.FileHeader{Method: zip.Deflate}
			var content string
			var isLink bool
			if header.Name, content, isLink = strings.Cut(name, "->"); isLink {
				header.SetMode(fs.ModeSymlink | 0o777)
			} else {
				header.Name, content, _ = strings.Cut(name, "=")
			}
			f, err := w.CreateHeader(header)
			check.NoError(t, err)
			_, err = io.WriteString(f, content)
			check.NoError(t, err)
		}
	})
}

func zipWith(t testing.TB, fill func(*zip.Writer)) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	fill(w)
	check.NoError(t, w.Close())
	return data.Bytes()
}

// rawZip has one file, whose header says whatever the test wants.
func rawZip(t testing.TB, header zip.FileHeader, packed []byte) []byte {
	return zipWith(t, func(w *zip.Writer) {
		header.Name, header.CompressedSize64 = "bot.py", uint64(len(packed))
		f, err := w.CreateRaw(&header)
		check.NoError(t, err)
		_, err = f.Write(packed)
		check.NoError(t, err)
	})
}

func part(path string, content []byte) Part {
	return Part{path, io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))}
}

func partsOf(names ...string) (parts []Part) {
	for _, name := range names {
		path, content, _ := strings.Cut(name, "=")
		parts = append(parts, part(path, []byte(content)))
	}
	return parts
}

func zipped(data []byte) []Part { return []Part{part("entry.zip", data)} }

// listing gives each file's path and content, and marks a program with *.
func listing(t *testing.T, parts []Part, settings *spec.Engine, provided ...bundle.File) string {
	t.Helper()
	entry, err := Unpack(parts, settings, provided)
	check.NoError(t, err)
	var files []string
	for _, f := range entry.Files {
		content, err := readStart(file{open: f.Content.Open}, 1<<20)
		check.NoError(t, err)
		check.Equal(t, "the hash of "+f.Path, f.Hash, bundle.Hash(content))
		files = append(files, fmt.Sprintf("%s%s=%s", f.Path, map[bool]string{true: "*"}[f.Run], content))
	}
	return strings.Join(files, " ")
}

func TestEveryPackingGivesTheSameFiles(t *testing.T) {
	for name, parts := range map[string][]Part{
		"files":        partsOf("bot.py=a", "lib/é.py=b"),
		"a folder":     partsOf("mine/lib/é.py=b", "mine/bot.py=a", "mine/.git/HEAD=x", "mine/__pycache__/bot.pyc=x"),
		"a plain zip":  zipped(zipOf(t, "./bot.py=a", "lib/../lib/é.py=b")),
		"macOS":        zipped(zipOf(t, "mine/", "mine/bot.py=a", "mine/lib/e\u0301.py=b", "mine/.DS_Store=x", "mine/Icon\r=", "__MACOSX/mine/._bot.py=x")),
		"Windows":      zipped(zipOf(t, `mine\`, `mine\mine\bot.py=a`, "mine\\mine\\lib\\\x82.py=b", `mine\Thumbs.db=x`)),
		"with a venv":  zipped(zipOf(t, "bot.py=a", "lib/é.py=b", "env/pyvenv.cfg=x", "env/bin/python->/usr/bin/python3")),
		"a bare name":  {part("entry", zipOf(t, "bot.py=a", "lib/é.py=b"))},
		"in a folder":  {part("out/ENTRY.ZIP", zipOf(t, "bot.py=a", "lib/é.py=b")), part("out/.DS_Store", nil)},
		"an empty one": partsOf("", "bot.py=a", "lib/é.py=b"),
	} {
		check.Equal(t, name, listing(t, parts, python), "bot.py=a lib/é.py=b")
	}
}

func TestFilesGoWhereTheSettingsExpectThem(t *testing.T) {
	command := func(words string) *spec.Engine { return &spec.Engine{Command: strings.Fields(words)} }
	built := func(words string) *spec.Engine {
		return &spec.Engine{Command: []string{"./bot"}, BuildCommand: strings.Fields(words)}
	}
	jar := string(zipOf(t, "Bot.class=x"))
	for want, got := range map[string]string{
		"bot.py=a":                     listing(t, partsOf("my bot (1).py=a"), python),
		"bot.py=b":                     listing(t, zipped(zipOf(t, "mine/Mine.PY=b")), &spec.Engine{Python: "./bot.py:Player"}),
		"bot.cpp=a":                    listing(t, partsOf("main.cpp=a"), built("g++ -o bot bot.cpp")),
		"bot*=a":                       listing(t, partsOf("mine=a"), command("./bot --fast")),
		"src/Bot.java=a":               listing(t, partsOf("mine/src/Bot.java=a"), built("javac -d . src/Bot.java")),
		"Makefile=a a.c=b":             listing(t, partsOf("x/y/Makefile=a", "x/y/a.c=b"), built("make")),
		"build*=a run.sh*=#!/bin/sh":   listing(t, partsOf("build=a", "run.sh=#!/bin/sh"), built("./build")),
		"bot.jar=" + jar:               listing(t, []Part{part("mine.jar", []byte(jar))}, command("java -jar bot.jar")),
		"bot.py=c lib/real.py=c":       listing(t, zipped(zipOf(t, "bot.py->lib/real.py", "lib/real.py=c")), python),
		"strategy.py=a":                listing(t, partsOf("strategy.py=a"), python, bundle.File{Path: "bot.py"}),
		"bot.py=a weights.zip=no zip!": listing(t, partsOf("bot.py=a", "weights.zip=no zip!"), python),
	} {
		check.Equal(t, "the files", got, want)
	}
}

func TestABadEntryIsToldWhatToDo(t *testing.T) {
	good := zipOf(t, "bot.py="+strings.Repeat("pass\n", 100))
	flipped := bytes.Clone(good)
	flipped[40] ^= 0xff
	for want, parts := range map[string][]Part{
		`the path "../x.py" leads out of the zip`:          zipped(zipOf(t, "bot.py=a", "../x.py=b")),
		`the path "a/../../x" leads out of the zip`:        zipped(zipOf(t, "bot.py=a", `a\..\..\x=b`)),
		`the path "/x" leads out of the zip`:               zipped(zipOf(t, "bot.py=a", "/x=b")),
		`the path "C:/x" leads out of the zip`:             zipped(zipOf(t, "bot.py=a", `C:\x=b`)),
		`the path "../bot.py" leads out of the entry`:      partsOf("../bot.py=a"),
		`the link "up" leads out of the zip, to "../x"`:    zipped(zipOf(t, "bot.py=a", "up->../x")),
		`the link "far" leads out of the zip, to "/x"`:     zipped(zipOf(t, "bot.py=a", "near->far", "far->/x")),
		`the link "a" leads to no file`:                    zipped(zipOf(t, "bot.py=a", "a->b", "b->a")),
		`two files named "bot.py"`:                         zipped(zipOf(t, "bot.py=a", "./bot.py=b")),
		`both a file and a folder named "lib"`:             partsOf("bot.py=a", "lib=b", "lib/c=d"),
		"has a control character":                          partsOf("bot.py=a", "a\x00b=c"),
		"longer than the limit of 255 bytes":               partsOf("bot.py=a", strings.Repeat("n", 256)),
		"without a password":                               zipped(rawZip(t, zip.FileHeader{Flags: encryptedFlag}, nil)),
		"Deflate64":                                        zipped(rawZip(t, zip.FileHeader{Method: deflate64}, nil)),
		"(method 14)":                                      zipped(rawZip(t, zip.FileHeader{Method: 14}, nil)),
		`"entry.zip" is damaged, cut short or no zip`:      zipped(good[:len(good)/2]),
		`the zip is damaged at "bot.py"`:                   zipped(flipped),
		"entry.zip has no files":                           zipped(zipOf(t, "mine/", "mine/.DS_Store=x")),
		"the upload has no files":                          nil,
		`the zip holds another archive, "inner.zip"`:       zipped(zipOf(t, "inner.zip=PK")),
		`"bot.tar.gz" is a gzip archive`:                   partsOf("bot.tar.gz=\x1f\x8b\x08"),
		`"bot.zip" is a RAR archive`:                       partsOf("bot.zip=Rar!\x1a\x07\x00"),
		`"bot.7z" is a 7z archive`:                         partsOf("bot.7z=7z\xbc\xaf\x27\x1c"),
		`no file "bot.py"; it has "a.py", "b.py"`:          partsOf("b.py=a", "a.py=b"),
		`no file "bot.py"; it has "bot.ipynb"`:             partsOf("bot.ipynb=a"),
		`exactly "bot.py"; rename "Bot.py"`:                partsOf("Bot.py=a", "lib.py=b"),
		`exactly "bot.py"; rename "bot.py.txt"`:            partsOf("bot.py.txt=a"),
		`has it as "code/bot.py"; hand in the folder "cod`: partsOf("report.pdf=a", "code/bot.py=b"),
	} {
		if _, err := Unpack(parts, python, nil); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLimitsHoldWhateverAZipSays(t *testing.T) {
	numbered := func(count int, form string) (names []string) {
		for i := range count {
			names = append(names, fmt.Sprintf(form, i))
		}
		return append(names, "bot.py")
	}
	refusal := func(parts []Part) error {
		_, err := Unpack(parts, python, nil)
		return err
	}
	check.NoError(t, refusal(partsOf(numbered(MaxFiles-1, "%d")...)))
	check.NoError(t, refusal(partsOf(numbered(MaxFiles, ".git/%d")...)))
	check.Equal[error](t, "files", refusal(partsOf(numbered(MaxFiles, "%d")...)), ErrTooManyFiles)
	check.Equal[error](t, "zipped files", refusal(zipped(zipOf(t, numbered(MaxFiles, "%d")...))), ErrTooManyFiles)
	check.Equal[error](t, "a long listing", refusal(zipped(zipOf(t, numbered(4000, ".%0900d/")...))), ErrTooManyFiles)
	check.Equal[error](t, "a stated size", refusal(zipped(rawZip(t, zip.FileHeader{UncompressedSize64: 1 << 62}, nil))), ErrUnpackedTooLarge)

	const mebibyte = 1 << 20
	links := append(numbered(MaxUnpackedMiB, "%d->big"), "big="+strings.Repeat("0", mebibyte))
	check.Equal[error](t, "links to one file", refusal(zipped(zipOf(t, links...))), ErrUnpackedTooLarge)

	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.BestSpeed)
	_, err := w.Write(make([]byte, mebibyte))
	check.NoError(t, errors.Join(err, w.Close()))
	understated := refusal(zipped(rawZip(t, zip.FileHeader{Method: zip.Deflate, UncompressedSize64: 10}, packed.Bytes())))
	check.Contains(t, fmt.Sprint(understated), "damaged")
}

type memoryStore map[string][]byte

func (m memoryStore) File(_ context.Context, hash string) ([]byte, error) { return m[hash], nil }

func (m memoryStore) CopyFile(_ context.Context, hash string, w io.Writer) error {
	_, err := w.Write(m[hash])
	return err
}

func TestADownloadHasSafeNames(t *testing.T) {
	hash := bundle.Hash([]byte("x"))
	store := memoryStore{hash: []byte("x"), "one": bundle.Bundle{{Path: "a", Hash: hash}}.Encode()}
	store["three"] = bundle.Bundle{{Path: "Bot.py", Hash: hash}, {Path: "aux.c/a:b", Hash: hash, Run: true}, {Path: "bot.py", Hash: hash}}.Encode()
	var data bytes.Buffer
	check.NoError(t, WriteZip(t.Context(), &data, store, []Folder{{"Zoë", "three"}, {"../x", "one"}, {"..", "one"}, {"CON", "one"}, {"zoë.", "one"}}))
	archive, err := zip.NewReader(bytes.NewReader(data.Bytes()), int64(data.Len()))
	check.NoError(t, err)
	var got []string
	for _, f := range archive.File {
		got = append(got, fmt.Sprintf("%s %o %d", f.Name, f.Mode(), f.UncompressedSize64))
	}
	check.Equal(t, "the files", got, []string{
		"Zoë/Bot.py 644 1", "Zoë/_aux.c/a_b 755 1", "Zoë/bot (2).py 644 1", "_.._x/a 644 1", "_/a 644 1", "_CON/a 644 1", "zoë (2)/a 644 1",
	})
}

// Whatever is taken must be a list that a worker takes too.
func FuzzUnpack(f *testing.F) {
	f.Add("a.zip", zipOf(f, `m\bot.py=a`, "m/\x82/b=c", "m/l->bot.py", "__MACOSX/x"))
	f.Add("a.zip", zipOf(f, "bot.py=a", "../x", "l->/x"))
	f.Add("my/bot (1).py", []byte("#!"))
	f.Fuzz(func(t *testing.T, name string, content []byte) {
		entry, err := Unpack([]Part{part(name, content)}, python, nil)
		if input.IsError(err) || errors.As(err, new(TooLarge)) {
			return
		}
		check.NoError(t, err)
		list, err := bundle.Decode(entry.Files.Encode())
		check.NoError(t, err)
		check.Contains(t, check.JSON(list), `"path":"bot.py"`)
	})
}
