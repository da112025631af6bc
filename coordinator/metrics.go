package coordinator

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/outflank-reversi/outflank/internal/monitor"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	retryLost       = "lost"
	retryHandedBack = "handed-back"

	// Users' names become labels only for the newest tournaments and their
	// best engines.
	labelledTournaments = 20
	labelledEngines     = 100

	// A test without a cap counts as so many games left.
	openBacklog = 10_000
)

var (
	workersDesc     = prometheus.NewDesc("outflank_workers", "Workers that are reporting in.", nil, nil)
	slotsDesc       = prometheus.NewDesc("outflank_slots", "Slots of those workers.", nil, nil)
	busyDesc        = prometheus.NewDesc("outflank_busy_slots", "Slots that are playing.", nil, nil)
	queuedDesc      = prometheus.NewDesc("outflank_queued_jobs", "Jobs that wait for a slot.", nil, nil)
	outDesc         = prometheus.NewDesc("outflank_outstanding_jobs", "Jobs that wait, are being played or are being reported.", nil, nil)
	tournamentsDesc = prometheus.NewDesc("outflank_tournaments", "Tournaments by the state of their latest run.", []string{"state"}, nil)
	playedDesc      = prometheus.NewDesc("outflank_tournament_played_games", "Games that the latest run has.", []string{"tournament"}, nil)
	plannedDesc     = prometheus.NewDesc("outflank_tournament_planned_games", "Games that the latest run needs in all.", []string{"tournament"}, nil)
	pointsDesc      = prometheus.NewDesc("outflank_engine_points", "An engine's points in the latest run.", []string{"tournament", "engine"}, nil)
	llrDesc         = prometheus.NewDesc("outflank_sprt_llr", "The log-likelihood ratio of the latest run's sequential test.", []string{"tournament"}, nil)
	lowerDesc       = prometheus.NewDesc("outflank_sprt_lower", "The ratio at which that test accepts H0.", []string{"tournament"}, nil)
	upperDesc       = prometheus.NewDesc("outflank_sprt_upper", "The ratio at which that test accepts H1.", []string{"tournament"}, nil)
	runningDesc     = prometheus.NewDesc("outflank_tournament_running", "1 while the latest run is running.", []string{"tournament"}, nil)
	backlogDesc     = prometheus.NewDesc("outflank_backlog_games", "Games left in running tournaments.", nil, nil)
	heldUpDesc      = prometheus.NewDesc("outflank_held_up_tournaments", "Tournaments that cannot use the log or the job queue.", nil, nil)
	eloDesc         = prometheus.NewDesc("outflank_engine_elo", "An engine's Elo in the latest run, if it has a finite one.", []string{"tournament", "engine"}, nil)
)

type metrics struct {
	c        *Coordinator
	games    *monitor.Games
	retries  *prometheus.CounterVec
	invalid  prometheus.Counter
	unneeded prometheus.Counter
}

func newMetrics(c *Coordinator) *metrics {
	m := &metrics{
		c:     c,
		games: monitor.NewGames(c.options.Metrics, "outflank", "committed to the log"),
		retries: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "outflank_job_retries_total", Help: "Jobs whose pairs had to be queued again.",
		}, []string{"reason"}),
		invalid: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "outflank_invalid_results_total", Help: "Results dropped because they were malformed or did not replay.",
		}),
		unneeded: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "outflank_unneeded_pairs_total", Help: "Pairs dropped because the run had them already or had not asked for them.",
		}),
	}
	m.retries.WithLabelValues(retryLost)
	m.retries.WithLabelValues(retryHandedBack)
	c.options.Metrics.MustRegister(m, m.retries, m.invalid, m.unneeded)
	return m
}

// Describe implements prometheus.Collector.
func (*metrics) Describe(ch chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{
		workersDesc, slotsDesc, busyDesc, queuedDesc, outDesc, backlogDesc, heldUpDesc, tournamentsDesc,
		runningDesc, playedDesc, plannedDesc, pointsDesc, llrDesc, lowerDesc, upperDesc, eloDesc,
	} {
		ch <- desc
	}
}

// Collect implements prometheus.Collector.
func (m *metrics) Collect(ch chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		ch <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	members, views := m.c.members(), m.c.views()
	var slots, busy, queued, out, backlog, heldUp int
	for _, member := range members {
		slots, busy = slots+member.Slots, busy+member.Busy
	}
	states := map[report.State]float64{report.Running: 0, report.Paused: 0, report.Finished: 0, report.Cancelled: 0, report.Failed: 0}
	for _, v := range views {
		queued, out = queued+v.waiting, out+v.out
		if states[v.progress.State]++; v.trouble != nil {
			heldUp++
		}
		if p := v.progress; p.State == report.Running && p.PlannedGames == 0 {
			backlog += openBacklog
		} else if p.State == report.Running {
			backlog += int(p.PlannedGames - p.Games)
		}
	}
	for desc, n := range map[*prometheus.Desc]int{workersDesc: len(members), slotsDesc: slots, busyDesc: busy, queuedDesc: queued, outDesc: out, backlogDesc: backlog, heldUpDesc: heldUp} {
		gauge(desc, float64(n))
	}
	for state, n := range states {
		gauge(tournamentsDesc, n, string(state))
	}

	// A scrape must answer even while a driver is stuck on NATS.
	ctx, cancel := context.WithTimeout(m.c.ctx, 2*time.Second)
	defer cancel()
	for _, v := range views[:min(len(views), labelledTournaments)] {
		name := v.progress.Name
		gauge(runningDesc, map[bool]float64{true: 1}[v.progress.State == report.Running], name)
		gauge(playedDesc, float64(v.progress.Games), name)
		gauge(plannedDesc, float64(v.progress.PlannedGames), name)
		if test := v.progress.SPRT; test != nil {
			gauge(llrDesc, test.LLR, name)
			gauge(lowerDesc, test.Lower, name)
			gauge(upperDesc, test.Upper, name)
		}
		for _, s := range v.driver.leaders(ctx) {
			if gauge(pointsDesc, s.Points, name, s.Name); s.Elo != nil {
				gauge(eloDesc, *s.Elo, name, s.Name)
			}
		}
	}
}

// leaderCache keeps scrapes from spending more than a tenth of the time on
// rating a large field.
type leaderCache struct {
	standings []report.Standing
	until     time.Time
}

// leaders gives the top of the standings, or nothing if they cannot be had.
func (d *driver) leaders(ctx context.Context) []report.Standing {
	began := time.Now()
	if cached := d.lastLeaders.Load(); cached != nil && began.Before(cached.until) {
		return cached.standings
	}
	r, err := d.report(ctx, 0, false, "")
	if err != nil {
		return nil
	}
	top := r.Standings[:min(len(r.Standings), labelledEngines)]
	if len(r.Standings) > labelledEngines {
		d.lastLeaders.Store(&leaderCache{top, began.Add(10 * time.Since(began))})
	}
	return top
}
