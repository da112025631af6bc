// Package ratelimit limits how often a name or an address may attempt something,
// such as signing in or opening a room.
package ratelimit

import (
	"maps"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
)

// maxBuckets bounds a Limiter's memory.
const maxBuckets = 50_000

var errTooMany = &api.Refusal{Status: http.StatusTooManyRequests, Message: "there have been too many attempts; wait a minute"}

// Rule allows Burst attempts at once, and then one attempt for each Refill that passes.
type Rule struct {
	// Name keeps apart the counts of two rules that have the same numbers.
	Name   string
	Burst  int
	Refill time.Duration
}

// Limiter counts attempts. The zero value is ready, and is safe for concurrent use.
type Limiter struct {
	mu sync.Mutex
	// buckets is not an LRU cache, because evicting a bucket that is in use would let
	// anyone reset a name's count of wrong passwords by trying enough other names.
	buckets map[key]*rate.Limiter
}

type key struct{ rule, who string }

// Try counts an attempt by a name or an address, and fails if the rule allows no more.
// It also fails for a newcomer while maxBuckets others are being counted.
func (l *Limiter) Try(rule Rule, who string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.buckets == nil {
		l.buckets = map[key]*rate.Limiter{}
	} else if len(l.buckets) >= maxBuckets {
		// A bucket that has refilled is the same as a new one, so dropping it loses nothing.
		maps.DeleteFunc(l.buckets, func(_ key, b *rate.Limiter) bool { return b.Tokens() >= float64(b.Burst()) })
	}
	k := key{rule.Name, who}
	if l.buckets[k] == nil && len(l.buckets) < maxBuckets {
		l.buckets[k] = rate.NewLimiter(rate.Every(rule.Refill), rule.Burst)
	}
	allowed := l.buckets[k] != nil && l.buckets[k].Allow()
	if !allowed {
		return errTooMany
	}
	return nil
}

// Reset forgets the attempts that a name or an address has made under a rule.
func (l *Limiter) Reset(rule Rule, who string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.buckets, key{rule.Name, who})
}
