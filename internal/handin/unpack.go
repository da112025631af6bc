package handin

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Part is one file of an upload, under the path that its sender gave it.
type Part struct {
	Path    string
	Content *io.SectionReader
}

// Entry is an upload as it is stored. Its files' Content reads from the parts.
type Entry struct {
	// Label is the name of the file, folder or zip.
	Label string
	Files bundle.Bundle
}

type file struct {
	path string
	open opener
	// zipped is nil for a file that came by itself.
	zipped *zip.File
}

type opener func() (io.ReadCloser, error)

func (o opener) Open() (io.ReadCloser, error) { return o() }

// Unpack arranges an upload as a contest's settings for an entry expect it. provided lists the files that the host
// adds to every entry. The same files give the same list, however they were packed.
func Unpack(parts []Part, settings *spec.Engine, provided bundle.Bundle) (Entry, error) {
	required := slices.DeleteFunc(Required(settings), func(p string) bool {
		return slices.ContainsFunc(provided, func(f bundle.File) bool { return f.Path == p })
	})
	files, label, err := listFiles(parts, required)
	switch {
	case err != nil:
		return Entry{}, err
	case len(files) == 0:
		return Entry{}, input.Errorf("%s has no files, or only hidden ones; hand in your bot's file, its folder or a zip of that", label)
	case len(files) > MaxFiles:
		return Entry{}, ErrTooManyFiles
	}
	if err := checkPaths(files); err != nil {
		return Entry{}, err
	}
	if err := arrange(files, required); err != nil {
		return Entry{}, err
	}
	list, err := hashFiles(files, slices.Concat(programOf(settings.Command), programOf(settings.BuildCommand)))
	return Entry{label, list}, err
}

// listFiles returns the parts that are worth keeping, or the files of a zip that came alone.
func listFiles(parts []Part, required []string) (files []file, label string, err error) {
	contents := make(map[string]*io.SectionReader, len(parts))
	for _, part := range parts {
		p, err := pathOf(part.Path, "the entry")
		if err != nil {
			return nil, "", err
		} else if p == "." {
			continue // a form whose field was left empty
		}
		contents[p] = part.Content
		files = append(files, file{path: p, open: func() (io.ReadCloser, error) {
			return io.NopCloser(io.NewSectionReader(part.Content, 0, part.Content.Size())), nil
		}})
	}
	files = dropIgnored(files)
	label = labelOf(files)
	if len(files) != 1 || slices.ContainsFunc(required, func(p string) bool { return path.Ext(p) != "" && sameType(p, files[0].path) }) {
		return files, label, nil
	}
	switch kind, name := archiveKind(files[0]), path.Base(files[0].path); kind {
	case "":
	case "zip":
		files, err = unzip(name, contents[files[0].path])
	default:
		err = input.Errorf("%.100q is a %s archive, which cannot be opened here; hand in a .zip, or the folder itself", name, kind)
	}
	return files, label, err
}

func labelOf(files []file) string {
	switch top := topFolder(files); {
	case len(files) == 0:
		return "the upload"
	case top != "":
		return fmt.Sprintf("%.100s", report.Printable(strings.TrimSuffix(top, "/")))
	case len(files) == 1:
		return fmt.Sprintf("%.100s", report.Printable(files[0].path))
	}
	return report.Plural(int64(len(files)), "file")
}

// archiveKind tells an archive by its first bytes, or a zip that is damaged by its name. It returns "" for any other file.
func archiveKind(f file) string {
	const tarMarkAt = 257
	start, _ := readStart(f, tarMarkAt+6) // hashing meets the same failure
	for mark, kind := range map[string]string{
		"\x1f\x8b": "gzip", "Rar!\x1a\x07": "RAR", "7z\xbc\xaf\x27\x1c": "7z", "\xfd7zXZ\x00": "xz", "\x28\xb5\x2f\xfd": "zstd", "BZh91AY&SY": "bzip2",
	} {
		if bytes.HasPrefix(start, []byte(mark)) {
			return kind
		}
	}
	switch mark := string(start[min(len(start), tarMarkAt):]); {
	case mark == "ustar\x00" || mark == "ustar ":
		return "tar"
	// A .jar or a model's weights may be a zip too, and must stay whole.
	case sameType(f.path, ".zip") || path.Ext(f.path) == "" && bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return "zip"
	}
	return ""
}

func sameType(a, b string) bool { return strings.EqualFold(path.Ext(a), path.Ext(b)) }

func readStart(f file, size int64) ([]byte, error) {
	content, err := f.open()
	if err != nil {
		return nil, f.explain(err)
	}
	defer content.Close()
	start, err := io.ReadAll(io.LimitReader(content, size))
	return start, f.explain(err)
}

func (f file) explain(err error) error {
	if err == nil || f.zipped == nil {
		return err
	}
	return input.Errorf("the zip is damaged at %.200q; make it again, or hand in the folder itself", f.path)
}

// hashFiles reads every file, and so finds its true size. Browsers and Windows lose the permission to run a file, so
// that goes to the programs that are named, to scripts and to executables, whatever a zip says.
func hashFiles(files []file, programs []string) (list bundle.Bundle, _ error) {
	left, buffer := int64(MaxUnpackedMiB<<20), make([]byte, 32<<10)
	for _, f := range files {
		start, err := readStart(f, 4)
		if err != nil {
			return nil, err
		}
		content, err := f.open()
		if err != nil {
			return nil, f.explain(err)
		}
		sum := sha256.New()
		size, err := io.CopyBuffer(sum, io.LimitReader(content, left+1), buffer)
		content.Close()
		if left -= size; err != nil {
			return nil, f.explain(err)
		} else if left < 0 {
			return nil, ErrUnpackedTooLarge
		}
		run := slices.Contains(programs, f.path) || bytes.HasPrefix(start, []byte("#!")) || string(start) == "\x7fELF"
		list = append(list, bundle.File{Path: f.path, Hash: hex.EncodeToString(sum.Sum(nil)), Size: size, Run: run, Content: f.open})
	}
	slices.SortFunc(list, func(a, b bundle.File) int { return strings.Compare(a.Path, b.Path) })
	return list, nil
}
