//go:build unix

package chaos

import (
	"bufio"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// gameQueue holds each game of programs.QueueBot at its first move. A test thus knows that games are in
// play, however slow the machine, and they cost no CPU.
type gameQueue struct {
	testing.TB
	address string

	mu       sync.Mutex
	waiting  []heldGame
	opened   bool
	released int
}

type heldGame struct {
	worker string
	conn   net.Conn
}

func newGameQueue(t testing.TB) *gameQueue {
	q := &gameQueue{TB: t}
	q.address = serveLoopback(t, func(conn net.Conn) {
		defer conn.Close()
		input := bufio.NewReader(conn)
		name, err := input.ReadString('\n')
		game := heldGame{strings.TrimSpace(name), conn}
		q.mu.Lock()
		if err == nil && !q.opened {
			q.waiting = append(q.waiting, game)
			q.mu.Unlock()
			_, _ = input.ReadByte() // returns when the game is released, or the bot dies
			q.mu.Lock()
			q.waiting = slices.DeleteFunc(q.waiting, func(g heldGame) bool { return g == game })
		}
		q.mu.Unlock()
	})
	return q
}

// awaitGame waits until a game is held, and names the worker that has it.
func (q *gameQueue) awaitGame() (worker string) {
	q.Helper()
	check.Eventually(q, "a game is in play", func() bool {
		q.mu.Lock()
		defer q.mu.Unlock()
		if len(q.waiting) > 0 {
			worker = q.waiting[0].worker
		}
		return worker != ""
	})
	return worker
}

// releaseOne lets the oldest held game go on, and reports whether there was one.
func (q *gameQueue) releaseOne() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		return false
	}
	q.waiting[0].conn.Close()
	q.waiting = q.waiting[1:]
	q.released++
	return true
}

// release lets so many games go on, waiting for each to begin.
func (q *gameQueue) release(games int) {
	q.Helper()
	for range games {
		check.Eventually(q, "another game begins", q.releaseOne)
	}
}

// releaseAll lets the held games go on, and holds no more.
func (q *gameQueue) releaseAll() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.opened = true
	for _, game := range q.waiting {
		game.conn.Close()
	}
}
