package broker

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"mime/multipart"
	"slices"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/input"
)

// Whoever may write to the bucket can replace any file in it. So an author's files go through the coordinator,
// which stores content only under its own hash.

// maxHashes keeps a lackingRequest within one message.
const maxHashes = 5000

type lackingRequest struct {
	Grace  grace    `json:"grace"`
	Hashes []string `json:"hashes"`
}

// uploadRequest is followed by a multipart form, with a file under each hash.
type uploadRequest struct {
	Grace    grace  `json:"grace"`
	Boundary string `json:"boundary"`
}

func (c *Conn) putThroughCoordinator(ctx context.Context, g grace, hashes []string, byHash map[string]Upload) error {
	for hashes := range slices.Chunk(hashes, maxHashes) {
		err := retry.Policy{If: func(err error) bool { return errors.Is(err, errBrokenOff) }, Tries: 3}.Do(ctx, func() error {
			lacking, err := Call[[]string](ctx, c, wire.LackingSubject, lackingRequest{g, hashes})
			if err != nil || len(lacking) == 0 {
				return err
			}
			boundary := multipart.NewWriter(nil).Boundary()
			return c.Send(ctx, wire.UploadSubject, uploadRequest{g, boundary}, func(w io.Writer) error {
				form := multipart.NewWriter(w)
				err := form.SetBoundary(boundary)
				for _, hash := range lacking {
					if u, offered := byHash[hash]; offered && err == nil {
						err = writePart(form, u)
					}
				}
				if err != nil {
					return err
				}
				return form.Close()
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func writePart(form *multipart.Writer, u Upload) error {
	content, err := u.Open()
	if err != nil {
		return u.explain(err)
	}
	defer content.Close()
	part, err := form.CreateFormFile(u.Hash, cmp.Or(u.Name, u.Hash))
	if err == nil {
		_, err = io.Copy(part, content)
	}
	return err
}

// ServeUploads stores authors' files until ctx ends. canStore fails while no file should be taken.
func ServeUploads(ctx context.Context, c *Conn, canStore func() error) ([]*nats.Subscription, error) {
	asking, err := ServeCallers(c, wire.LackingSubject, func(_ wire.Caller, request lackingRequest) (lacking []string, err error) {
		if len(request.Hashes) > maxHashes || slices.ContainsFunc(request.Hashes, func(hash string) bool { return !bundle.IsHash(hash) }) {
			return nil, input.Errorf("ask about at most %d files, each by its SHA-256", maxHashes)
		}
		err = c.withFiles(ctx, func(ctx context.Context, files jetstream.ObjectStore) (err error) {
			lacking, err = c.lacking(ctx, files, request.Grace, request.Hashes)
			return err
		})
		return lacking, err
	})
	if err != nil {
		return asking, err
	}
	sending, err := ServeTransfers(ctx, c, wire.UploadSubject, func(ctx context.Context, _ wire.Caller, request uploadRequest, stream io.ReadWriter) error {
		return c.storeForm(ctx, request, stream, canStore)
	})
	return append(asking, sending...), err
}

// storeForm gathers small files in memory, to store many at once, and streams the others.
func (c *Conn) storeForm(ctx context.Context, request uploadRequest, stream io.Reader, canStore func() error) error {
	const smallFile, batchSize = 64 << 10, 128
	var batch []Upload
	for form := multipart.NewReader(stream, request.Boundary); ; {
		part, err := form.NextRawPart()
		if err == io.EOF { //nolint:errorlint // a form that is cut short gives an error that wraps this one
			_, err = io.Copy(io.Discard, stream) // until the sender finishes
			return cmp.Or(err, c.put(ctx, request.Grace, batch...))
		} else if err == nil && len(batch) == 0 {
			err = canStore()
		}
		if err != nil {
			return err
		} else if !bundle.IsHash(part.FormName()) {
			return input.Errorf("%.70q is not a file's SHA-256", part.FormName())
		}
		start, err := io.ReadAll(io.LimitReader(part, smallFile))
		if err != nil {
			return err
		}
		u := uploadOf(part.FormName(), start)
		if len(start) == smallFile {
			// Content that is too long, or is opened again, does not match its hash.
			content := io.LimitReader(io.MultiReader(bytes.NewReader(start), part), bundle.MaxGiB<<30)
			u.Open = func() (io.ReadCloser, error) { return io.NopCloser(content), nil }
		}
		u.Name = part.FileName()
		batch = append(batch, u)
		if len(start) == smallFile || len(batch) == batchSize {
			if err := c.put(ctx, request.Grace, batch...); err != nil {
				return err
			}
			batch = nil
		}
	}
}
