// Package workerid keeps workers from posing as each other. A worker with a named token reports under that name
// alone, no other worker may use the name, and an id stays with the token that first used it.
package workerid

import (
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/internal/cluster/token"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	// listEvery is how often, at most, the named tokens are listed.
	listEvery = 250 * time.Millisecond
	// forgetAfter is how long a silent worker keeps its id.
	forgetAfter = time.Hour
	maxIDLength = 100
)

// Checker knows which token each worker has. It is safe for concurrent use.
type Checker struct {
	list func() ([]token.Named, error)

	mu  sync.Mutex
	ids map[string]holder
	// reserved has the names of workers' tokens, folded. On a server that lists none, it has those that workers have come with.
	reserved       map[string]bool
	listed, tidied time.Time
}

// holder is the name of the token that an id came with, which is empty for the shared one.
type holder struct {
	name string
	seen time.Time
}

// New returns a Checker that gets the named tokens from list.
func New(list func() ([]token.Named, error)) *Checker {
	return &Checker{list: list, ids: map[string]holder{}, reserved: map[string]bool{}}
}

func fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// Admit checks the id and the name in a heartbeat or a poll, and returns the name that the worker goes by.
func (c *Checker) Admit(by wire.Caller, id, name string, now time.Time) (string, error) {
	if by.Name == "" {
		c.listTokens(now)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	name = report.Printable(name) // a worker of an earlier release sends any name
	if by.Name != "" {
		name, c.reserved[fold(by.Name)] = by.Name, true
	} else if c.reserved[fold(name)] {
		return "", input.Errorf("the name %q belongs to a named token; pass that token, or choose another --name", name)
	}
	if held, known := c.ids[id]; known && held.name != by.Name || len(id) > maxIDLength {
		return "", input.Errorf("this worker's id is in use with another token; start the worker again")
	}
	c.ids[id] = holder{by.Name, now}
	if now.Sub(c.tidied) > forgetAfter {
		c.tidied = now
		for id, held := range c.ids {
			if now.Sub(held.seen) > forgetAfter {
				delete(c.ids, id)
			}
		}
	}
	return name, nil
}

// listTokens holds no lock while it asks, so that results are not held up.
func (c *Checker) listTokens(now time.Time) {
	c.mu.Lock()
	due := now.Sub(c.listed) >= listEvery
	if due {
		c.listed = now
	}
	c.mu.Unlock()
	if !due {
		return
	}
	tokens, err := c.list()
	if err != nil {
		return // the names that are known stay reserved
	}
	reserved := make(map[string]bool, len(tokens))
	for _, t := range tokens {
		if t.Role == wire.Worker { // a machine may well have its owner's name
			reserved[fold(t.Name)] = true
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reserved = reserved
}

// AdmitResult reports whether a result may count. It gives a named worker's result that worker's name, and the
// subject that a shared worker's would have.
func (c *Checker) AdmitResult(msg *nats.Msg) bool {
	by, id := wire.Sender(msg.Subject), msg.Subject[strings.LastIndexByte(msg.Subject, '.')+1:]
	c.mu.Lock()
	held, known := c.ids[id]
	anyReserved := len(c.reserved) > 0
	c.mu.Unlock()
	if known && held.name != by.Name {
		return false
	} else if by.Name == "" && !anyReserved {
		return true
	}
	result, err := wire.DecodeResult(msg.Data)
	if err != nil {
		return true // the driver counts and drops it
	}
	if by.Name == "" {
		c.mu.Lock()
		defer c.mu.Unlock()
		return !c.reserved[fold(result.Worker)]
	}
	msg.Subject = wire.ResultPrefix + id
	if result.Worker != by.Name {
		result.Worker = by.Name
		msg.Data = result.Encode()
	}
	return true
}
