package handin

import (
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/input"
)

const (
	// maxListingBytes bounds a zip's list of files, which takes several times as much memory once it is read.
	maxListingBytes = 3 << 20
	maxLinksInARow  = 8
	encryptedFlag   = 1
	deflate64       = 9
)

// meteredReader fails once more than left bytes have been read, unless the meter is off.
type meteredReader struct {
	io.ReaderAt
	left int
	off  bool
}

func (m *meteredReader) ReadAt(buffer []byte, offset int64) (int, error) {
	if !m.off {
		if m.left -= len(buffer); m.left < 0 {
			return 0, ErrTooManyFiles
		}
	}
	return m.ReaderAt.ReadAt(buffer, offset)
}

// unzip lists the files of a zip that are worth keeping. A link stands for a copy of its target.
func unzip(name string, content *io.SectionReader) ([]file, error) {
	meter := &meteredReader{ReaderAt: content, left: maxListingBytes}
	archive, err := zip.NewReader(meter, content.Size())
	meter.off = true
	if errors.Is(err, ErrTooManyFiles) || err == nil && len(archive.File) > MaxParts {
		return nil, ErrTooManyFiles
	} else if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, input.Errorf("%.100q is damaged, cut short or no zip; make the zip again, or hand in the folder itself", name)
	}
	var files []file
	for _, f := range archive.File {
		p, err := pathOf(f.Name, "the zip")
		if err != nil {
			return nil, err
		}
		if p != "." && !f.Mode().IsDir() && !strings.HasSuffix(f.Name, `\`) {
			files = append(files, file{path: p, open: f.Open, zipped: f})
		}
	}
	if files = dropIgnored(files); len(files) > MaxFiles {
		return nil, ErrTooManyFiles
	}
	if err := checkReadable(files); err != nil {
		return nil, err
	}
	for i := range files {
		target, err := followLinks(files, files[i])
		if err != nil {
			return nil, err
		}
		files[i].open = target.open
	}
	return files, nil
}

// checkReadable goes by what the zip says of itself, which spares unpacking one that owns up to its size.
func checkReadable(files []file) error {
	var size uint64
	for _, f := range files {
		size += min(f.zipped.UncompressedSize64, MaxUnpackedMiB<<20+1)
		switch method := f.zipped.Method; {
		case f.zipped.Flags&encryptedFlag != 0:
			return input.Errorf("%.200q is encrypted; make the zip again without a password", f.path)
		case method == deflate64:
			return input.Errorf("%.200q is packed with Deflate64; make the zip again with the method Deflate, or hand in the folder itself", f.path)
		case method != zip.Store && method != zip.Deflate:
			return input.Errorf("%.200q is packed in an unusual way (method %d); make the zip again with the method Deflate, or hand in the folder itself", f.path, method)
		case size > MaxUnpackedMiB<<20:
			return ErrUnpackedTooLarge
		}
	}
	return nil
}

// followLinks returns the file that a link leads to, or f itself if it is no link.
func followLinks(files []file, f file) (file, error) {
	link := f.path
	for hops := 0; f.zipped.Mode()&fs.ModeSymlink != 0; hops++ {
		text, err := readStart(f, maxPathBytes)
		if err != nil {
			return f, err
		}
		to := slashed(string(text))
		target, inside := cleanPath(path.Dir(f.path) + "/" + to)
		if !inside || path.IsAbs(to) || driveLetter.MatchString(to) {
			return f, input.Errorf("the link %.200q leads out of the zip, to %.200q; put the file itself in its place", f.path, to)
		}
		at := slices.IndexFunc(files, func(other file) bool { return other.path == target })
		if at < 0 || hops == maxLinksInARow {
			return f, input.Errorf("the link %.200q leads to no file in the zip; put the files themselves in its place", link)
		}
		f = files[at]
	}
	return f, nil
}
