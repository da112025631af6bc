package worker

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// Nothing tells a worker that a room's game has ended, so it bounds the bots that it holds by number and by age.
const (
	maxHeldBots = 32
	holdBotFor  = 30 * time.Minute
)

// heldBots keeps the processes of bots that can only start from the first position, paused, between their moves in
// rooms. It is safe for concurrent use.
type heldBots struct {
	mu   sync.Mutex
	bots []heldBot // the oldest first
}

type heldBot struct {
	player.Player
	game  wire.HeldGame
	since time.Time
}

func (b heldBot) close() {
	b.EndGame()
	b.Close()
}

// take returns the player whose game the request goes on with, or nil.
func (h *heldBots) take(request *wire.BotMoveRequest) player.Player {
	h.mu.Lock()
	defer h.mu.Unlock()
	at := wire.FindHeld(request, h.bots, func(b heldBot) wire.HeldGame { return b.game })
	if at < 0 {
		return nil
	}
	p := h.bots[at].Player
	h.bots = slices.Delete(h.bots, at, at+1)
	return p
}

// hold keeps a player that is in the middle of a game.
func (h *heldBots) hold(p player.Player, game wire.HeldGame) {
	p.Pause()
	h.mu.Lock()
	h.bots = append(h.bots, heldBot{p, game, time.Now()})
	h.mu.Unlock()
	h.closeOlderThan(holdBotFor)
}

// closeOlderThan also closes the oldest of too many bots.
func (h *heldBots) closeOlderThan(age time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for len(h.bots) > maxHeldBots || len(h.bots) > 0 && time.Since(h.bots[0].since) >= age {
		h.bots[0].close()
		h.bots = slices.Delete(h.bots, 0, 1)
	}
}

// expire closes bots as they grow old, and all of them once ctx ends and stopped returns.
func (h *heldBots) expire(ctx context.Context, stopped func()) {
	for {
		select {
		case <-time.After(time.Minute):
			h.closeOlderThan(holdBotFor)
		case <-ctx.Done():
			stopped()
			h.closeOlderThan(0)
			return
		}
	}
}
