package broker

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

const (
	// leaseTerm is how long a leader may act after it has asked to renew its lease.
	leaseTerm = 5 * time.Second
	// leaseExpiry is how long a standby must see the lease unchanged before it takes it.
	// It is longer than leaseTerm, so two coordinators never lead at once.
	leaseExpiry = 6 * time.Second
	// LeasePoll is how often a leader renews the lease, and a standby claims it.
	LeasePoll = 500 * time.Millisecond

	leaseKey, vacant = "leader", "-"
	leaseSubject     = "$KV." + wire.LeaseBucket + "." + leaseKey
)

// ErrNotLeader means that another coordinator leads, or may by now.
var ErrNotLeader = errors.New("another coordinator leads")

// Lease makes one of several coordinators the leader, by conditional writes to
// a key. It needs no clock to agree with another.
type Lease struct {
	conn     *Conn
	id       string
	replicas int

	// claiming guards the fields of this group, and is held across NATS requests. mu never is.
	claiming     sync.Mutex
	bucket       jetstream.KeyValue
	revision     uint64
	since        time.Time // when revision was first seen
	subscription *nats.Subscription

	mu    sync.Mutex
	until time.Time
	seen  []seenWrite // the latest writes to the key
}

// seenWrite is a write to the lease's key, noticed on its subject. Each write has a unique value.
type seenWrite struct {
	value string
	at    time.Time
}

// Lease makes a lease that is not yet held.
func (c *Conn) Lease(replicas int) *Lease {
	return &Lease{conn: c, id: rand.Text(), replicas: replicas}
}

// Held reports whether this coordinator is certain to be the only leader.
func (l *Lease) Held() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Now().Before(l.until)
}

func (l *Lease) hold(until time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.until = until
}

// Claim renews the lease, or takes it if it is free or has expired.
func (l *Lease) Claim(ctx context.Context) error {
	return l.write(ctx, l.id, func(holder string) bool {
		return holder == l.id || holder == vacant || time.Since(l.since) > leaseExpiry
	})
}

// Seize takes the lease whoever holds it. It is for the coordinator that embeds
// the NATS server, since no earlier leader can have outlived that server.
func (l *Lease) Seize(ctx context.Context) error {
	return l.write(ctx, l.id, func(string) bool { return true })
}

// Renew extends the lease, and fails with ErrNotLeader if this coordinator was not its last holder.
func (l *Lease) Renew(ctx context.Context) error {
	return l.write(ctx, l.id, func(holder string) bool { return holder == l.id })
}

// Release lets a standby take over at once. If it fails, the lease expires.
func (l *Lease) Release(ctx context.Context) {
	if l.Held() { // a write could create the bucket, in a store that this release has refused to use
		_ = l.write(ctx, vacant, func(holder string) bool { return holder == l.id })
	}
	l.hold(time.Time{})
	l.claiming.Lock()
	defer l.claiming.Unlock()
	if l.subscription != nil {
		_ = l.subscription.Unsubscribe() // fails only on a closed connection
		l.subscription = nil
	}
}

func (l *Lease) noteWrite(msg *nats.Msg) {
	const kept = 8
	l.mu.Lock()
	defer l.mu.Unlock()
	l.seen = append(l.seen[max(0, len(l.seen)-kept):], seenWrite{string(msg.Data), time.Now()})
}

// firstSeen returns the earliest time at which a value is known to have been sent. If
// NATS holds an election just as the leader dies, the last renewal can be read only
// seconds later. Counting from when it was noticed shortens the takeover by that much.
func (l *Lease) firstSeen(value string) time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, h := range l.seen {
		if h.value == value {
			return h.at
		}
	}
	return time.Now()
}

func (l *Lease) write(ctx context.Context, value string, allowed func(holder string) bool) (err error) {
	l.claiming.Lock()
	defer l.claiming.Unlock()
	// Requests are short, so that one to a dead node does not use up leaseTerm.
	const timeout = 1500 * time.Millisecond
	readCtx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	holder, err := l.read(readCtx)
	if err != nil {
		return err
	} else if !allowed(holder) {
		l.hold(time.Time{})
		return ErrNotLeader
	}
	ctx, cancel = context.WithTimeout(ctx, timeout)
	defer cancel()
	asked := time.Now()
	if _, err = l.bucket.Update(ctx, leaseKey, []byte(value+" "+rand.Text()), l.revision); err == nil {
		l.hold(asked.Add(leaseTerm))
	}
	return err
}

// read returns the lease's holder. It asks the stream's leader, as a replica may lag.
func (l *Lease) read(ctx context.Context) (holder string, err error) {
	if l.subscription == nil {
		l.subscription, _ = l.conn.NATS.Subscribe(leaseSubject, l.noteWrite) // without it a takeover is slower, but still correct
	}
	if l.bucket == nil {
		if l.bucket, err = l.conn.JS.KeyValue(ctx, wire.LeaseBucket); errors.Is(err, jetstream.ErrBucketNotFound) {
			l.bucket, err = l.conn.JS.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: wire.LeaseBucket, Replicas: l.replicas})
		}
		if err != nil {
			l.bucket = nil
			return "", err
		}
	}
	var found struct {
		Message struct {
			Seq  uint64
			Data []byte
		}
		Error *jetstream.APIError
	}
	reply, err := l.conn.NATS.RequestWithContext(ctx, "$JS.API.STREAM.MSG.GET.KV_"+wire.LeaseBucket, []byte(`{"last_by_subj":"`+leaseSubject+`"}`))
	if err == nil {
		err = json.Unmarshal(reply.Data, &found)
	}
	switch {
	case err != nil:
		return "", err
	case found.Error == nil:
	case found.Error.ErrorCode == jetstream.JSErrCodeMessageNotFound:
		found.Message.Data = []byte(vacant)
	default:
		l.bucket = nil
		return "", found.Error
	}
	if found.Message.Seq != l.revision || l.since.IsZero() {
		l.revision, l.since = found.Message.Seq, l.firstSeen(string(found.Message.Data))
	}
	holder, _, _ = strings.Cut(string(found.Message.Data), " ")
	return holder, nil
}
