package judging

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct{ byWorkers, byCoordinator, wrong prometheus.Counter }

// newMetrics registers the metrics, unless registry is nil.
func newMetrics(registry prometheus.Registerer, queueLength func() int) metrics {
	with := promauto.With(registry)
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "outflank_judging_games", Help: "Games that wait to be judged, or are being judged."},
		func() float64 { return float64(queueLength()) })
	judged := with.NewCounterVec(prometheus.CounterOpts{Name: "outflank_judged_games_total", Help: "Games that have been judged."}, []string{"by"})
	return metrics{
		byWorkers: judged.WithLabelValues("worker"), byCoordinator: judged.WithLabelValues("coordinator"),
		wrong: with.NewCounter(prometheus.CounterOpts{Name: "outflank_wrongly_judged_games_total", Help: "Games whose judgements from a worker failed the checks."}),
	}
}
