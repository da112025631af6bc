package broker

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/wire"
)

const (
	// A leader acts for so long after it has asked to renew its lease,
	leaseTerm = 5 * time.Second
	// and another takes a lease that it has seen unchanged for longer than that.
	leaseExpiry = 6 * time.Second
	// LeasePoll is how often both should call Claim.
	LeasePoll = 500 * time.Millisecond

	leaseKey, vacant = "leader", "-"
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
	claiming sync.Mutex
	bucket   jetstream.KeyValue
	revision uint64
	since    time.Time // when that was first seen

	mu    sync.Mutex
	until time.Time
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
	if _, err = l.bucket.Update(ctx, leaseKey, []byte(value), l.revision); err == nil {
		l.hold(asked.Add(leaseTerm))
	}
	return err
}

// read asks the stream's leader, as a replica may lag.
func (l *Lease) read(ctx context.Context) (holder string, err error) {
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
	reply, err := l.conn.NATS.RequestWithContext(ctx, "$JS.API.STREAM.MSG.GET.KV_"+wire.LeaseBucket, []byte(`{"last_by_subj":"$KV.`+wire.LeaseBucket+"."+leaseKey+`"}`))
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
		l.revision, l.since = found.Message.Seq, time.Now()
	}
	return string(found.Message.Data), nil
}
