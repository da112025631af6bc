package broker

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/wire"
)

const fileTimeout = 2 * time.Minute

// PutFile stores data under its hash, unless it is there already.
func (c *Conn) PutFile(ctx context.Context, hash string, data []byte) error {
	return c.withFiles(ctx, func(ctx context.Context, files jetstream.ObjectStore) error {
		_, err := files.GetInfo(ctx, hash)
		if errors.Is(err, jetstream.ErrObjectNotFound) {
			_, err = files.PutBytes(ctx, hash, data)
		}
		return err
	})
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

// GetObject is store.GetBytes, except that it returns when ctx is cancelled.
// The library waits on until the context's deadline.
func GetObject(ctx context.Context, store jetstream.ObjectStore, name string) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = store.GetBytes(ctx, name)
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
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
		return fmt.Errorf("the openings in the file store: %w", err)
	}
	return nil
}
