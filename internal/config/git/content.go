package git

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// Small files stay in memory once they are hashed, which spares a process for each when they are sent.
const (
	maxKeptFile = 1 << 20
	maxKept     = 64 << 20 // for one repository
)

// unknownSize is the size of a blob that a filter has yet to go through.
const unknownSize = -1

// Content is the bytes of a file that git has stored. It is safe for use by several goroutines.
type Content struct {
	// Hash is the SHA-256 of the bytes.
	Hash string
	Size int64

	// The bytes are in data if that has Size of them, or else in the file at path, or else they are read from repo.
	data []byte
	path string
	repo *Repo
	key  blobKey
}

// blobKey is a blob's id. It has the blob's path too if a filter such as git-crypt applies there.
type blobKey struct{ id, filteredPath string }

// Open returns a reader of the bytes.
func (c *Content) Open() (io.ReadCloser, error) {
	switch {
	case int64(len(c.data)) == c.Size:
		return io.NopCloser(bytes.NewReader(c.data)), nil
	case c.path != "":
		return os.Open(c.path)
	case c.key.filteredPath != "":
		return start(c.repo.command("cat-file", "--filters", "--path="+c.key.filteredPath, c.key.id))
	}
	return start(c.repo.command("cat-file", "blob", c.key.id))
}

// Contents returns the content of each file, or nil for one that is on Disk. It fails before it would read more than
// maxBytes. Line endings are as git has stored them, and a pointer of Git LFS stands for its file.
func Contents(files []File, maxBytes int64) ([]*Content, error) {
	byRepo := map[*Repo][]int{}
	for i, f := range files {
		if f.Disk == "" {
			byRepo[f.repo] = append(byRepo[f.repo], i)
		}
	}
	contents := make([]*Content, len(files))
	for r, indexes := range byRepo {
		entries := make([]entry, len(indexes))
		for i, at := range indexes {
			entries[i] = files[at].entry
		}
		keys, err := r.blobKeys(entries)
		if err == nil {
			err = r.readBlobs(keys, entries, maxBytes)
		}
		if err != nil {
			return nil, err
		}
		for i, at := range indexes {
			contents[at] = new(r.contents[keys[i]])
		}
	}
	return contents, nil
}

// blobKeys asks git which of the entries have a filter. That of Git LFS is not run, since it would download.
func (r *Repo) blobKeys(entries []entry) ([]blobKey, error) {
	var paths strings.Builder
	for _, e := range entries {
		paths.WriteString(e.path + "\x00")
	}
	cmd := r.command("check-attr", "--stdin", "-z", "filter")
	cmd.Stdin = strings.NewReader(paths.String())
	out, err := output(cmd)
	if err != nil {
		return nil, err
	}
	answers := records(out) // a path, "filter" and the value, for each entry
	keys := make([]blobKey, len(entries))
	for i, e := range entries {
		keys[i].id = e.id
		if at := 3*i + 2; at < len(answers) && answers[at] != "unspecified" && answers[at] != "unset" && answers[at] != "lfs" {
			keys[i].filteredPath = e.path
		}
	}
	return keys, nil
}

// readBlobs adds to r.contents the keys that it lacks. Each has its entry at the same index.
func (r *Repo) readBlobs(keys []blobKey, entries []entry, maxBytes int64) error {
	if r.contents == nil {
		r.contents = map[blobKey]Content{}
	}
	var ids, paths []string
	for i, key := range keys {
		if _, known := r.contents[key]; known {
			continue
		} else if key.filteredPath == "" {
			ids, paths = append(ids, key.id), append(paths, entries[i].path)
		} else if err := r.readFiltered(key); err != nil {
			return fmt.Errorf("%s: %w", key.filteredPath, err)
		}
	}
	return r.eachBlob(ids, func(i int, size int64, blob io.Reader) error {
		if maxBytes -= size; maxBytes < 0 {
			return fmt.Errorf("with %q the files are more than the limit for one engine; %s", paths[i], LeaveOutAdvice)
		}
		c, err := r.hash(blobKey{id: ids[i]}, size, blob)
		if pointer := lfsPointer.FindSubmatch(c.data); err == nil && pointer != nil {
			c, err = r.lfsContent(paths[i], string(pointer[1]), string(pointer[2]))
		} else if r.kept+c.Size > maxKept {
			c.data = nil
		}
		if err == nil {
			r.contents[blobKey{id: ids[i]}], r.kept = c, r.kept+int64(len(c.data))
		}
		return err
	})
}

func (r *Repo) readFiltered(key blobKey) error {
	blob, err := (&Content{Size: unknownSize, repo: r, key: key}).Open()
	if err != nil {
		return err
	}
	defer blob.Close()
	c, err := r.hash(key, unknownSize, blob)
	if err == nil {
		r.contents[key] = c
	}
	return err
}

// hash reads a blob, and keeps its bytes if they are known to be few.
func (r *Repo) hash(key blobKey, size int64, blob io.Reader) (_ Content, err error) {
	c, sum := Content{Size: size, repo: r, key: key}, sha256.New()
	if size != unknownSize && size <= maxKeptFile {
		c.data = make([]byte, size)
		_, err = io.ReadFull(io.TeeReader(blob, sum), c.data)
	} else {
		c.Size, err = io.Copy(sum, blob)
	}
	c.Hash = hex.EncodeToString(sum.Sum(nil))
	return c, err
}

var lfsPointer = regexp.MustCompile(`^version https://git-lfs\.github\.com/spec/v1\noid sha256:([0-9a-f]{64})\nsize (\d{1,18})\n$`)

// lfsContent finds the file that a pointer stands for. LFS names it by its SHA-256 too, so it need not be read.
func (r *Repo) lfsContent(path, hash, size string) (Content, error) {
	c := Content{Hash: hash}
	c.Size, _ = strconv.ParseInt(size, 10, 64) // the pattern lets only digits through
	storage, _ := r.run("config", "lfs.storage")
	c.path = filepath.Join(fromDir(r.commonDir, cmp.Or(strings.TrimSpace(storage), "lfs")), "objects", hash[:2], hash[2:4], hash)
	if info, err := os.Stat(c.path); err != nil || info.Size() != c.Size {
		return c, fmt.Errorf(`%q is in Git LFS, and this version of it was never fetched; run "git lfs fetch --all", or %s`, path, LeaveOutAdvice)
	}
	return c, nil
}

func (r *Repo) readLinks(ids []string) (targets []string, err error) {
	const maxTarget = 4096
	err = r.eachBlob(ids, func(_ int, _ int64, blob io.Reader) error {
		target, err := io.ReadAll(io.LimitReader(blob, maxTarget))
		targets = append(targets, string(target))
		return err
	})
	return targets, err
}

// eachBlob reads blobs in order, through one process.
func (r *Repo) eachBlob(ids []string, use func(i int, size int64, blob io.Reader) error) error {
	if len(ids) == 0 {
		return nil
	}
	cmd := r.command("cat-file", "--batch", "--buffer")
	cmd.Stdin = strings.NewReader(strings.Join(ids, "\n") + "\n")
	out, err := start(cmd)
	if err != nil {
		return err
	}
	defer out.Close()
	in := bufio.NewReaderSize(out, 64<<10)
	for i, id := range ids {
		header, err := in.ReadString('\n')
		if err != nil {
			return err
		}
		size, err := strconv.ParseInt(strings.TrimPrefix(strings.TrimSpace(header), id+" blob "), 10, 64)
		if err != nil {
			return fmt.Errorf(`the repository lacks the object %s; run "git fetch", or "git fsck" to look for damage`, id)
		}
		blob := &io.LimitedReader{R: in, N: size}
		if err := use(i, size, blob); err != nil {
			return err
		}
		if _, err := in.Discard(int(blob.N) + 1); err != nil { // a newline follows each
			return err
		}
	}
	return nil
}

// stream is the output of a git process. At its end it has the process's error, if any.
type stream struct {
	cmd    *exec.Cmd
	out    io.Reader
	stderr bytes.Buffer
	end    error
}

func start(cmd *exec.Cmd) (_ io.ReadCloser, err error) {
	s := &stream{cmd: cmd}
	cmd.Stderr = &s.stderr
	if s.out, err = cmd.StdoutPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, explain(err, &s.stderr)
	}
	return s, nil
}

func (s *stream) Read(p []byte) (n int, err error) {
	if s.end == nil {
		if n, err = s.out.Read(p); err != nil {
			s.end = cmp.Or(explain(s.cmd.Wait(), &s.stderr), err)
		}
	}
	return n, s.end
}

// Close ends the process, if it is still running.
func (s *stream) Close() error {
	if s.end == nil {
		s.end = os.ErrClosed
		_, _ = s.cmd.Process.Kill(), s.cmd.Wait() // its output is no longer wanted, and nor is its status
	}
	return nil
}
