package broker

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// Files are read a chunk at a time by direct gets. The object store's own Get makes a
// consumer, and a worker that may make one can have messages delivered to any subject.
const getFileSubject = "$JS.API.DIRECT.GET." + FileStream

// File fetches a file that PutFile stored. For an empty hash it returns nil.
func (c *Conn) File(ctx context.Context, hash string) (data []byte, err error) {
	if hash == "" {
		return nil, nil
	}
	err = c.Download(ctx, hash, func(r io.Reader) (err error) {
		data, err = io.ReadAll(r)
		return err
	})
	return data, err
}

// Download passes a stored file to use, which is called again if the
// connection breaks or the file is replaced. Download does not check the hash.
func (c *Conn) Download(ctx context.Context, hash string, use func(io.Reader) error) error {
	err := c.RetryOnReconnect(ctx, func(ctx context.Context) error {
		// When two clients upload one file at once, the second removes the first's chunks.
		var d *download
		return retry.Policy{If: func(error) bool { return d.notFound }, Tries: 5}.Do(ctx, func() error {
			d = &download{ctx: ctx, conn: c}
			return d.passTo(hash, use)
		})
	})
	if err != nil {
		return fmt.Errorf("the file store: %w", err)
	}
	return nil
}

func (d *download) passTo(hash string, use func(io.Reader) error) error {
	msg, err := d.get(`{"last_by_subj":"$O.%s.M.%s"}`, wire.FileBucket, base64.URLEncoding.EncodeToString([]byte(hash)))
	if err == nil {
		err = json.Unmarshal(msg.Data, &d.info)
	}
	if err != nil {
		return err
	} else if d.info.Deleted {
		return ErrNoFile
	}
	return use(d)
}

// Errors of reading a stored file.
var (
	ErrNoFile      = errors.New("it has no such file; submit the config again")
	ErrFileDamaged = errors.New(`a stored book or engine's file is damaged; submit the config again, or run "outflank repair"`)
)

// download reads one stored file.
type download struct {
	ctx  context.Context
	conn *Conn
	// info.Chunks counts down the chunks that are left to read.
	info     jetstream.ObjectInfo
	position uint64
	chunk    []byte
	notFound bool
}

// get fetches one message of the bucket. It retries, since a replica may lag or be gone.
func (d *download) get(request string, args ...any) (msg *nats.Msg, err error) {
	var timeout time.Duration
	err = retry.Policy{Tries: 5, Every: 250 * time.Millisecond}.Do(d.ctx, func() (err error) {
		timeout += time.Second
		attempt, cancel := context.WithTimeout(d.ctx, timeout)
		defer cancel()
		msg, err = d.conn.NATS.RequestWithContext(attempt, getFileSubject, fmt.Appendf(nil, request, args...))
		if err == nil && msg.Header.Get("Status") != "" {
			return ErrNoFile
		}
		return err
	})
	d.notFound = errors.Is(err, ErrNoFile)
	return msg, err
}

func (d *download) Read(buffer []byte) (int, error) {
	if len(d.chunk) == 0 {
		if d.info.Chunks == 0 {
			return 0, io.EOF
		}
		msg, err := d.get(`{"seq":%d,"next_by_subj":"$O.%s.C.%s"}`, d.position+1, wire.FileBucket, d.info.NUID)
		if err == nil {
			d.position, err = strconv.ParseUint(msg.Header.Get(jetstream.SequenceHeader), 10, 64)
		}
		if errors.Is(err, ErrNoFile) {
			return 0, ErrFileDamaged
		} else if err != nil {
			return 0, err
		}
		d.chunk, d.info.Chunks = msg.Data, d.info.Chunks-1
	}
	n := copy(buffer, d.chunk)
	d.chunk = d.chunk[n:]
	return n, nil
}
