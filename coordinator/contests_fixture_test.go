package coordinator

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

const courseConfig = `name: course
games: 2
engines: [{builtin: greedy}]
contest:
  entry: {python: bot.py}
  final_games: 2
  marks: [beats greedy in 50% of 4 games: 10]
`

// course is a contest on a real NATS server, with a stand-in for a worker that passes every check and plays at random.
type course struct {
	*Coordinator
	t       *testing.T
	secrets map[string]string
	// unstartable has the lists of files whose engines the worker cannot start.
	unstartable map[string]bool
	// failedStep is the step at which those fail, or empty for their start.
	failedStep wire.Step
	beat       wire.Heartbeat
	specs      map[string]*spec.Tournament // by assignment
}

func openCourse(t *testing.T, options Options, names ...string) *course {
	t.Parallel()
	c := &course{t: t, secrets: map[string]string{}, unstartable: map[string]bool{}, specs: map[string]*spec.Tournament{}}
	c.beat = wire.Heartbeat{Protocol: wire.Protocol, ID: "w", Name: "w", Slots: 1, Sandbox: true}
	c.Coordinator, _ = start(t, brokertest.Connect(t), options)
	must(t, c.open(wire.Caller{}))
	request := wire.ContestRequest{Action: wire.ContestInvite}
	for _, name := range names {
		request.Entrants = append(request.Entrants, wire.Invitee{Name: name})
	}
	for _, e := range ask[report.HostView](c, request).Entrants {
		c.secrets[e.Name] = path.Base(e.Link)
	}
	return c
}

func (c *course) restart(options Options) {
	c.Close()
	c.Coordinator, _ = start(c.t, c.conn, options)
}

func (c *course) open(by wire.Caller, sets ...string) error {
	_, err := c.submit(by, c.config(sets...))
	return err
}

func (c *course) config(sets ...string) spec.Tournament {
	loaded, err := config.Load("-", strings.NewReader(courseConfig), sets)
	must(c.t, err)
	must(c.t, c.conn.PutFile(c.t.Context(), loaded.Spec.Openings.Book, loaded.Book))
	return loaded.Spec
}

func ask[Reply any](c *course, request wire.ContestRequest) Reply {
	c.t.Helper()
	request.Contest = "course"
	reply, err := AskContest[Reply](c.t.Context(), c.conn, request)
	must(c.t, err)
	return reply
}

func (c *course) host() report.HostView {
	return ask[report.HostView](c, wire.ContestRequest{Action: wire.ContestHostView})
}

func (c *course) results() report.ContestResults {
	return ask[report.ContestResults](c, wire.ContestRequest{Action: wire.ContestResults})
}

func (c *course) entrant(name string) report.EntrantView {
	return ask[report.EntrantView](c, wire.ContestRequest{Action: wire.ContestEntrantView, Secret: c.secrets[name]})
}

// enter hands in a bot.py, and returns the hash of its list.
func (c *course) enter(name, content string) string {
	list := c.store("bot.py", content)
	ask[report.Entry](c, wire.ContestRequest{Action: wire.ContestEnter, Secret: c.secrets[name], Upload: wire.Upload{ID: rand.Text(), Files: list}})
	return list
}

// store stores a list of one file, and returns its hash.
func (c *course) store(name, content string) string {
	file := bundle.File{Path: name, Hash: bundle.Hash([]byte(content)), Size: int64(len(content))}
	list := bundle.Bundle{file}.Encode()
	must(c.t, c.conn.PutFile(c.t.Context(), file.Hash, []byte(content)))
	must(c.t, c.conn.PutList(c.t.Context(), bundle.Hash(list), list, nil))
	return bundle.Hash(list)
}

// workUntil has the worker do all that it is given, until a condition holds.
func (c *course) workUntil(what string, holds func() bool) {
	c.t.Helper()
	check.Eventually(c.t, what, func() bool {
		c.work()
		return holds()
	})
}

func (c *course) work() {
	reply := call[wire.HeartbeatReply](c.t, c.conn, wire.WorkerSubject, c.beat)
	c.beat.Checked, c.beat.Offers = map[string]wire.CheckOutcome{}, map[string]wire.Offer{}
	for next := c.contests.Checks.Take("w"); next != nil; next = c.contests.Checks.Take("w") {
		c.beat.Checked[next.ID] = wire.CheckOutcome{}
	}
	for _, a := range reply.Assignments {
		if a.Spec != nil {
			c.specs[a.ID] = a.Spec
		}
		offer := wire.Offer{Broken: map[int]wire.StartFailure{}}
		for i, e := range c.specs[a.ID].Engines {
			if c.unstartable[e.Files] {
				offer.Broken[i] = wire.StartFailure{Cause: "it exited", Step: c.failedStep}
			}
		}
		for _, i := range a.Withdrawn {
			delete(offer.Broken, i)
		}
		c.beat.Offers[a.ID] = offer
		if offer.AllowsPlay() {
			c.playJob(a, c.specs[a.ID])
		}
	}
}

func (c *course) playJob(a wire.Assignment, t *spec.Tournament) {
	puller := c.conn.Puller()
	defer puller.Close()
	msg, err := puller.Pull(a.ID, 50*time.Millisecond)
	if err != nil || msg == nil {
		return
	}
	var job wire.Job
	must(c.t, json.Unmarshal(msg.Data, &job))
	openings, err := journal.LoadOpenings(c.t.Context(), c.conn, t)
	must(c.t, err)
	result := wire.Result{Job: job.ID, Tournament: a.Tournament, Worker: "w"}
	for _, span := range job.Spans {
		for rep := span.From; rep < span.To; rep++ {
			result.Pairs = paircodec.Append(result.Pairs, coordtest.PlayFrom(c.t, t, openings, span.Key, rep))
		}
	}
	coordtest.Send(c.t, c.conn, result)
}

func (c *course) playStandings(games int64) {
	c.t.Helper()
	c.workUntil(fmt.Sprint("the standings have ", games, " games"), func() bool {
		v := c.host().Contest
		return v.Games == games && v.PlannedGames == games
	})
}

func (c *course) playFinal() {
	c.t.Helper()
	ask[report.HostView](c, wire.ContestRequest{Action: wire.ContestClose})
	c.workUntil("the contest is over", func() bool { return c.host().Contest.State == report.ContestOver })
}

// logLength counts the entries of all tournaments and contests.
func logLength(t *testing.T, conn *broker.Conn) uint64 {
	stream, err := conn.JS.Stream(t.Context(), wire.LogStream)
	must(t, err)
	return stream.CachedInfo().State.Msgs
}

// refusedFor returns a function that expects an error with a text.
func refusedFor(t *testing.T, want string) func(any, error) {
	return func(_ any, err error) {
		t.Helper()
		check.Contains(t, fmt.Sprint(err), want)
	}
}
