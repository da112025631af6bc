//go:build unix

package chaos

import (
	"bufio"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/outflank-reversi/outflank/test/internal/check"
)

// gameQueue holds each game of testdata/queuer at its first move. A test thus
// knows that games are in play, however slow the machine, and they cost no CPU.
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
	s := &gameQueue{TB: t}
	s.address = serveLoopback(t, func(conn net.Conn) {
		defer conn.Close()
		input := bufio.NewReader(conn)
		name, err := input.ReadString('\n')
		game := heldGame{strings.TrimSpace(name), conn}
		s.mu.Lock()
		if err == nil && !s.opened {
			s.waiting = append(s.waiting, game)
			s.mu.Unlock()
			_, _ = input.ReadByte() // until it is let through, or dies
			s.mu.Lock()
			s.waiting = slices.DeleteFunc(s.waiting, func(g heldGame) bool { return g == game })
		}
		s.mu.Unlock()
	})
	return s
}

// awaitGame waits for a game, and names the worker that has it.
func (s *gameQueue) awaitGame() (worker string) {
	s.Helper()
	check.Eventually(s, "a game is in play", func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		if len(s.waiting) > 0 {
			worker = s.waiting[0].worker
		}
		return worker != ""
	})
	return worker
}

// releaseOne lets the oldest game through, if there is one.
func (s *gameQueue) releaseOne() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiting) == 0 {
		return false
	}
	s.waiting[0].conn.Close()
	s.waiting = s.waiting[1:]
	s.released++
	return true
}

func (s *gameQueue) release(games int) {
	s.Helper()
	for range games {
		check.Eventually(s, "another game begins", s.releaseOne)
	}
}

func (s *gameQueue) releaseAll() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.opened = true
	for _, game := range s.waiting {
		game.conn.Close()
	}
}
