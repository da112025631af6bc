package handin

import (
	"archive/zip"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Store gives stored files by their hashes.
type Store interface {
	File(ctx context.Context, hash string) ([]byte, error)
	CopyFile(ctx context.Context, hash string, w io.Writer) error
}

// Folder is a stored list of files, and the name of the folder to put them in.
type Folder struct{ Name, Files string }

// FinalEntries returns a folder for each entrant, with the entry that is in play. One without such an entry has none.
func FinalEntries(view *report.HostView) (folders []Folder) {
	for _, e := range view.Entrants {
		if e.Files != "" {
			folders = append(folders, Folder{e.Name, e.Files})
		}
	}
	return folders
}

// WriteZip writes folders to a zip, under names that differ and are safe on any system.
func WriteZip(ctx context.Context, w io.Writer, store Store, folders []Folder) error {
	archive, taken := zip.NewWriter(w), names{}
	for _, folder := range folders {
		if err := writeFolder(ctx, archive, store, taken.unique(safeName(folder.Name), ""), folder.Files); err != nil {
			return fmt.Errorf("the entry of %s: %w", folder.Name, err)
		}
	}
	return archive.Close()
}

func writeFolder(ctx context.Context, archive *zip.Writer, store Store, folder, hash string) error {
	data, err := store.File(ctx, hash)
	if err != nil {
		return err
	}
	list, err := bundle.Decode(data)
	if err != nil {
		return err
	}
	taken := names{}
	for _, f := range list {
		parts := strings.Split(f.Path, "/")
		for i, part := range parts {
			parts[i] = safeName(part)
		}
		name := path.Join(parts...)
		header := &zip.FileHeader{Name: folder + "/" + taken.unique(strings.TrimSuffix(name, path.Ext(name)), path.Ext(name)), Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(map[bool]fs.FileMode{false: 0o644, true: 0o755}[f.Run])
		content, err := archive.CreateHeader(header)
		if err == nil {
			err = store.CopyFile(ctx, f.Hash, content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var windowsDevice = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)`)

// safeName returns a name that Linux, macOS and Windows all take as that of one plain file or folder.
func safeName(name string) string {
	name = strings.TrimRight(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, name), ". ")
	if windowsDevice.MatchString(name) || strings.HasPrefix(name, ".") {
		return "_" + name
	}
	return cmp.Or(name, "_")
}

// names has those that are taken, in lower case, since macOS and Windows do not tell case apart.
type names map[string]bool

func (taken names) unique(stem, extension string) string {
	name := stem + extension
	for n := 2; taken[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s (%d)%s", stem, n, extension)
	}
	taken[strings.ToLower(name)] = true
	return name
}
