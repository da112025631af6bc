package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Status is the latest run of every tournament, and the workers.
type Status struct {
	Tournaments []Listed `json:"tournaments"`
	Workers     []Worker `json:"workers"`
	// Contests have no standings here.
	Contests []ContestView `json:"contests,omitempty"`
}

// Listed is a tournament's line in a Status.
type Listed struct {
	Progress
	Priority       int     `json:"priority"`
	GamesPerSecond float64 `json:"games_per_second,omitempty"`
	// SecondsLeft is the time left at GamesPerSecond. It is an upper bound if the run may
	// stop early.
	SecondsLeft int64 `json:"seconds_left,omitempty"`
	// NextRun is when the tournament's schedule next starts a run.
	NextRun time.Time `json:"next_run,omitzero"`
}

// Worker is the line in a Status of a worker that is sending heartbeats.
type Worker struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Slots   int    `json:"slots"`
	Busy    int    `json:"busy"`
	// Trust is whether the worker runs any command that a config names. Engines are the
	// names in the worker's own --engines file.
	Trust    bool     `json:"trust"`
	Engines  []string `json:"engines"`
	Draining bool     `json:"draining,omitempty"`
	Speed    float64  `json:"speed,omitempty"`
	// CannotPlay has the running tournaments that the worker takes no part in.
	CannotPlay []Obstacle `json:"cannot_play,omitempty"`
	// Building has the engines that the worker is building, or whose bench it is running, before it plays.
	Building []Obstacle `json:"building,omitempty"`
}

// Obstacle says why a worker cannot play a tournament, such as that it has another build
// of an engine.
type Obstacle struct {
	Tournament string `json:"tournament"`
	Reason     string `json:"reason"`
}

// Text writes the status for people.
func (s *Status) Text() string {
	tournaments, workers := table{align: "llrrrrl"}, table{align: "llrrrl"}
	tournaments.add("Tournament", "State", "Games", "Planned", "Priority", "Left", "Details")
	for _, p := range s.Tournaments {
		planned, left := Count(p.PlannedGames), ""
		if p.SecondsLeft > 0 {
			left = map[bool]string{true: "up to "}[p.MayStopEarly] + TimeLeft(p.SecondsLeft)
		}
		if p.PlannedGames == 0 {
			planned = "-"
		}
		note := PrintableLine(FirstLine(cmp.Or(p.Reason, p.SPRT.Brief(), p.Screen.Brief())))
		if strings.Contains(p.Reason, "\n") {
			note = shorten(note, charactersShown)
		}
		if _, doubtful := p.FinalVerdict(); doubtful {
			note += "; forfeits could have decided it"
		}
		if p.WaitingGames > 0 {
			note += "; " + p.WaitingText()
		}
		if !p.NextRun.IsZero() {
			note = strings.TrimPrefix(note+"; next run at "+LocalTime(p.NextRun), "; ")
		}
		if p.Next != "" {
			note = strings.TrimPrefix(note+"; followed by "+p.Next, "; ")
		} else if p.NextRefusal != "" {
			note = strings.TrimPrefix(note+"; "+p.Then+" could not be started", "; ")
		}
		if p.Author != "" {
			note = strings.TrimSuffix("by "+p.Author+"; "+note, "; ")
		}
		tournaments.add(p.Title(), string(p.State), Count(p.Games), planned, strconv.Itoa(p.Priority), left, note)
	}
	workers.add("Worker", "Version", "Slots", "Busy", "Speed", "Runs")
	for _, w := range s.Workers {
		speed, runs := "-", "built-ins, wasm"
		if w.Speed > 0 {
			speed = fmt.Sprintf("%.2f", w.Speed)
		}
		if w.Trust {
			runs += ", any command"
		}
		for _, name := range w.Engines {
			runs += ", " + strconv.Quote(name)
		}
		if w.Draining {
			runs = "nothing more, as it is draining"
		}
		workers.add(w.Name, w.Version, strconv.Itoa(w.Slots), strconv.Itoa(w.Busy), speed, runs)
	}
	tableOr := func(t table, empty string) string {
		if len(t.rows) == 1 {
			return empty
		}
		return t.String()
	}
	return contestsText(s.Contests) + tableOr(tournaments, "No tournaments.\n") + "\n" + tableOr(workers, "No workers.\n") + s.obstaclesText() + s.longReasonsText()
}

// longReasonsShown is how many of the newest reasons with several lines a Status shows whole.
const longReasonsShown = 3

// longReasonsText writes the reasons whose first lines are in the table, such as a compiler's words.
// It leaves out a bisect's matches, since a bisect expects that some commits do not build.
func (s *Status) longReasonsText() string {
	var reasons []string
	for _, p := range s.Tournaments {
		if !p.Bisecting && strings.Contains(strings.TrimSpace(p.Reason), "\n") && len(reasons) < longReasonsShown {
			reasons = append(reasons, "\n"+PrintableLines(p.Title()+": "+p.Reason)+"\n")
		}
	}
	return strings.Join(reasons, "")
}

func (s *Status) obstaclesText() string {
	var text strings.Builder
	for _, p := range s.Tournaments {
		for _, w := range p.Rechecks.Warnings(p.Name) {
			text.WriteString(Printable("Warning for "+p.Title()+": "+w) + "\n")
		}
	}
	for _, w := range s.Workers {
		for _, o := range w.Building {
			text.WriteString(Printable(fmt.Sprintf("Worker %s is %s for %s", w.Name, o.Reason, o.Tournament)) + "\n")
		}
		for _, o := range w.CannotPlay {
			text.WriteString(PrintableLines(fmt.Sprintf("Worker %s cannot play %s: %s", w.Name, o.Tournament, o.Reason)) + "\n")
		}
	}
	if text.Len() == 0 {
		return ""
	}
	return "\n" + text.String()
}
