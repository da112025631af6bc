package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/outflank-reversi/outflank/coordinator/internal/view"
)

var differencesDesc = prometheus.NewDesc("outflank_tournament_recheck_differences",
	"What rechecks have found in the latest run, by its cause.", []string{"tournament", "cause"}, nil)

// differences reads the findings from the views, so that they outlast a restart and go when their games are voided.
type differences func() []*view.Tournament

// RegisterDifferences registers the gauge of what rechecks have found. views lists the tournaments, newest first.
func RegisterDifferences(registry prometheus.Registerer, views func() []*view.Tournament) {
	registry.MustRegister(differences(views))
}

// Describe implements prometheus.Collector.
func (differences) Describe(ch chan<- *prometheus.Desc) { ch <- differencesDesc }

// Collect implements prometheus.Collector.
func (views differences) Collect(ch chan<- prometheus.Metric) {
	for _, v := range labelled(views()) {
		if v.Progress.Rechecks == nil {
			continue
		}
		causes := map[string]float64{}
		for _, d := range v.Progress.Rechecks.Differences {
			causes[d.Cause]++
		}
		for cause, n := range causes {
			ch <- prometheus.MustNewConstMetric(differencesDesc, prometheus.GaugeValue, n, v.Progress.Name, cause)
		}
	}
}
