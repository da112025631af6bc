package metrics

import (
	"context"
	"slices"
	"strconv"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/outflank-reversi/outflank/coordinator/internal/dispatch"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	// To bound the number of series, only the newest tournaments and their best engines and checkpoints get labels.
	labelledTournaments = 20
	labelledEngines     = 100

	// openBacklog is how many games a sequential test without a cap counts as having left.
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
	damagedDesc     = prometheus.NewDesc("outflank_damaged_tournaments", "Tournaments whose log is not whole.", nil, nil)
	eloDesc         = prometheus.NewDesc("outflank_engine_elo", "An engine's Elo in the latest run, if it has a finite one.", []string{"tournament", "engine"}, nil)

	checkpointLabels   = []string{"tournament", "engine", "step"}
	checkpointStepDesc = prometheus.NewDesc("outflank_checkpoint_step", "A checkpoint's training step.", checkpointLabels, nil)
	checkpointEloDesc  = prometheus.NewDesc("outflank_checkpoint_elo", "A checkpoint's Elo in the latest run, if it has a finite one.", checkpointLabels, nil)
	checkpointLowDesc  = prometheus.NewDesc("outflank_checkpoint_elo_low", "The lower end of its 95% interval.", checkpointLabels, nil)
	checkpointHighDesc = prometheus.NewDesc("outflank_checkpoint_elo_high", "The upper end of its 95% interval.", checkpointLabels, nil)
)

// gauges computes its metrics at each scrape.
type gauges struct {
	ctx   context.Context
	views func() []*view.Tournament
	fleet *dispatch.Fleet
	// standings keeps scrapes from spending more than a tenth of the time on rating a large field.
	standings *lru.Cache[string, cachedStandings] // by tournament id
}

type cachedStandings struct {
	standings []report.Standing
	until     time.Time
}

// RegisterGauges registers the gauges of the workers and of the tournaments, which views lists newest first.
func RegisterGauges(ctx context.Context, registry prometheus.Registerer, views func() []*view.Tournament, fleet *dispatch.Fleet) {
	standings, _ := lru.New[string, cachedStandings](labelledTournaments) // fails only for a size below 1
	registry.MustRegister(&gauges{ctx, views, fleet, standings})
}

// Describe implements prometheus.Collector.
func (*gauges) Describe(ch chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{
		workersDesc, slotsDesc, busyDesc, queuedDesc, outDesc, backlogDesc, heldUpDesc, damagedDesc, tournamentsDesc,
		runningDesc, playedDesc, plannedDesc, pointsDesc, llrDesc, lowerDesc, upperDesc, eloDesc,
		checkpointStepDesc, checkpointEloDesc, checkpointLowDesc, checkpointHighDesc,
	} {
		ch <- desc
	}
}

// Collect implements prometheus.Collector.
func (g *gauges) Collect(ch chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		ch <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	workers, views := g.fleet.Workers(time.Now()), g.views()
	var slots, busy, queued, out, backlog, heldUp, damaged int
	for _, worker := range workers {
		slots, busy = slots+worker.Slots, busy+worker.Busy
	}
	states := map[report.State]float64{report.Running: 0, report.Paused: 0, report.Finished: 0, report.Cancelled: 0, report.Failed: 0}
	for _, v := range views {
		queued, out = queued+v.QueuedJobs, out+v.OutstandingJobs
		states[v.Progress.State]++
		if v.Damaged() {
			damaged++
		} else if v.Err != nil {
			heldUp++
		}
		if p := v.Progress; p.State == report.Running && p.PlannedGames == 0 {
			backlog += openBacklog
		} else if p.State == report.Running {
			backlog += int(p.PlannedGames - p.Games)
		}
	}
	for desc, n := range map[*prometheus.Desc]int{workersDesc: len(workers), slotsDesc: slots, busyDesc: busy, queuedDesc: queued, outDesc: out, backlogDesc: backlog, heldUpDesc: heldUp} {
		gauge(desc, float64(n))
	}
	gauge(damagedDesc, float64(damaged))
	for state, n := range states {
		gauge(tournamentsDesc, n, string(state))
	}

	// A scrape must answer even while a driver is stuck on NATS.
	ctx, cancel := context.WithTimeout(g.ctx, 2*time.Second)
	defer cancel()
	for _, v := range labelled(views) {
		if v.Damaged() {
			continue // it has no figures, and asking for them would read its log at every scrape
		}
		name := v.Progress.Name
		gauge(runningDesc, map[bool]float64{true: 1}[v.Progress.State == report.Running], name)
		gauge(playedDesc, float64(v.Progress.Games), name)
		gauge(plannedDesc, float64(v.Progress.PlannedGames), name)
		if test := v.Progress.SPRT; test != nil {
			gauge(llrDesc, test.LLR, name)
			gauge(lowerDesc, test.Lower, name)
			gauge(upperDesc, test.Upper, name)
		}
		collectStandings(gauge, name, g.standingsOf(ctx, v))
	}
}

// labelled returns the tournaments that get series of their own. A contest's count only in the totals, since
// /metrics needs no token.
func labelled(views []*view.Tournament) []*view.Tournament {
	views = slices.DeleteFunc(slices.Clone(views), func(v *view.Tournament) bool { return v.Progress.OfContest != "" })
	return views[:min(len(views), labelledTournaments)]
}

// collectStandings gives the gauges of the leaders, and of every checkpoint whatever its rank.
func collectStandings(gauge func(*prometheus.Desc, float64, ...string), tournament string, standings []report.Standing) {
	for rank, s := range standings {
		if rank < labelledEngines {
			gauge(pointsDesc, s.Points, tournament, s.Name)
			if s.Elo != nil {
				gauge(eloDesc, *s.Elo, tournament, s.Name)
			}
		}
		if s.Step == nil {
			continue
		}
		values := map[*prometheus.Desc]*float64{checkpointStepDesc: new(float64(*s.Step)), checkpointEloDesc: s.Elo, checkpointLowDesc: s.Low, checkpointHighDesc: s.High}
		for desc, value := range values {
			if value != nil {
				gauge(desc, *value, tournament, s.Name, strconv.FormatInt(*s.Step, 10))
			}
		}
	}
}

// standingsOf returns a tournament's standings, or nil if they cannot be had.
func (g *gauges) standingsOf(ctx context.Context, v *view.Tournament) []report.Standing {
	began := time.Now()
	if cached, ok := g.standings.Get(v.ID); ok && began.Before(cached.until) {
		return cached.standings
	}
	r, err := v.Driver.Report(ctx, 0, scoring.ReportOptions{})
	if err != nil {
		return nil
	}
	if len(r.Standings) > labelledEngines {
		g.standings.Add(v.ID, cachedStandings{r.Standings, began.Add(10 * time.Since(began))})
	}
	return r.Standings
}
