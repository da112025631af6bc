package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	maxBody     = 1 << 20
	maxProblems = 100
)

// Problem is a mistake or a warning in a config.
type Problem struct {
	Line    int    `json:"line" jsonschema:"from 1, or 0 if unknown"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

// Checked is what is wrong with a config.
type Checked struct {
	Problems []Problem `json:"problems"`
	Warnings []Problem `json:"warnings"`
}

// Submitted is the run that a config has started or joined.
type Submitted struct {
	Run      report.Progress `json:"run"`
	Warnings []Problem       `json:"warnings"`
}

// Priority is from 1 to 1,000.
type Priority struct {
	Priority int `json:"priority"`
}

func problems(found config.Problems) []Problem {
	list := []Problem{}
	for _, p := range found[:min(len(found), maxProblems)] {
		list = append(list, Problem{p.Line, p.Column, p.Message})
	}
	return list
}

// loadConfig gives no config if it has problems.
func loadConfig(r *http.Request) (*config.Config, Checked, error) {
	text, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, Checked{}, err
	}
	c, err := config.LoadPasted(bytes.NewReader(text))
	if mistakes, ok := errors.AsType[config.Problems](err); ok {
		return nil, Checked{problems(mistakes), []Problem{}}, nil
	} else if err != nil {
		return nil, Checked{}, err
	}
	return c, Checked{[]Problem{}, problems(c.Warnings)}, nil
}

func (s *Server) check(w http.ResponseWriter, r *http.Request, _ api.Query) error {
	c, checked, err := loadConfig(r)
	if err != nil {
		return err
	} else if c != nil {
		if p, err := s.progress(r, c.Spec.Name); err == nil && !p.State.Over() {
			checked.Warnings = append(checked.Warnings, Problem{Message: fmt.Sprintf("tournament %q is %s; a config that differs ends that run and starts another", p.Name, p.State)})
		}
	}
	return reply(w, http.StatusOK, checked)
}

func (s *Server) submit(w http.ResponseWriter, r *http.Request, _ api.Query) error {
	c, checked, err := loadConfig(r)
	if err != nil {
		return err
	} else if c == nil {
		return &Failure{status: http.StatusBadRequest, Message: "the config has " + report.Counted(int64(len(checked.Problems)), "mistake"), Problems: checked.Problems}
	}
	var p report.Progress
	if c.Book != nil {
		err = s.conn.PutFile(r.Context(), c.Spec.Openings.Book, c.Book)
	}
	if err == nil {
		p, err = broker.Call[report.Progress](r.Context(), s.conn, wire.SubmitSubject, c.Spec)
	}
	if err == nil {
		p, err = s.progress(r, spec.RunName(p.Name, p.Run))
	}
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, Submitted{p, checked.Warnings})
}

// progress asks anew, as the reply to a change hides nothing.
func (s *Server) progress(r *http.Request, run string) (report.Progress, error) {
	summary, err := askFor[api.Summary](r.Context(), s, api.Query{Topic: api.OfSummary, Run: run})
	return summary.Progress, err
}

func (s *Server) change(w http.ResponseWriter, r *http.Request, run, subject string, request any) error {
	_, err := broker.Call[report.Progress](r.Context(), s.conn, subject, request)
	p, missing := s.progress(r, run)
	if missing != nil {
		return missing
	} else if err != nil {
		return err
	}
	return reply(w, http.StatusOK, p)
}

func become(state report.State) func(*Server, http.ResponseWriter, *http.Request, api.Query) error {
	return func(s *Server, w http.ResponseWriter, r *http.Request, q api.Query) error {
		return s.change(w, r, q.Run, wire.StateSubject, wire.StateRequest{Run: q.Run, State: string(state)})
	}
}

func (s *Server) prioritise(w http.ResponseWriter, r *http.Request, q api.Query) error {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	var p Priority
	if json.Unmarshal(body, &p) != nil {
		return input.Errorf(`the body must be JSON with a whole number, like {"priority": 2}`)
	}
	return s.change(w, r, q.Run, wire.PrioritySubject, wire.PriorityRequest{Run: q.Run, Priority: p.Priority})
}
