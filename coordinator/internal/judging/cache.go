package judging

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// storeWait bounds each use of the store, since judging a game again is better than waiting out an election.
const storeWait = 3 * time.Second

// storeCache keeps packed judgements in a stream, which is made by the first write. Since it is only a cache, a failure
// to read counts as a miss.
type storeCache struct {
	// js is nil if the store is out of reach, as it is for an author.
	js       jetstream.JetStream
	replicas int
	// canWrite is nil if the cache may always be written.
	canWrite func() bool
}

// open returns nil if nothing has been stored.
func (c storeCache) open(ctx context.Context) jetstream.Stream {
	if c.js == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, storeWait)
	defer cancel()
	stream, _ := c.js.Stream(ctx, wire.JudgementStream)
	return stream
}

// read returns the judgements that are stored under any of the keys.
func (c storeCache) read(ctx context.Context, keys []string) map[string][]byte {
	if len(keys) == 0 {
		return nil
	}
	stream := c.open(ctx)
	if stream == nil {
		return nil
	}
	found := map[string][]byte{}
	for _, key := range keys {
		reading, cancel := context.WithTimeout(ctx, storeWait)
		msg, err := stream.GetLastMsgForSubject(reading, wire.JudgementPrefix+key)
		cancel()
		if err == nil {
			found[key] = msg.Data
		} else if !errors.Is(err, jetstream.ErrMsgNotFound) {
			break
		}
	}
	return found
}

func (c storeCache) write(ctx context.Context, key string, packed []byte) error {
	if c.js == nil || c.canWrite != nil && !c.canWrite() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, storeWait)
	defer cancel()
	_, err := c.js.Publish(ctx, wire.JudgementPrefix+key, packed, jetstream.WithRetryAttempts(0))
	if !errors.Is(err, jetstream.ErrNoStreamResponse) {
		return err
	}
	_, err = c.js.CreateStream(ctx, jetstream.StreamConfig{
		Name: wire.JudgementStream, Subjects: []string{wire.JudgementPrefix + "*"}, MaxMsgsPerSubject: 1, MaxMsgs: wire.MaxStoredJudgements, Replicas: c.replicas,
	})
	if err == nil || errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
		_, err = c.js.Publish(ctx, wire.JudgementPrefix+key, packed)
	}
	return err
}
