package connect

import (
	"context"
	"io"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config"
)

// Upload stores a config's opening book and engine files where workers can fetch them.
func Upload(ctx context.Context, conn *broker.Conn, c *config.Config) error {
	if c.Book == nil && len(c.Bundles) == 0 {
		return nil
	}
	// A coordinator creates the file store, so wait until one answers.
	if _, err := broker.Call[struct{}](ctx, conn, wire.PingSubject, nil); err != nil {
		return err
	}
	if err := UploadEngines(ctx, conn, c); err != nil || c.Book == nil {
		return err
	}
	return conn.PutFile(ctx, c.Spec.Openings.Book, c.Book)
}

// UploadEngines stores the files of a config's engines, without waiting for a coordinator.
func UploadEngines(ctx context.Context, conn *broker.Conn, c *config.Config) error {
	for hash, list := range c.Bundles {
		files := make([]broker.Upload, len(list))
		for i, f := range list {
			files[i] = broker.Upload{Hash: f.Hash, Name: f.Path, Open: func() (io.ReadCloser, error) { return c.Open(f.Hash) }}
		}
		if err := conn.PutList(ctx, hash, list.Encode(), files); err != nil {
			return err
		}
	}
	return nil
}
