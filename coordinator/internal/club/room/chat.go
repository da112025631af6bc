package room

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/outflank-reversi/outflank/internal/input"
)

// Limits on chat and voice.
const (
	maxLineLength       = 500   // characters
	chatRate, chatBurst = 1, 12 // one person's lines a second, and at once
	keptLines           = 50
	maxSpeakers         = 3
	// A person still counts as one of the maxSpeakers during a pause of up to speakerPause.
	speakerPause = time.Second
)

var sounds = []string{"honk", "scream", "laugh", "nice", "wee", "cackle", "moo"}

// Line is one chat message.
type Line struct {
	// ID lets a browser that reconnects pick out the lines that it missed. IDs count
	// up from the time in microseconds, so that none is used again after a restart.
	ID int64 `json:"id"`
	// Kind is "say" or "sound" for a person's message, and "pass" or "notice" for the room's own.
	Kind string `json:"kind"`
	// From is the sender's ID, and Name the sender's name.
	From string `json:"from,omitempty"`
	Name string `json:"name,omitempty"`
	Text string `json:"text"`
}

// chat holds a room's latest messages, in memory only.
type chat struct {
	lines  []Line
	lastID int64
}

func (r *Room) addLine(line Line) {
	r.chat.lastID++
	line.ID = r.chat.lastID
	r.changes.Lines = append(r.changes.Lines, line)
	r.chat.lines = append(r.chat.lines[max(0, len(r.chat.lines)+1-keptLines):], line)
}

func (r *Room) announce(format string, args ...any) {
	r.addLine(Line{Kind: "notice", Text: fmt.Sprintf(format, args...)})
}

// RecentLines returns the latest chat messages, to show to a person who joins.
func (r *Room) RecentLines() []Line { return append([]Line{}, r.chat.lines...) }

func (r *Room) say(p *person, a Action, now time.Time) error {
	text := strings.Join(strings.FieldsFunc(a.Text, func(c rune) bool { return unicode.IsSpace(c) || unicode.IsControl(c) }), " ")
	switch {
	case slices.Contains(r.Muted, p.ID):
		return input.Errorf("the moderator has muted you")
	case utf8.RuneCountInString(text) > maxLineLength:
		return input.Errorf("that is longer than the limit of %d characters", maxLineLength)
	case a.Type == "sound" && !slices.Contains(sounds, text):
		return input.Errorf("the sounds are %s", strings.Join(sounds, ", "))
	case text == "":
		return nil
	}
	allowed := p.chatLimit.AllowN(now, 1)
	if !allowed {
		return input.Errorf("that was not sent, as the limit is one line a second")
	}
	r.addLine(Line{Kind: a.Type, From: p.ID, Name: p.Name, Text: text})
	return nil
}

// AllowVoice reports whether a frame of a person's voice should be relayed now. If
// so, the person counts as one of the room's speakers until they pause.
func (r *Room) AllowVoice(id string, now time.Time) bool {
	maps.DeleteFunc(r.speakers, func(_ string, last time.Time) bool { return now.Sub(last) > speakerPause })
	_, speaking := r.speakers[id]
	if !r.connected(id) || slices.Contains(r.Muted, id) || !speaking && len(r.speakers) == maxSpeakers {
		return false
	}
	if r.speakers == nil {
		r.speakers = map[string]time.Time{}
	}
	r.speakers[id] = now
	return true
}
