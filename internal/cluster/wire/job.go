package wire

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// A worker ends a job early, and hands back the pairs that it has not begun, at either limit.
const (
	// JobOverrun limits how long a job runs.
	JobOverrun = time.Second
	// MaxResult limits the bytes of a job's encoded pairs.
	MaxResult = 256 << 10
)

// Job is a batch of pairs for one slot.
type Job struct {
	ID         uint64 `json:"id"`
	Assignment string `json:"assignment"`
	Spans      []Span `json:"spans"`
	// Tagged says that the coordinator reads games with tagged fields. One of store format 3 does not.
	Tagged bool `json:"tagged,omitempty"`
	// For names the one worker that should play the job, which has played its pair before. It is usually empty.
	For string `json:"for,omitempty"`
	// Avoid has the WorkerTag of each worker that should leave the job to another. Jobs are padded with random
	// tags, so that no other worker can tell a recheck by them.
	Avoid []uint32 `json:"avoid,omitempty"`
}

// WorkerTag stands for a worker in this job alone. It takes the worker's id, which other workers do not know.
func (j *Job) WorkerTag(id string) uint32 {
	sum := sha256.Sum256(append(binary.LittleEndian.AppendUint64(nil, j.ID), id...))
	return binary.LittleEndian.Uint32(sum[:])
}

// Suits reports whether a worker should play the job, and not hand it back. Earlier releases play every job.
func (j *Job) Suits(id, name string) bool {
	return (j.For == "" || j.For == report.Printable(name)) && !slices.Contains(j.Avoid, j.WorkerTag(id))
}

// Span is consecutive repetitions of one pairing.
type Span struct {
	Key     spec.Key `json:"key"`
	Engines [2]int   `json:"engines"` // the first has Black in a pair's first game
	From    int64    `json:"from"`
	To      int64    `json:"to"` // not included
	// Params override each engine's own parameters, for tuning.
	Params [2]map[string]string `json:"params,omitzero"`
}

// Result reports a job. The job's pairs that it lacks are handed back unplayed.
type Result struct {
	Job        uint64 `json:"job"`
	Tournament string `json:"tournament"`
	Worker     string `json:"worker"` // the name, not the id
	Pairs      []byte `json:"-"`      // from paircodec.Append
}

// The coordinator's replies to a Result.
const (
	// ResultSettled lets the worker forget the result: it is in the log, or never will be.
	ResultSettled = "settled"
	// ResultRetry asks the worker to send the result again later.
	ResultRetry = "retry"
)

// Encode puts the pairs after a JSON header.
func (r *Result) Encode() []byte {
	header, _ := json.Marshal(r) // strings and integers always encode
	return append(paircodec.AppendField(make([]byte, 0, len(header)+len(r.Pairs)+4), header), r.Pairs...)
}

// DecodeResult reverses Encode.
func DecodeResult(data []byte) (r Result, err error) {
	header, pairs, err := paircodec.CutField(data)
	if err != nil {
		return r, err
	}
	if len(pairs) > 2*MaxResult || json.Unmarshal(header, &r) != nil || len(r.Worker) > 4*spec.MaxNameLength {
		return r, fmt.Errorf("result: %w", paircodec.ErrMalformed)
	}
	r.Pairs, r.Worker = pairs, report.Printable(r.Worker) // a worker of an earlier release sends any name
	return r, nil
}
