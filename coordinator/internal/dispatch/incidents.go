package dispatch

import (
	"fmt"
	"slices"
	"time"
)

const (
	// maxIncidents is how many incidents are kept for each worker.
	maxIncidents            = 5
	maxWorkersWithIncidents = 2000
)

// Incident is something that went wrong on a worker.
type Incident struct {
	At               time.Time
	Tournament, Text string
}

// AddIncident records an incident under a worker's name. It replaces an earlier incident with the same
// tournament and text.
func (f *Fleet) AddIncident(worker string, incident Incident) {
	f.mu.Lock()
	defer f.mu.Unlock()
	incident.Text = fmt.Sprintf("%.600s", incident.Text)
	earlier, _ := f.incidents.Peek(worker)
	others := slices.DeleteFunc(slices.Clone(earlier), func(i Incident) bool {
		return i.Tournament == incident.Tournament && i.Text == incident.Text
	})
	f.incidents.Add(worker, append(others[max(0, len(others)+1-maxIncidents):], incident))
}

// Incidents returns a worker's latest incidents, oldest first. The caller must not change them.
func (f *Fleet) Incidents(worker string) []Incident {
	f.mu.Lock()
	defer f.mu.Unlock()
	incidents, _ := f.incidents.Peek(worker)
	return incidents
}
