package broker

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/wire"
)

// This allows the largest file about a megabyte a second.
const fileTimeout = 30 * time.Minute

// PutFile stores data under its hash, unless it is there already.
func (c *Conn) PutFile(ctx context.Context, hash string, data []byte) error {
	return c.put(ctx, hash, func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil })
}

// Upload is PutFile for a file on disk.
func (c *Conn) Upload(ctx context.Context, hash, path string) error {
	if err := c.put(ctx, hash, func() (io.ReadCloser, error) { return os.Open(path) }); err != nil {
		return fmt.Errorf("sending %s: %w", path, err)
	}
	return nil
}

func (c *Conn) put(ctx context.Context, hash string, open func() (io.ReadCloser, error)) error {
	return c.withFiles(ctx, func(ctx context.Context, files jetstream.ObjectStore) error {
		info, err := files.GetInfo(ctx, hash)
		if err == nil && holds(info, hash) || err != nil && !errors.Is(err, jetstream.ErrObjectNotFound) {
			return err
		}
		content, err := open()
		if err != nil {
			return err
		}
		defer content.Close()
		if info, err = files.Put(ctx, jetstream.ObjectMeta{Name: hash}, content); err == nil && !holds(info, hash) {
			return errors.New("it changed while it was being read; try again")
		}
		return err
	})
}

func holds(info *jetstream.ObjectInfo, hash string) bool {
	sum, err := jetstream.DecodeObjectDigest(info.Digest)
	return err == nil && hex.EncodeToString(sum) == hash
}

// File fetches what PutFile stored. An empty hash names no file.
func (c *Conn) File(ctx context.Context, hash string) (data []byte, err error) {
	if hash == "" {
		return nil, nil
	}
	err = c.withFiles(ctx, func(ctx context.Context, files jetstream.ObjectStore) (err error) {
		data, err = GetObject(ctx, files, hash)
		return err
	})
	return data, err
}

// Download passes a stored file to use, which is called again if the
// connection breaks.
func (c *Conn) Download(ctx context.Context, hash string, use func(io.Reader) error) error {
	return c.withFiles(ctx, func(ctx context.Context, files jetstream.ObjectStore) error {
		return readObject(ctx, files, hash, use)
	})
}

// GetObject is store.GetBytes, except that it returns when ctx is cancelled.
func GetObject(ctx context.Context, store jetstream.ObjectStore, name string) (data []byte, err error) {
	err = readObject(ctx, store, name, func(r io.Reader) (err error) {
		data, err = io.ReadAll(r)
		return err
	})
	return data, err
}

// readObject ends use's reads with ctx. The library's own wait on until the
// context's deadline.
func readObject(ctx context.Context, store jetstream.ObjectStore, name string, use func(io.Reader) error) error {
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
	return use(r)
}

func (c *Conn) withFiles(ctx context.Context, use func(context.Context, jetstream.ObjectStore) error) error {
	err := c.Persist(ctx, func(ctx context.Context) error {
		opening, opened := context.WithTimeout(ctx, Patience)
		defer opened()
		files, err := c.JS.ObjectStore(opening, wire.FileBucket)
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
