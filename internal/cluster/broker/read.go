package broker

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// The costs of asking for one message and of making a consumer, in bytes of messages.
const fetchCost, consumerCost = 4 << 10, 64 << 10

const readAheadBytes = 4 << 20

// NextMessage returns a stream's first message that matches a filter, at or after a position.
func NextMessage(ctx context.Context, js jetstream.JetStream, stream jetstream.Stream, filter string, from uint64) (*jetstream.RawStreamMsg, error) {
	return RetryValue(ctx, js, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return stream.GetMsg(ctx, from, jetstream.WithGetMsgSubject(filter))
	})
}

// Read visits in order the messages that match a filter, from a position on, until visit returns false. If the
// messages run out first, it fails with jetstream.ErrMsgNotFound.
func Read(ctx context.Context, js jetstream.JetStream, stream jetstream.Stream, filter string, from uint64, visit func(*jetstream.RawStreamMsg) (more bool)) error {
	r := &reader{js: js, stream: stream, filter: filter, from: from, visit: visit, readAhead: jetstream.PullMaxBytes(readAheadBytes)}
	return r.read(ctx)
}

type reader struct {
	js     jetstream.JetStream
	stream jetstream.Stream
	filter string
	visit  func(*jetstream.RawStreamMsg) bool
	// readAhead bounds what a consumer holds.
	readAhead jetstream.PullMessagesOpt
	// from is the position after the last message that was visited.
	from uint64
	// work is what the messages have cost since it was last reset.
	work int
	done bool
}

func (r *reader) read(ctx context.Context) error {
	wait, clustered := 3*Timeout, r.stream.CachedInfo().Config.Replicas > 1
	if clustered {
		wait = time.Second
	}
	for ; ; wait = min(2*wait, 3*Timeout) {
		// A consumer costs more than asking for a few small messages, and stays in the server's memory for a while.
		r.work = 0
		err := r.fetch(ctx, func() bool { return r.work < consumerCost })
		if err == nil && !r.done {
			err = r.consume(ctx, wait)
			// A cluster may put a consumer on a node that has died, and makes none during
			// an election. The stream's leader can still be asked, one message at a time.
			if deadline := time.Now().Add(wait); err != nil && clustered {
				err = r.fetch(ctx, func() bool { return time.Now().Before(deadline) })
			}
		}
		if err != nil && ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err != nil || r.done {
			return err
		}
	}
}

func (r *reader) step(msg *jetstream.RawStreamMsg) {
	r.from, r.work, r.done = msg.Sequence+1, r.work+fetchCost+len(msg.Data), !r.visit(msg)
}

// fetch asks for messages one at a time while goOn holds.
func (r *reader) fetch(ctx context.Context, goOn func() bool) error {
	for !r.done && goOn() {
		msg, err := NextMessage(ctx, r.js, r.stream, r.filter, r.from)
		if err != nil {
			return err
		}
		r.step(msg)
	}
	return nil
}

// consume streams messages until the consumer has no more. A replica may lag, so only fetch can tell that the
// stream has none. It fails if the next message takes longer than wait.
func (r *reader) consume(ctx context.Context, wait time.Duration) error {
	opening, cancel := context.WithTimeout(ctx, min(wait, Timeout))
	defer cancel()
	consumer, err := r.stream.OrderedConsumer(opening, jetstream.OrderedConsumerConfig{
		FilterSubjects: []string{r.filter}, DeliverPolicy: jetstream.DeliverByStartSequencePolicy,
		OptStartSeq: r.from, InactiveThreshold: Timeout, MaxResetAttempts: 5,
	})
	if err != nil {
		return err
	} else if info := consumer.CachedInfo(); info != nil && info.NumPending == 0 {
		return nil
	}
	messages, err := consumer.Messages(r.readAhead)
	if err != nil {
		return err
	}
	defer messages.Stop()
	// A consumer would simply wait for messages that have been deleted, so the stream is asked while none comes.
	const askEvery = 250 * time.Millisecond
	for idle := time.Duration(0); ; {
		from := r.from
		err := r.receive(ctx, messages, askEvery)
		if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
			return err
		} else if r.from > from {
			idle = 0
			continue
		}
		if idle += askEvery; idle >= wait {
			return err
		} else if _, err := NextMessage(ctx, r.js, r.stream, r.filter, r.from); err != nil {
			return err
		}
	}
}

// receive visits a consumer's messages until it has no more, and fails once a period is over.
func (r *reader) receive(ctx context.Context, messages jetstream.MessagesContext, period time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, period)
	defer cancel()
	for {
		msg, err := messages.Next(jetstream.NextContext(ctx))
		var meta *jetstream.MsgMetadata
		if err == nil {
			meta, err = msg.Metadata()
		}
		if err != nil {
			return err
		}
		r.step(&jetstream.RawStreamMsg{Subject: msg.Subject(), Sequence: meta.Sequence.Stream, Header: msg.Headers(), Data: msg.Data(), Time: meta.Timestamp})
		if r.done || meta.NumPending == 0 {
			return nil
		}
	}
}

// EachMessage visits in order the messages of a stream whose messages are small, from a position on.
// A stream that does not exist has none.
func EachMessage(ctx context.Context, js jetstream.JetStream, name string, from uint64, visit func(*jetstream.RawStreamMsg)) error {
	stream, err := RetryValue(ctx, js, func(ctx context.Context) (jetstream.Stream, error) { return js.Stream(ctx, name) })
	if err == nil {
		r := &reader{js: js, stream: stream, filter: ">", from: from, visit: func(msg *jetstream.RawStreamMsg) bool {
			visit(msg)
			return true
		}}
		// With a bound on bytes alone, the library allocates room for a million messages.
		r.readAhead = jetstream.PullMaxMessagesWithBytesLimit(2048, readAheadBytes)
		err = r.read(ctx)
	}
	if errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil
	}
	return fmt.Errorf("reading %s: %w", name, err)
}

// LastMessage returns the last message on a subject. It returns nil if there is none, or no such stream.
func LastMessage(ctx context.Context, js jetstream.JetStream, name, subject string) (*jetstream.RawStreamMsg, error) {
	msg, err := RetryValue(ctx, js, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		stream, err := js.Stream(ctx, name)
		if err != nil {
			return nil, err
		}
		return stream.GetLastMsgForSubject(ctx, subject)
	})
	if errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil, nil
	}
	return msg, err
}

// CountMessages returns the number of messages on each of a stream's subjects that match a filter.
func CountMessages(ctx context.Context, js jetstream.JetStream, name, filter string) (map[string]uint64, error) {
	return RetryValue(ctx, js, func(ctx context.Context) (map[string]uint64, error) {
		// Info changes its receiver, so it cannot be called on a Stream that goroutines share.
		stream, err := js.Stream(ctx, name)
		if err != nil {
			return nil, err
		}
		info, err := stream.Info(ctx, jetstream.WithSubjectFilter(filter))
		if err != nil {
			return nil, err
		}
		// During an election every replica answers for itself, and one that lags would seem to have lost messages.
		if info.Config.Replicas > 1 && info.Cluster != nil && info.Cluster.Leader == "" {
			return nil, nats.ErrNoResponders
		}
		return info.State.Subjects, nil
	})
}
