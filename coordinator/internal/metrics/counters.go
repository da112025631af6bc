// Package metrics defines the Prometheus metrics of tournaments, jobs and workers.
package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/outflank-reversi/outflank/internal/monitor"
)

// Counters are the metrics that drivers update as results come in.
type Counters struct {
	Games                          *monitor.Games
	JobsLost, JobsHandedBack       prometheus.Counter
	InvalidResults, UnneededPairs  prometheus.Counter
	RecheckedGames, DifferentGames prometheus.Counter
}

// NewCounters registers the counters, at zero.
func NewCounters(registry prometheus.Registerer) *Counters {
	register := promauto.With(registry)
	retries := register.NewCounterVec(prometheus.CounterOpts{
		Name: "outflank_job_retries_total", Help: "Jobs whose pairs had to be queued again.",
	}, []string{"reason"})
	return &Counters{
		Games:          monitor.NewGames(registry, "outflank", "committed to the log"),
		JobsLost:       retries.WithLabelValues("lost"),
		JobsHandedBack: retries.WithLabelValues("handed-back"),
		InvalidResults: register.NewCounter(prometheus.CounterOpts{
			Name: "outflank_invalid_results_total", Help: "Results dropped because they were malformed or did not replay.",
		}),
		UnneededPairs: register.NewCounter(prometheus.CounterOpts{
			Name: "outflank_unneeded_pairs_total", Help: "Pairs dropped because the run had them already or had not asked for them.",
		}),
		RecheckedGames: register.NewCounter(prometheus.CounterOpts{
			Name: "outflank_rechecked_games_total", Help: "Games that were played again on another worker and compared.",
		}),
		DifferentGames: register.NewCounter(prometheus.CounterOpts{
			Name: "outflank_recheck_different_games_total", Help: "Rechecked games that came out differently.",
		}),
	}
}
