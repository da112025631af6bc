// Package bundle lists the files that travel with an engine.
package bundle

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
)

// Bounds on one engine's files.
const (
	MaxFiles = 10_000
	MaxGiB   = 2
)

// File describes one file for a worker to recreate.
type File struct {
	Path string `json:"path"` // with slashes, from the engine's directory
	Hash string `json:"hash"`
	Size int64  `json:"size"`
	Run  bool   `json:"run,omitempty"` // whether it is executable
	// Content has the bytes of a file that is not on disk, such as a commit's, on the machine that collected it.
	Content Content `json:"-"`
}

// Content is a source of one file's bytes.
type Content interface {
	Open() (io.ReadCloser, error)
}

// Bundle lists an engine's files, sorted by path. Its encoding is hashed into an engine's identity.
type Bundle []File

// Encode returns the bundle's stored form.
func (b Bundle) Encode() []byte {
	data, _ := json.Marshal(b) // strings and integers always encode
	return data
}

// Hash returns the name under which the file store keeps data.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

var hashForm = regexp.MustCompile(`^[0-9a-f]{64}$`)

// IsHash reports whether text has the form of a Hash, and so is safe as a file's name.
func IsHash(text string) bool { return hashForm.MatchString(text) }

// Decode reverses Encode. It checks every path and size, as the data may be hostile.
func Decode(data []byte) (b Bundle, err error) {
	if json.Unmarshal(data, &b) != nil {
		return nil, errors.New("the list of files is damaged")
	}
	var size int64
	for i, f := range b {
		if !fs.ValidPath(f.Path) || !filepath.IsLocal(f.Path) || f.Path == "." {
			return nil, fmt.Errorf("the path %.200q would leave the engine's directory", f.Path)
		}
		if !IsHash(f.Hash) || f.Size < 0 || f.Size > MaxGiB<<30 || i > 0 && f.Path <= b[i-1].Path {
			return nil, fmt.Errorf("the entry of %.200q in the list of files is damaged", f.Path)
		}
		size += f.Size
	}
	return b, checkSize(len(b), size)
}

func checkSize(files int, size int64) error {
	if files > MaxFiles || size > MaxGiB<<30 {
		return fmt.Errorf("the files are more than the limit of %d, or of %d GiB, for one engine", MaxFiles, MaxGiB)
	}
	return nil
}
