package config

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

const (
	defaultStart = 30 * time.Second
	defaultMove  = 60 * time.Second
	maxDepthPly  = 64
	maxNodes     = 1_000_000_000_000
)

// timeouts also reports whether the watchdog for a move was set.
func (r *reader) timeouts(n *yaml.Node) (timeouts spec.Timeouts, moveSet bool) {
	timeouts = spec.Timeouts{Start: defaultStart, Move: defaultMove}
	if n == nil {
		return timeouts, false
	}
	f, _ := r.mapping(n, timeoutsSection)
	if n := f.values["start"]; n != nil {
		timeouts.Start = r.duration(n, "timeouts.start")
	}
	if n := f.values["move"]; n != nil {
		timeouts.Move = r.duration(n, "timeouts.move")
	}
	return timeouts, f.values["move"] != nil
}

// outlastClocks raises the default watchdog, so that an engine may spend its
// clock as it likes.
func outlastClocks(t *spec.Tournament) {
	for _, e := range t.Engines {
		if l := e.Limit; l.Clock > 0 {
			t.Timeouts.Move = max(t.Timeouts.Move, min(maxDuration, l.Longest()))
		}
	}
}

func (r *reader) limit(n *yaml.Node, timeouts spec.Timeouts) (limit spec.Limit) {
	if n == nil {
		return limit
	}
	f, _ := r.mapping(n, limitSection)
	if n := f.values["depth"]; n != nil {
		limit.Depth = int(r.whole(n, "depth", 1, maxDepthPly))
	}
	if n := f.values["nodes"]; n != nil {
		limit.Nodes = r.whole(n, "nodes", 1, maxNodes)
	}
	if n := f.values["move_time"]; n != nil {
		if limit.MoveTime = r.duration(n, "move_time"); timeouts.Move > 0 && limit.MoveTime >= timeouts.Move {
			r.fail(n, "move_time %v would run into the watchdog of %v; raise timeouts.move above it", limit.MoveTime, timeouts.Move)
		}
	}
	if n := f.values["clock"]; n != nil {
		main, increment, added := strings.Cut(n.Value, "+")
		if limit.Clock = r.duration(r.part(n, main), "clock"); added && limit.Clock > 0 {
			limit.Increment = r.durationOrZero(r.part(n, increment), "the clock's increment")
		}
	}
	if limit.Timed() {
		limit.Grace = spec.DefaultGrace
	}
	if n := f.values["grace"]; n != nil {
		if limit.Grace = r.durationOrZero(n, "grace"); f.values["move_time"] == nil && f.values["clock"] == nil {
			r.fail(n, "grace does nothing without a time; add move_time or clock beside it")
		}
	}
	return limit
}

// part makes a node of some of n's text, at the same place.
func (r *reader) part(n *yaml.Node, text string) *yaml.Node {
	part := new(*n)
	part.Value = text
	if origin, ok := r.origins[n]; ok {
		r.origins[part] = origin
	}
	return part
}

func (r *reader) durationOrZero(n *yaml.Node, what string) time.Duration {
	if value, err := time.ParseDuration(strings.TrimSpace(n.Value)); err == nil && value == 0 {
		return 0
	}
	return r.duration(n, what)
}

var sizeForm = regexp.MustCompile(`^(\d{1,9}(?:\.\d+)?) *([mg])i?b?$`)

// ParseMiB reads a size such as 256MiB or 2GiB. MB and GB mean the same.
func ParseMiB(text string) (int64, error) {
	m := sizeForm.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if m == nil {
		return 0, fmt.Errorf("%.70q is not a size; write it like 256MiB or 2GiB", text)
	}
	size, _ := strconv.ParseFloat(m[1], 64)
	if m[2] == "g" {
		size *= 1024
	}
	return int64(size), nil
}
