package dispatch

import (
	"fmt"
	"slices"
	"time"
)

// Bounds on what is remembered of workers.
const (
	maxGone                 = 200
	maxIncidents            = 5
	maxWorkersWithIncidents = 2000
)

// Incident is something that went wrong on a worker.
type Incident struct {
	At               time.Time
	Tournament, Text string
}

// markGone needs the lock. A worker that has started again under its name is not missed.
func (f *Fleet) markGone(m Worker) {
	delete(f.workers, m.ID)
	for _, other := range f.workers {
		if other.Name == m.Name {
			return
		}
	}
	m.Offers, m.Jobs, m.Boards, m.Busy = nil, nil, nil, 0
	f.gone = append(f.gone[max(0, len(f.gone)+1-maxGone):], m)
}

// Gone lists the workers that have left or fallen silent, the latest first.
func (f *Fleet) Gone() []Worker {
	f.mu.Lock()
	defer f.mu.Unlock()
	gone := slices.Clone(f.gone)
	slices.Reverse(gone)
	return gone
}

// AddIncident notes an incident, in place of an earlier one of the same words.
func (f *Fleet) AddIncident(worker string, incident Incident) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.incidents == nil || len(f.incidents) > maxWorkersWithIncidents {
		f.incidents = map[string][]Incident{}
	}
	incident.Text = fmt.Sprintf("%.600s", incident.Text)
	others := slices.DeleteFunc(slices.Clone(f.incidents[worker]), func(i Incident) bool {
		return i.Tournament == incident.Tournament && i.Text == incident.Text
	})
	f.incidents[worker] = append(others[max(0, len(others)+1-maxIncidents):], incident)
}

// Incidents gives a worker's latest, oldest first.
func (f *Fleet) Incidents(worker string) []Incident {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.incidents[worker]
}
