package coordinator

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

var must = check.NoError

func start(t *testing.T, conn *broker.Conn, options Options) (*Coordinator, *prometheus.Registry) {
	registry := prometheus.NewRegistry()
	options.Log, options.Metrics, options.Replicas = slog.New(slog.DiscardHandler), registry, 1
	c, err := Start(t.Context(), conn, options)
	must(t, err)
	t.Cleanup(c.Close)
	return c, registry
}

func call[Reply any](t *testing.T, conn *broker.Conn, subject string, request any) Reply {
	t.Helper()
	reply, err := broker.Call[Reply](t.Context(), conn, subject, request)
	must(t, err)
	return reply
}

// submitAndJoin submits a match of two pairs, and has worker "w" offer to play it.
func submitAndJoin(t *testing.T, conn *broker.Conn) *wire.Assignment {
	call[report.Progress](t, conn, wire.SubmitSubject, coordtest.Config(4, "a", "b"))
	beat := wire.Heartbeat{Protocol: wire.Protocol, ID: "w", Name: "w", Slots: 1}
	assignment := call[wire.HeartbeatReply](t, conn, wire.WorkerSubject, beat).Assignments[0]
	beat.Offers = map[string]wire.Offer{assignment.ID: {}}
	call[wire.HeartbeatReply](t, conn, wire.WorkerSubject, beat)
	return &assignment
}

func exported(t *testing.T, conn *broker.Conn) (games []string) {
	must(t, Export(t.Context(), conn, "t", "", func(g *gamefile.Game) error {
		games = append(games, fmt.Sprintf("%s %s %s", g.ID[17:], g.Worker, record.FormatTranscript(g.Moves)))
		return nil
	}))
	return games
}

func TestATournamentIsPlayedShownBackedUpAndDeleted(t *testing.T) {
	conn := brokertest.Connect(t)
	_, registry := start(t, conn, Options{})
	assignment := submitAndJoin(t, conn)
	first, second := coordtest.PlayJob(t, conn, assignment, "w"), coordtest.PlayJob(t, conn, assignment, "w")
	coordtest.Send(t, conn, second)
	coordtest.Send(t, conn, first)
	if r := call[report.Report](t, conn, wire.ReportSubject, wire.ReportRequest{Run: "t"}); r.State != report.Finished || r.Games != 4 {
		t.Fatal(r.Text())
	}

	if status := call[report.Status](t, conn, wire.StatusSubject, struct{}{}); len(status.Tournaments) != 1 || len(status.Workers) != 1 {
		t.Errorf("the status is %+v", status)
	}
	if a := call[api.Answer](t, conn, wire.QuerySubject, api.Query{Topic: api.OfWorkers, Window: api.Window{Limit: 1}}); !bytes.Contains(a.Body, []byte(`"name":"w"`)) {
		t.Errorf("the dashboard's workers are %s", a.Body)
	}
	if a := call[api.Answer](t, conn, wire.QuerySubject, api.Query{Topic: api.OfReport, Run: "u"}); a.Missing == "" {
		t.Errorf("an unknown tournament gave %+v", a)
	}
	for name, want := range map[string]float64{"games_total": 4, "engine_points": 4, "tournament_played_games": 4, "slots": 1, "backlog_games": 0} {
		coordtest.ExpectMetric(t, registry, "outflank_"+name, want)
	}

	games := exported(t, conn)
	if len(games) != 4 || !slices.IsSorted(games) || !strings.HasPrefix(games[0], "0a w ") {
		t.Errorf("the export is not the four games in the order of the schedule: %v", games)
	}
	var saved bytes.Buffer
	_, err := Backup(t.Context(), conn, &saved)
	must(t, err)
	file, err := zip.NewReader(bytes.NewReader(saved.Bytes()), int64(saved.Len()))
	must(t, err)
	must(t, CheckBackup("saved", file))
	other := brokertest.Connect(t)
	if count, err := Restore(t.Context(), other, file, 1); err != nil || count != 1 || !slices.Equal(exported(t, other), games) {
		t.Errorf("%d tournaments were restored, or their games differ; %v", count, err)
	}

	plan := call[report.Removal](t, conn, wire.RemovalPreviewSubject, wire.RemovalPreviewRequest{Tournament: "t"})
	kept := call[[]string](t, conn, wire.RemoveSubject, plan)
	if status := call[report.Status](t, conn, wire.StatusSubject, struct{}{}); len(kept)+len(status.Tournaments) != 0 {
		t.Errorf("%v were kept, and the status is %+v", kept, status)
	}
}

func TestEitherOptionChecksTheDisk(t *testing.T) {
	full := func() error { return errors.New("the disk is full") }
	for name, options := range map[string]Options{"CheckDisk": {CheckDisk: full}, "Room": {Room: full}} {
		conn := brokertest.Connect(t)
		c, _ := start(t, conn, options)
		reply := coordtest.Send(t, conn, coordtest.PlayJob(t, conn, submitAndJoin(t, conn), "w"))
		if err := c.Ready(); reply != wire.ResultRetry || err == nil || !strings.Contains(err.Error(), "the disk is full") {
			t.Errorf("%s: the worker was told %q, and Ready gave %v", name, reply, err)
		}
	}
}

func TestAWorkerOfAnotherProtocolIsRefused(t *testing.T) {
	conn := brokertest.Connect(t)
	start(t, conn, Options{})
	_, err := broker.Call[wire.HeartbeatReply](t.Context(), conn, wire.WorkerSubject, wire.Heartbeat{Protocol: wire.Protocol + 1})
	if !input.IsError(err) || !strings.Contains(err.Error(), "run the same release on both") {
		t.Errorf("got %v", err)
	}
}

func TestAnEndedTournamentIsListedWithoutBeingRead(t *testing.T) {
	conn := brokertest.Connect(t)
	first, _ := start(t, conn, Options{})
	assignment := submitAndJoin(t, conn)
	for range 2 {
		coordtest.Send(t, conn, coordtest.PlayJob(t, conn, assignment, "w"))
	}
	call[report.Report](t, conn, wire.ReportSubject, wire.ReportRequest{Run: "t"})
	want := call[report.Status](t, conn, wire.StatusSubject, struct{}{}).Tournaments
	first.Close()

	second, registry := start(t, conn, Options{})
	got := call[report.Status](t, conn, wire.StatusSubject, struct{}{}).Tournaments
	if read := second.drivers.Views()[0].History != nil; read || got[0].State != report.Finished || !reflect.DeepEqual(got, want) {
		t.Errorf("listed %+v, want %+v; its log was read: %v", got, want, read)
	}
	coordtest.ExpectMetric(t, registry, "outflank_engine_points", 4)
	second.Close()

	log, err := conn.JS.Stream(t.Context(), wire.LogStream)
	must(t, err)
	must(t, log.DeleteMsg(t.Context(), 2))
	start(t, conn, Options{})
	if got := call[report.Status](t, conn, wire.StatusSubject, struct{}{}).Tournaments[0]; got.State != report.Failed || !strings.Contains(got.Reason, "damaged") {
		t.Errorf("after a loss it is listed as %+v", got)
	}
}

func TestTheDashboardReadsOnlyTheTournamentsOfItsPage(t *testing.T) {
	conn := brokertest.Connect(t)
	first, _ := start(t, conn, Options{})
	for _, name := range []string{"old", "new"} {
		config := coordtest.Config(4, "a", "b")
		config.Name = name
		call[report.Progress](t, conn, wire.SubmitSubject, config)
		call[report.Progress](t, conn, wire.StateSubject, wire.StateRequest{Run: name, State: string(report.Cancelled)})
	}
	newest := api.Query{Topic: api.OfTournaments, Window: api.Window{Limit: 1}}
	want := string(call[api.Answer](t, conn, wire.QuerySubject, newest).Body)
	check.Contains(t, want, `"total":2`, `"name":"new"`, `"engines":2`)
	first.Close()

	for _, options := range []Options{{}, {Alone: true, ReadOnly: true}} {
		c, _ := start(t, conn, options)
		check.Contains(t, string(call[api.Answer](t, conn, wire.QuerySubject, api.Query{Topic: api.OfOverview}).Body), `"finished":2`)
		check.Equal(t, "the page", string(call[api.Answer](t, conn, wire.QuerySubject, newest).Body), want)
		views := c.drivers.AllViews()
		check.Equal(t, "whether each was read", []bool{views[0].History != nil, views[1].History != nil}, []bool{true, false})
		c.Close()
	}
}
