package service

import (
	"cmp"
	"crypto/rand"
	"errors"
	"net/http"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Handle answers a request on wire.ContestSubject. Only the host's actions depend on the caller.
func (s *Service) Handle(by wire.Caller, request wire.ContestRequest) (any, error) {
	if request.Action == wire.ContestList {
		return s.List(), nil
	}
	r, err := s.find(request.Contest)
	if err != nil {
		return nil, err
	}
	switch request.Action {
	case wire.ContestPublicView:
		live := r.live()
		return look(r, func(c *contest.Contest) report.ContestView { return c.PublicView(nil, live) }), nil
	case wire.ContestEntrantView:
		live := r.live()
		return forEntrant(r, request.Secret, func(c *contest.Contest, e *contest.Entrant) (report.EntrantView, error) {
			return c.EntrantView(e, live), nil
		})
	case wire.ContestMayEnter:
		live := r.live()
		return forEntrant(r, request.Secret, func(c *contest.Contest, e *contest.Entrant) (none report.Entry, _ error) {
			if version := e.VersionOf(request.Upload); version > 0 {
				return c.EntryView(e, version, live), nil
			}
			return none, cmp.Or(c.MayEnter(e, time.Now()), s.config.CanStore())
		})
	case wire.ContestEnter:
		return r.enter(request.Secret, request.Upload)
	case wire.ContestViewerOf:
		if by.Role == wire.Author {
			return nil, &api.Refusal{Status: http.StatusForbidden, Message: "only an admin may ask who is behind an alias"}
		}
		return forViewer(r, request.Secret, func(c *contest.Contest, e *contest.Entrant) (wire.ContestViewer, error) { return c.Viewer(e), nil })
	}
	if err := r.checkHost(by); err != nil {
		return nil, err
	}
	return r.answerHost(request)
}

func (r *runner) checkHost(by wire.Caller) error {
	return look(r, func(c *contest.Contest) error { return c.CheckHost(by) })
}

func (r *runner) answerHost(request wire.ContestRequest) (any, error) {
	if request.Action == wire.ContestResults {
		reports := r.rated().reports
		return look(r, func(c *contest.Contest) report.ContestResults { return c.Results(reports, time.Now()) }), nil
	} else if request.Action != wire.ContestHostView {
		if err := r.change(func(c *contest.Contest) ([]contest.Event, error) { return decide(c, request) }); err != nil {
			return nil, err
		}
	}
	live := r.live()
	v := look(r, func(c *contest.Contest) report.HostView {
		return c.HostView(cmp.Or(r.config.PublicURL, c.PublicURL), live)
	})
	v.Alike, v.Reason = r.alike(), r.reason()
	return v, nil
}

// decide returns the events for a host's change.
func decide(c *contest.Contest, request wire.ContestRequest) ([]contest.Event, error) {
	switch request.Action {
	case wire.ContestInvite:
		return c.Invite(request.Entrants, rand.Text)
	case wire.ContestReplaceLink:
		return c.ReplaceLink(request.Entrant, rand.Text)
	case wire.ContestRemove:
		return c.Remove(request.Entrant)
	case wire.ContestExtend:
		return c.Extend(request.Entrant, request.Deadline, time.Now())
	case wire.ContestClose:
		return c.Close(), nil
	}
	return nil, input.Errorf("this coordinator knows no action %.40q for a contest; use a later release", request.Action)
}

// forEntrant calls read with the state in memory and the entrant whose link has a secret.
func forEntrant[T any](r *runner, secret string, read func(*contest.Contest, *contest.Entrant) (T, error)) (value T, err error) {
	r.store.View(func(c *contest.Contest) {
		var e *contest.Entrant
		if e, err = c.BySecret(secret); err == nil {
			value, err = read(c, e)
		}
	})
	return value, err
}

// forViewer is forEntrant, except that an empty secret is the public's and gives no entrant.
func forViewer[T any](r *runner, secret string, read func(*contest.Contest, *contest.Entrant) (T, error)) (value T, err error) {
	if secret != "" {
		return forEntrant(r, secret, read)
	}
	r.store.View(func(c *contest.Contest) { value, err = read(c, nil) })
	return value, err
}

// List returns every contest without its table.
func (s *Service) List() []report.ContestView {
	list := []report.ContestView{}
	for _, r := range s.all() {
		if _, err := s.find(r.name); err != nil {
			list = append(list, report.ContestView{Name: r.name, Error: err.Error(), Limits: []string{}, Standings: []report.ContestStanding{}})
			continue
		}
		live := r.live()
		list = append(list, look(r, func(c *contest.Contest) report.ContestView { return c.Summary(live) }))
	}
	return list
}

// Progress describes a whole contest as if it were one run. Only its host is told what holds it up.
func (s *Service) Progress(by wire.Caller, name string) (report.Progress, error) {
	r, err := s.find(name)
	if err != nil {
		return report.Progress{}, asInputError(err)
	}
	p := r.progress()
	if by.Manages(p.Author) {
		p.Reason = r.reason()
	}
	return p, nil
}

// ProgressByID is Progress for the contest with an id, and also reports whether that exists.
func (s *Service) ProgressByID(id string) (p report.Progress, exists bool) {
	for _, r := range s.all() {
		if r.id == id && r.settings() != nil {
			p = r.progress()
		}
		exists = exists || r.id == id
	}
	return p, exists
}

// Opponent finds the bot that the holder of a link's secret, or the public for "", asks to play in a room. The name is
// one from the public table, or "" for the link's own bot. The key is for Bot, and must not be shown.
func (s *Service) Opponent(contestName, secret, name string) (key, shown string, err error) {
	r, err := s.find(contestName)
	if err == nil {
		key, err = forViewer(r, secret, func(c *contest.Contest, e *contest.Entrant) (key string, err error) {
			key, shown, err = c.Opponent(e, name)
			return key, err
		})
	}
	return key, shown, err
}

// Bot returns a tournament whose first engine is a version of the bot with a key, or for version 0 the one in play.
func (s *Service) Bot(contestName, key string, version int) (match *spec.Tournament, found int, err error) {
	r, err := s.find(contestName)
	if err == nil {
		r.store.View(func(c *contest.Contest) { match, found, err = c.Bot(key, version) })
	}
	return match, found, asInputError(err)
}

// asInputError is for a reply that has no HTTP status.
func asInputError(err error) error {
	if errors.As(err, new(api.Missing)) || errors.As(err, new(*api.Refusal)) {
		return input.Errorf("%v", err)
	}
	return err
}
