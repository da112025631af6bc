package broker

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// FileGrace is how long an unused file is kept, since its config may be about to be submitted.
const FileGrace = time.Hour

var renewAfter = FileGrace / 2

// So many files are asked about, and stored, at once. That hides the time of a round trip.
const lookupsAtOnce, putsAtOnce = 64, 8

// listDescription marks a stored list of files, whose grace covers those files too.
const listDescription = "list"

var errWrongContent = errors.New("it changed while it was being read; try again")

// Upload is a file to be stored under its hash.
type Upload struct {
	Hash string
	// Name is for errors, and may be empty.
	Name string
	// Open may be called more than once, and on any goroutine.
	Open func() (io.ReadCloser, error)
}

func (u Upload) explain(err error) error {
	if err == nil || u.Name == "" {
		return err
	}
	return fmt.Errorf("sending %s: %w", u.Name, err)
}

// grace says what keeps a file until its config is submitted.
type grace string

const (
	ownGrace    grace = "own"
	graceAsList grace = "list"
	// graceOfList spares a write for each of thousands of files that are stored already.
	graceOfList grace = "listed"
)

func uploadOf(hash string, data []byte) Upload {
	return Upload{Hash: hash, Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }}
}

// PutFile stores data under its hash, unless it is there already.
func (c *Conn) PutFile(ctx context.Context, hash string, data []byte) error {
	return c.put(ctx, ownGrace, uploadOf(hash, data))
}

// PutFrom is PutFile for content that open provides. It may call open more than once.
func (c *Conn) PutFrom(ctx context.Context, hash string, open func() (io.ReadCloser, error)) error {
	return c.put(ctx, ownGrace, Upload{Hash: hash, Open: open})
}

// PutList stores a list of files under its hash, and those of the files that the store lacks.
func (c *Conn) PutList(ctx context.Context, hash string, list []byte, files []Upload) error {
	// The list comes first, so that no file is pruned after it has been found.
	if err := c.put(ctx, graceAsList, uploadOf(hash, list)); err != nil {
		return err
	}
	return c.put(ctx, graceOfList, files...)
}

func (c *Conn) put(ctx context.Context, g grace, uploads ...Upload) error {
	byHash, hashes := make(map[string]Upload, len(uploads)), make([]string, 0, len(uploads))
	for _, u := range uploads {
		if _, twice := byHash[u.Hash]; !twice {
			byHash[u.Hash], hashes = u, append(hashes, u.Hash)
		}
	}
	if c.Caller.Role == wire.Author {
		return c.putThroughCoordinator(ctx, g, hashes, byHash)
	}
	return c.withFiles(ctx, func(ctx context.Context, files jetstream.ObjectStore) error {
		lacking, err := c.lacking(ctx, files, g, hashes)
		if err != nil {
			return err
		}
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(putsAtOnce)
		for _, hash := range lacking {
			group.Go(func() error { return byHash[hash].explain(store(ctx, files, g, byHash[hash])) })
		}
		return group.Wait()
	})
}

// lacking returns the hashes of the files that are not stored whole, and starts the grace of the others again.
func (c *Conn) lacking(ctx context.Context, files jetstream.ObjectStore, g grace, hashes []string) (lacking []string, err error) {
	infos := make([]*jetstream.ObjectInfo, len(hashes))
	group, asking := errgroup.WithContext(ctx)
	workers := min(lookupsAtOnce, len(hashes))
	for first := range workers {
		group.Go(func() error {
			for i := first; i < len(hashes); i += workers {
				info, err := RetryValue(asking, c.JS, func(ctx context.Context) (*jetstream.ObjectInfo, error) { return files.GetInfo(ctx, hashes[i]) })
				if err == nil && hasHash(info, hashes[i]) {
					infos[i] = info
				} else if err != nil && !errors.Is(err, jetstream.ErrObjectNotFound) {
					return err
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	isWhole, err := c.countChunks(ctx, slices.DeleteFunc(slices.Clone(infos), func(info *jetstream.ObjectInfo) bool { return info == nil }))
	for i := 0; i < len(infos) && err == nil; i++ {
		switch info := infos[i]; {
		case info == nil || !isWhole(info):
			lacking = append(lacking, hashes[i])
		case g == graceAsList && info.Description != listDescription:
			info.Description = listDescription
			fallthrough
		case g != graceOfList && time.Since(info.ModTime) > renewAfter:
			err = files.UpdateMeta(ctx, info.Name, info.ObjectMeta)
		}
	}
	return lacking, err
}

// countChunks returns a function that tells whether the store has all of one of some files. Damage may have taken a part.
func (c *Conn) countChunks(ctx context.Context, infos []*jetstream.ObjectInfo) (isWhole func(*jetstream.ObjectInfo) bool, err error) {
	const prefix, fewFiles = "$O." + wire.FileBucket + ".C.", 8
	counts := map[string]uint64{}
	if len(infos) > fewFiles {
		counts, err = CountMessages(ctx, c.JS, FileStream, prefix+">")
	}
	for i := 0; len(infos) <= fewFiles && i < len(infos) && err == nil; i++ {
		var one map[string]uint64
		subject := prefix + infos[i].NUID
		one, err = CountMessages(ctx, c.JS, FileStream, subject)
		counts[subject] = one[subject]
	}
	return func(info *jetstream.ObjectInfo) bool { return counts[prefix+info.NUID] == uint64(info.Chunks) }, err
}

func hasHash(info *jetstream.ObjectInfo, hash string) bool {
	sum, err := jetstream.DecodeObjectDigest(info.Digest)
	return err == nil && hex.EncodeToString(sum) == hash
}

// store leaves the bucket as it was unless the content has the hash.
func store(ctx context.Context, files jetstream.ObjectStore, g grace, u Upload) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	content, err := u.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	meta := jetstream.ObjectMeta{Name: u.Hash}
	if g == graceAsList {
		meta.Description = listDescription
	}
	_, err = files.Put(ctx, meta, &checkedReader{content, sha256.New(), u.Hash})
	return err
}

// checkedReader fails at the end unless it has read content with a hash. It fills each buffer, since the object
// store makes a message of every read.
type checkedReader struct {
	content io.Reader
	sum     hash.Hash
	want    string
}

func (r *checkedReader) Read(buffer []byte) (n int, err error) {
	for more := 0; n < len(buffer) && err == nil; n += more {
		more, err = r.content.Read(buffer[n:])
	}
	r.sum.Write(buffer[:n])
	if errors.Is(err, io.EOF) && hex.EncodeToString(r.sum.Sum(nil)) != r.want {
		return n, errWrongContent
	}
	return n, err
}
