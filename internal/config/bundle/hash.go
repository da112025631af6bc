package bundle

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"
)

// hashes caches files' hashes, so that a large weights file is not read at every start of an engine.
var hashes sync.Map // path to hashed

type hashed struct {
	info fs.FileInfo
	sum  []byte
}

// HashFile returns the SHA-256 of a regular file.
func HashFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file", path)
	}
	if entry, ok := hashes.Load(path); ok {
		known := entry.(hashed)
		if os.SameFile(known.info, info) && known.info.Size() == info.Size() && known.info.ModTime().Equal(info.ModTime()) {
			return known.sum, nil
		}
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	digest := sha256.New()
	if _, err := io.Copy(digest, f); err != nil {
		return nil, err
	}
	sum := digest.Sum(nil)
	// A file written just now could change again within the same timestamp.
	if time.Since(info.ModTime()) > 2*time.Second {
		hashes.Store(path, hashed{info, sum})
	}
	return sum, nil
}
