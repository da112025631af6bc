package dispatch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// ResetQueues drops the jobs of an earlier coordinator.
func ResetQueues(ctx context.Context, js jetstream.JetStream, replicas int) error {
	err := broker.Retry(ctx, js, func(ctx context.Context) error {
		err := js.DeleteStream(ctx, wire.JobStream)
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			err = nil
		}
		// A cluster may pick a dead node to lead a new stream. Only at this point can the stream be
		// deleted and made again, which is quicker than the election that would follow.
		if err == nil && replicas > 1 {
			_, err = createStream(ctx, js, replicas)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("resetting the job queue: %w", err)
	}
	return nil
}

func createStream(ctx context.Context, js jetstream.JetStream, replicas int) (jetstream.Stream, error) {
	return js.CreateStream(ctx, jetstream.StreamConfig{
		Name: wire.JobStream, Subjects: []string{wire.JobPrefix + "*"},
		Storage: jetstream.MemoryStorage, Retention: jetstream.WorkQueuePolicy, Replicas: replicas,
	})
}

// Queue is one assignment's part of the work queue.
type Queue struct {
	js         jetstream.JetStream
	stream     jetstream.Stream
	consumer   jetstream.Consumer
	assignment string
}

// OpenQueue returns an empty queue. It also makes the stream, which is kept in memory and so is lost when
// NATS restarts.
func OpenQueue(ctx context.Context, js jetstream.JetStream, assignment string, replicas int) (*Queue, error) {
	q := &Queue{js: js, assignment: assignment}
	if err := broker.Retry(ctx, js, func(ctx context.Context) error { return q.open(ctx, replicas) }); err != nil {
		return nil, fmt.Errorf("opening the job queue: %w", err)
	}
	return q, nil
}

func (q *Queue) open(ctx context.Context, replicas int) (err error) {
	q.stream, err = createStream(ctx, q.js, replicas)
	if err == nil {
		err = q.Close(ctx)
	}
	if err == nil {
		// JetStream must never redeliver a job. The Window notices the loss instead, and so can count the
		// loss and split the job.
		q.consumer, err = q.stream.CreateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: q.assignment, FilterSubject: wire.JobPrefix + q.assignment, AckPolicy: jetstream.AckExplicitPolicy,
			MaxDeliver: 1, AckWait: 24 * time.Hour, MaxAckPending: -1, MaxWaiting: 1 << 16,
		})
	}
	return err
}

// Close removes the consumer and its jobs.
func (q *Queue) Close(ctx context.Context) error {
	if err := q.stream.DeleteConsumer(ctx, q.assignment); err != nil && !errors.Is(err, jetstream.ErrConsumerNotFound) {
		return err
	}
	return q.DropBefore(ctx, 0)
}

// DropBefore removes the jobs before a position, or all for 0.
func (q *Queue) DropBefore(ctx context.Context, position uint64) error {
	return q.stream.Purge(ctx, jetstream.WithPurgeSubject(wire.JobPrefix+q.assignment), jetstream.WithPurgeSequence(position))
}

// Put queues jobs, and calls queued with each job's position. It sends many jobs before it waits, as a
// large fleet takes jobs faster than round trips could supply them.
func (q *Queue) Put(ctx context.Context, jobs []wire.Job, queued func(id, position uint64)) error {
	const inFlight, ackTimeout = 256, 5 * time.Second
	for batch := range slices.Chunk(jobs, inFlight) {
		acks := make([]jetstream.PubAckFuture, len(batch))
		for i, job := range batch {
			job.Assignment = q.assignment
			data, err := json.Marshal(job)
			if err == nil {
				acks[i], err = q.js.PublishAsync(wire.JobPrefix+q.assignment, data)
			}
			if err != nil {
				return fmt.Errorf("queueing a job: %w", err)
			}
		}
		late := time.After(ackTimeout)
		for i, ack := range acks {
			select {
			case stored := <-ack.Ok():
				queued(batch[i].ID, stored.Sequence)
			case err := <-ack.Err():
				return fmt.Errorf("queueing a job: %w", err)
			case <-late:
				return fmt.Errorf("queueing a job: %w", context.DeadlineExceeded)
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
	}
	return nil
}

// Inspect returns the last position that has left the queue, and how many jobs are waiting.
func (q *Queue) Inspect(ctx context.Context) (taken uint64, waiting int, err error) {
	info, err := q.consumer.Info(ctx)
	if err != nil {
		return 0, 0, fmt.Errorf("inspecting the job queue: %w", err)
	}
	if info.NumPending == 0 {
		return math.MaxUint64, 0, nil // every job has left, if only because somebody purged the queue
	}
	return info.Delivered.Stream, int(info.NumPending), nil
}

// Drop removes a lost job, which nobody will acknowledge.
func (q *Queue) Drop(ctx context.Context, position uint64) {
	_ = q.stream.DeleteMsg(ctx, position) // the job may be gone already, and Close removes it at the latest
}
