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

// Bounds on talk.
const (
	maxChat             = 500 // characters
	chatRate, chatBurst = 1, 12
	keptLines           = 50
	maxSpeakers         = 3
	// A speaker keeps the floor through a pause of this length.
	floorHeld = time.Second
)

var sounds = []string{"honk", "scream", "laugh", "nice", "wee", "cackle", "moo"}

// Line is one of the chat's.
type Line struct {
	// ID lets one who comes back tell the lines that they missed. It starts from the time, so a restart repeats none.
	ID int64 `json:"id"`
	// Kind is say, sound, pass, or notice for the room's own words.
	Kind string `json:"kind"`
	From string `json:"from,omitempty"`
	Name string `json:"name,omitempty"`
	Text string `json:"text"`
}

// talk is never stored.
type talk struct {
	lines    []Line
	last     int64 // line's ID
	speakers map[string]time.Time
}

func (r *Room) tell(line Line) {
	r.talk.last++
	line.ID = r.talk.last
	r.news.Lines = append(r.news.Lines, line)
	r.talk.lines = append(r.talk.lines[max(0, len(r.talk.lines)+1-keptLines):], line)
}

func (r *Room) announce(format string, args ...any) {
	r.tell(Line{Kind: "notice", Text: fmt.Sprintf(format, args...)})
}

// Recent is the last lines, for one who comes in.
func (r *Room) Recent() []Line { return append([]Line{}, r.talk.lines...) }

func (r *Room) say(p *person, a Action, now time.Time) error {
	text := strings.Join(strings.FieldsFunc(a.Text, func(c rune) bool { return unicode.IsSpace(c) || unicode.IsControl(c) }), " ")
	switch {
	case slices.Contains(r.Muted, p.ID):
		return input.Errorf("the moderator has muted you")
	case utf8.RuneCountInString(text) > maxChat:
		return input.Errorf("that is longer than the limit of %d characters", maxChat)
	case a.Type == "sound" && !slices.Contains(sounds, text):
		return input.Errorf("the sounds are %s", strings.Join(sounds, ", "))
	case text == "":
	case !p.chat.AllowN(now, 1):
		return input.Errorf("that was not sent, as the limit is one line a second")
	default:
		r.tell(Line{Kind: a.Type, From: p.ID, Name: p.Name, Text: text})
	}
	return nil
}

// MaySpeak reports whether somebody's voice is to be passed on just now.
func (r *Room) MaySpeak(id string, now time.Time) bool {
	maps.DeleteFunc(r.talk.speakers, func(_ string, last time.Time) bool { return now.Sub(last) > floorHeld })
	if _, speaking := r.talk.speakers[id]; !r.present(id) || slices.Contains(r.Muted, id) || !speaking && len(r.talk.speakers) == maxSpeakers {
		return false
	}
	if r.talk.speakers == nil {
		r.talk.speakers = map[string]time.Time{}
	}
	r.talk.speakers[id] = now
	return true
}
