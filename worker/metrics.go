package worker

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/outflank-reversi/outflank/internal/monitor"
)

// The reasons for playing a game again, as values of a metric's label.
const (
	replayKilled   = "engine-killed"
	replayStalled  = "worker-stalled"
	replayShortage = "machine-short"
)

type metrics struct {
	games   *monitor.Games
	moves   *monitor.Histogram
	replays *prometheus.CounterVec
	resent  prometheus.Counter
	judged  prometheus.Counter
}

func newMetrics(w *Worker) *metrics {
	registry := w.options.Metrics
	with := promauto.With(registry)
	with.NewGauge(prometheus.GaugeOpts{Name: "outflank_worker_slots", Help: "Games that this worker can play at once."}).
		Set(float64(w.options.Slots))
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "outflank_worker_busy_slots", Help: "Slots that are playing."},
		func() float64 { return float64(w.busy.Load()) })
	m := &metrics{
		games: monitor.NewGames(registry, "outflank_worker", "played by this worker"),
		moves: monitor.NewHistogram(registry, "outflank_worker_move_duration_seconds", "Time that an engine took for a move."),
		replays: with.NewCounterVec(prometheus.CounterOpts{
			Name: "outflank_worker_game_replays_total", Help: "Games played again because their outcome may not have been the engines' doing.",
		}, []string{"reason"}),
		judged: with.NewCounter(prometheus.CounterOpts{Name: "outflank_worker_judged_games_total", Help: "Games that this worker has judged."}),
		resent: with.NewCounter(prometheus.CounterOpts{
			Name: "outflank_worker_result_retries_total", Help: "Times that a result was not accepted and had to be sent again.",
		}),
	}
	m.replays.WithLabelValues(replayKilled)
	m.replays.WithLabelValues(replayStalled)
	m.replays.WithLabelValues(replayShortage)
	return m
}

// collect moves what a slot has counted during a job into the metrics.
func (m *metrics) collect(s *slot) {
	m.games.Take(&s.games)
	for _, r := range s.runners {
		m.moves.Take(&r.stopwatch.moves)
	}
}
