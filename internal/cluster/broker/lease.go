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
	// A leader acts for so long after it has asked to renew its lease,
	leaseTerm = 5 * time.Second
	// and another takes a lease that it has seen unchanged for longer than that.
	leaseExpiry = 6 * time.Second
	// LeasePoll is how often both should call Claim.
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

	// claiming is held across requests, and mu never is.
	claiming     sync.Mutex
	bucket       jetstream.KeyValue
	revision     uint64
	since        time.Time // when that was first seen
	subscription *nats.Subscription

	mu    sync.Mutex
	until time.Time
	seen  []seenWrite // the latest writes
}

// seenWrite is a write on its way to the key. No two have the same value.
type seenWrite struct {
	value string
	at    time.Time
}

// Lease is not held until Claim succeeds.
func (c *Conn) Lease(replicas int) *Lease {
	return &Lease{conn: c, id: rand.Text(), replicas: replicas}
}

// Held reports whether no other can be leading.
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

// Claim renews the lease, or takes it if it is free or has expired, or if told to seize it.
func (l *Lease) Claim(ctx context.Context, seize bool) error {
	return l.write(ctx, l.id, func(holder string) bool {
		return seize || holder == l.id || holder == vacant || time.Since(l.since) > leaseExpiry
	})
}

// Renew fails if anyone else has had the lease since this one last did, unless Claim has taken it back.
func (l *Lease) Renew(ctx context.Context) error {
	return l.write(ctx, l.id, func(holder string) bool { return holder == l.id })
}

// Release lets a standby take over at once. If it fails, the lease expires.
func (l *Lease) Release(ctx context.Context) {
	if l.Held() { // else it might make the bucket, in a store that it has refused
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

// firstSeen is some time after a value was sent. If NATS holds an election just
// as the leader dies, its last renewal can be read only seconds later; having
// overheard it spares waiting out the lease on top of that.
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

func (l *Lease) write(ctx context.Context, value string, may func(holder string) bool) (err error) {
	l.claiming.Lock()
	defer l.claiming.Unlock()
	// A request to a node that has died must not use up the term.
	const patience = 1500 * time.Millisecond
	reading, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	holder, err := l.read(reading)
	if err != nil {
		return err
	} else if !may(holder) {
		l.hold(time.Time{})
		return ErrNotLeader
	}
	ctx, cancel = context.WithTimeout(ctx, patience)
	defer cancel()
	asked := time.Now()
	if _, err = l.bucket.Update(ctx, leaseKey, []byte(value+" "+rand.Text()), l.revision); err == nil {
		l.hold(asked.Add(leaseTerm))
	}
	return err
}

// read asks the stream's leader, as a replica may lag.
func (l *Lease) read(ctx context.Context) (holder string, err error) {
	if l.subscription == nil {
		l.subscription, _ = l.conn.NATS.Subscribe(leaseSubject, l.noteWrite) // only saves time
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
