package coordinator

import (
	"fmt"
	"math"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dispatch"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

func describeWorker(m dispatch.Worker) report.Worker {
	return report.Worker{
		Name: m.Name, Version: m.Version, Slots: m.Slots, Busy: m.Busy,
		Trust: m.Trust, Engines: append([]string{}, m.Engines...), Speed: m.Speed, Draining: m.Draining,
	}
}

// noteOffer keeps what is wrong on a worker, which would otherwise be forgotten with the assignment.
func (c *Coordinator) noteOffer(worker string, offer wire.Offer, v *view) {
	engines := v.assignment.Spec.Engines
	blame := func(text string) {
		c.fleet.AddIncident(worker, dispatch.Incident{At: time.Now(), Tournament: v.progress.Name, Text: spec.HideEnv(engines...)(text)})
	}
	if offer.Refusal != "" {
		blame("it cannot play: " + offer.Refusal)
	}
	for engine, broken := range offer.Broken {
		if engine >= 0 && engine < len(engines) {
			blame(fmt.Sprintf("engine %q did not start: %s", engines[engine].Name, broken.Cause))
		}
	}
}

func (c *Coordinator) workers(window api.Window) api.Page[api.Worker] {
	members := c.members()
	return api.Convert(api.Cut(append(members, c.fleet.Gone()...), window), func(m dispatch.Worker) api.Worker {
		silence := time.Since(m.Seen)
		w := api.Worker{
			Worker: describeWorker(m), State: api.Idle, Games: m.Games, Errors: []api.Incident{},
			LastSeen: m.Seen.UTC().Truncate(time.Second), Silence: math.Floor(silence.Seconds()),
		}
		switch {
		case m.Leaving:
			w.State = api.Left
		case silence > wire.WorkerTimeout:
			w.State = api.Lost
		case m.Draining:
			w.State = api.Draining
		case m.Busy > 0:
			w.State = api.Playing
		}
		for _, i := range c.fleet.Incidents(m.Name) {
			w.Errors = append(w.Errors, api.Incident{At: i.At.UTC().Truncate(time.Second), Tournament: i.Tournament, Text: i.Text})
		}
		return w
	})
}
