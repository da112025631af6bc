package broker

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// A transfer moves any number of bytes to or from a coordinator as a series of calls, so that neither side holds
// more than one step's. It is for authors, who have no access to the store itself.
const (
	// stepSize fits in one frame as base64.
	stepSize = 360 << 10
	// A transfer is dropped after transferIdle without a step, or when its caller has maxTransfers newer ones.
	transferIdle = 10 * time.Minute
	maxTransfers = 32
)

var errBrokenOff = errors.New("the transfer was broken off, perhaps by a restart of the coordinator; run the command again")

type transferAction string

const (
	stepOpen   transferAction = "open"
	stepRead   transferAction = "read"
	stepWrite  transferAction = "write"
	stepFinish transferAction = "finish"
	stepCancel transferAction = "cancel"
)

type transferStep struct {
	ID     string         `json:"id"`
	Action transferAction `json:"action"`
	// Data is the request for stepOpen, and the next bytes for stepWrite.
	Data []byte `json:"data,omitempty"`
}

// transfer is the coordinator's side. Its handler has one end of the pipe, and the steps use the other.
type transfer struct {
	*io.PipeReader
	*io.PipeWriter
	cancel context.CancelFunc
	idle   *time.Timer
	// err is the handler's result, once done is closed.
	done chan struct{}
	err  error
}

// transfers has each caller's transfers by id.
type transfers struct {
	mu       sync.Mutex
	byCaller map[wire.Caller]*simplelru.LRU[string, *transfer]
}

// ServeTransfers answers Send or Receive on a subject until ctx ends. handle reads what is sent from stream, or
// writes to it what is to be received.
func ServeTransfers[Request any](ctx context.Context, c *Conn, subject string,
	handle func(ctx context.Context, by wire.Caller, request Request, stream io.ReadWriter) error,
) ([]*nats.Subscription, error) {
	all := &transfers{byCaller: map[wire.Caller]*simplelru.LRU[string, *transfer]{}}
	return ServeCallers(c, subject, func(by wire.Caller, step transferStep) ([]byte, error) {
		if step.Action != stepOpen {
			return all.step(by, step)
		}
		var request Request
		if err := json.Unmarshal(step.Data, &request); err != nil {
			return nil, err
		}
		all.open(ctx, by, step.ID, func(ctx context.Context, stream io.ReadWriter) error { return handle(ctx, by, request, stream) })
		return nil, nil
	})
}

func (all *transfers) open(ctx context.Context, by wire.Caller, id string, handle func(context.Context, io.ReadWriter) error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byCaller[by] == nil {
		all.byCaller[by], _ = simplelru.NewLRU(maxTransfers, func(_ string, t *transfer) { // fails only for a size below 1
			t.idle.Stop()
			t.cancel()
		})
	}
	all.byCaller[by].Remove(id) // the call may be a repeat
	t := &transfer{done: make(chan struct{}), idle: time.AfterFunc(transferIdle, func() { all.drop(by, id) })}
	t.PipeReader, t.PipeWriter = io.Pipe()
	ctx, t.cancel = context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { _ = t.PipeReader.Close() })
	all.byCaller[by].Add(id, t)
	go func() {
		if t.err = handle(ctx, t); t.err != nil && ctx.Err() != nil {
			t.err = errBrokenOff
		}
		close(t.done)
		t.cancel()
	}()
}

func (all *transfers) find(by wire.Caller, id string) (t *transfer, found bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byCaller[by] == nil {
		return nil, false
	}
	return all.byCaller[by].Get(id)
}

func (all *transfers) drop(by wire.Caller, id string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.byCaller[by].Remove(id)
}

// step returns fewer than stepSize bytes for stepRead only at the end.
func (all *transfers) step(by wire.Caller, step transferStep) (data []byte, err error) {
	t, found := all.find(by, step.ID)
	if !found {
		return nil, errBrokenOff
	}
	t.idle.Reset(transferIdle)
	switch step.Action {
	case stepRead:
		data = make([]byte, stepSize)
		var n int
		if n, err = io.ReadFull(t, data); err == nil {
			return data, nil
		}
		data = data[:n]
	case stepWrite:
		if _, err = t.Write(step.Data); err == nil {
			return nil, nil
		}
	case stepFinish:
		_ = t.PipeWriter.Close() // it always succeeds
	default:
		t.cancel()
	}
	<-t.done
	all.drop(by, step.ID)
	return data, t.err
}

// transferClient is the caller's side.
type transferClient struct {
	ctx         context.Context
	conn        *Conn
	subject, id string
	// unread is what is left of the last step's bytes, and ended means that the coordinator has dropped the transfer.
	unread []byte
	ended  bool
}

func (c *Conn) transfer(ctx context.Context, subject string, request any, use func(*transferClient) error) error {
	t := &transferClient{ctx: ctx, conn: c, subject: subject, id: rand.Text()}
	data, err := json.Marshal(request)
	if err == nil {
		_, err = Call[[]byte](ctx, c, subject, transferStep{t.id, stepOpen, data})
	}
	if err != nil {
		return err
	}
	err = use(t)
	if !t.ended {
		data, _ = json.Marshal(transferStep{ID: t.id, Action: stepCancel})
		_ = c.NATS.Publish(c.subjectOf(subject), data) // if this is lost, the transfer ends when it has been idle
	}
	return err
}

func (t *transferClient) step(action transferAction, data []byte) ([]byte, error) {
	reply, err := CallOnce[[]byte](t.ctx, t.conn, t.subject, transferStep{t.id, action, data})
	if errors.Is(err, ErrNoCoordinator) {
		return nil, errBrokenOff
	}
	t.ended = err == nil && (action == stepFinish || action == stepRead && len(reply) < stepSize)
	return reply, err
}

func (t *transferClient) Read(buffer []byte) (n int, err error) {
	if len(t.unread) == 0 && !t.ended {
		if t.unread, err = t.step(stepRead, nil); err != nil {
			return 0, err
		}
	}
	if len(t.unread) == 0 {
		return 0, io.EOF
	}
	n = copy(buffer, t.unread)
	t.unread = t.unread[n:]
	return n, nil
}

func (t *transferClient) Write(data []byte) (n int, err error) {
	for n < len(data) {
		part := data[n:min(len(data), n+stepSize)]
		if _, err := t.step(stepWrite, part); err != nil {
			return n, err
		}
		n += len(part)
	}
	return n, nil
}

// Receive passes to read what the coordinator writes for a request.
func (c *Conn) Receive(ctx context.Context, subject string, request any, read func(io.Reader) error) error {
	return c.transfer(ctx, subject, request, func(t *transferClient) error { return read(t) })
}

// Send gives the coordinator what write writes, and waits until it has been dealt with.
func (c *Conn) Send(ctx context.Context, subject string, request any, write func(io.Writer) error) error {
	return c.transfer(ctx, subject, request, func(t *transferClient) error {
		buffer := bufio.NewWriterSize(t, stepSize)
		err := write(buffer)
		if err == nil {
			err = buffer.Flush()
		}
		if err == nil {
			_, err = t.step(stepFinish, nil)
		}
		return err
	})
}
