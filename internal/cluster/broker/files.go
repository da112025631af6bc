package broker

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// fileTimeout lets the largest allowed file travel at about a megabyte a second.
const fileTimeout = 30 * time.Minute

// Files returns the sizes, by hash, of the files stored before a time. A zero time takes all files.
// A store that has lost its bucket has none.
func (c *Conn) Files(ctx context.Context, before time.Time) (sizes map[string]int64, err error) {
	sizes, _, err = c.FilesAndNewLists(ctx, before)
	return sizes, err
}

// FilesAndNewLists is Files, with the hashes of the lists that PutList has stored or renewed since that time.
func (c *Conn) FilesAndNewLists(ctx context.Context, before time.Time) (sizes map[string]int64, lists []string, err error) {
	err = c.withFiles(ctx, func(ctx context.Context, files jetstream.ObjectStore) error {
		list, err := files.List(ctx)
		sizes, lists = map[string]int64{}, nil
		for _, info := range list {
			if before.IsZero() || info.ModTime.Before(before) {
				sizes[info.Name] = int64(info.Size)
			} else if info.Description == listDescription {
				lists = append(lists, info.Name)
			}
		}
		if errors.Is(err, jetstream.ErrNoObjectsFound) {
			return nil
		}
		return err
	})
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		return nil, nil, nil
	}
	return sizes, lists, err
}

// RemoveFile deletes a stored file.
func (c *Conn) RemoveFile(ctx context.Context, hash string) error {
	return c.withFiles(ctx, func(ctx context.Context, files jetstream.ObjectStore) error { return files.Delete(ctx, hash) })
}

// FileIsLost reports whether the store has neither a file nor a note of its removal.
func (c *Conn) FileIsLost(ctx context.Context, hash string) (bool, error) {
	err := c.withFiles(ctx, func(ctx context.Context, files jetstream.ObjectStore) error {
		_, err := RetryValue(ctx, c.JS, func(ctx context.Context) (*jetstream.ObjectInfo, error) {
			return files.GetInfo(ctx, hash, jetstream.GetObjectInfoShowDeleted())
		})
		return err
	})
	if errors.Is(err, jetstream.ErrObjectNotFound) || errors.Is(err, jetstream.ErrBucketNotFound) {
		return true, nil
	}
	return false, err
}

// DropFile removes what is left of a file that is damaged or lost, and leaves a note of its removal.
func (c *Conn) DropFile(ctx context.Context, hash string) error {
	return c.withFiles(ctx, func(ctx context.Context, files jetstream.ObjectStore) error {
		if _, err := files.PutBytes(ctx, hash, nil); err != nil { // only a file that exists can be deleted
			return err
		}
		return files.Delete(ctx, hash)
	})
}

// CopyFile writes a stored file to w, and fails if the bytes written do not match the hash.
func (c *Conn) CopyFile(ctx context.Context, hash string, w io.Writer) error {
	sum, written := sha256.New(), int64(0)
	err := c.Download(ctx, hash, func(r io.Reader) error {
		// A retry reads from the start of the file, so skip what w already has.
		if _, err := io.CopyN(io.Discard, r, written); err != nil {
			return err
		}
		n, err := io.Copy(io.MultiWriter(w, sum), r)
		written += n
		return err
	})
	if err == nil && hex.EncodeToString(sum.Sum(nil)) != hash {
		return fmt.Errorf("%s does not match its hash: %w", hash, ErrFileDamaged)
	}
	return err
}

// VerifyFile reads a stored file, and fails with ErrFileDamaged unless it is whole.
func (c *Conn) VerifyFile(ctx context.Context, hash string) error {
	// Counting first spares the seconds that a download waits for a missing chunk.
	err := c.withFiles(ctx, func(ctx context.Context, files jetstream.ObjectStore) error {
		info, err := files.GetInfo(ctx, hash)
		var isWhole func(*jetstream.ObjectInfo) bool
		if err == nil {
			isWhole, err = c.countChunks(ctx, []*jetstream.ObjectInfo{info})
		}
		if err == nil && !isWhole(info) {
			if now, err := files.GetInfo(ctx, hash); err == nil && now.NUID == info.NUID { // it was not replaced meanwhile
				return ErrFileDamaged
			}
		}
		return nil // the download meets any other failure, and retries
	})
	if err != nil {
		return err
	}
	return c.CopyFile(ctx, hash, io.Discard)
}

// GetObject is store.GetBytes, except that it returns when ctx is cancelled. The
// library's own reads wait on until the context's deadline.
func GetObject(ctx context.Context, store jetstream.ObjectStore, name string) ([]byte, error) {
	r, w := io.Pipe()
	defer r.Close()
	defer context.AfterFunc(ctx, func() { w.CloseWithError(context.Cause(ctx)) })()
	go func() {
		object, err := store.Get(ctx, name)
		if err == nil {
			defer object.Close()
			_, err = io.Copy(w, object)
		}
		w.CloseWithError(err)
	}()
	return io.ReadAll(r)
}

func (c *Conn) withFiles(ctx context.Context, use func(context.Context, jetstream.ObjectStore) error) error {
	err := c.RetryOnReconnect(ctx, func(ctx context.Context) error {
		files, err := RetryValue(ctx, c.JS, func(ctx context.Context) (jetstream.ObjectStore, error) {
			return c.JS.ObjectStore(ctx, wire.FileBucket)
		})
		if err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, fileTimeout)
		defer cancel()
		return use(ctx, files)
	})
	if err != nil {
		return fmt.Errorf("the file store: %w", err)
	}
	return nil
}
