package admin

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/access"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

const maxProblems = 100

// Checked lists a config's mistakes and warnings.
type Checked struct {
	Problems []reply.Problem `json:"problems"`
	Warnings []reply.Problem `json:"warnings"`
}

// Submitted is the run that a config has started or joined.
type Submitted struct {
	Run      report.Progress `json:"run"`
	Warnings []reply.Problem `json:"warnings"`
}

func (h handlers) check(w http.ResponseWriter, r *http.Request, _ api.Query) error {
	c, checked, err := readConfig(r.Body)
	if err != nil {
		return err
	}
	if c != nil {
		by := access.CallerOf(r.Context())
		if p, err := h.progress(r.Context(), c.Spec.Name); err == nil && !by.MayReplace(p.Author) {
			checked.Warnings = append(checked.Warnings, reply.Problem{Message: fmt.Sprintf("tournament %q belongs to %s; give yours another name", p.Name, cmp.Or(p.Author, "the admins"))})
		} else if err == nil && !p.State.Over() {
			checked.Warnings = append(checked.Warnings, reply.Problem{Message: fmt.Sprintf("tournament %q is %s; a config that differs ends that run and starts another", p.Name, p.State)})
		}
	}
	return reply.JSON(w, checked)
}

func (h handlers) submit(w http.ResponseWriter, r *http.Request, _ api.Query) error {
	c, checked, err := readConfig(r.Body)
	if err != nil {
		return err
	}
	if c == nil {
		return &reply.Failure{Status: http.StatusBadRequest, Message: "the config has " + report.Plural(int64(len(checked.Problems)), "mistake"), Problems: checked.Problems}
	}
	if c.Book != nil {
		if err := h.conn.PutFile(r.Context(), c.Spec.Openings.Book, c.Book); err != nil {
			return err
		}
	}
	started, err := broker.Call[report.Progress](r.Context(), h.conn.As(access.CallerOf(r.Context())), wire.SubmitSubject, c.Spec)
	if err != nil {
		return err
	}
	if c.Spec.Contest != nil {
		return reply.JSON(w, Submitted{started, checked.Warnings}) // it has no run yet
	}
	p, err := h.progress(r.Context(), spec.RunName(started.Name, started.Run))
	if err != nil {
		return err
	}
	return reply.JSON(w, Submitted{p, checked.Warnings})
}

// readConfig returns a nil config, and no error, if the config has mistakes.
func readConfig(body io.Reader) (*config.Config, Checked, error) {
	text, err := io.ReadAll(body)
	if err != nil {
		return nil, Checked{}, err
	}
	c, err := config.LoadPasted(bytes.NewReader(text))
	if mistakes, ok := errors.AsType[config.Problems](err); ok {
		return nil, Checked{problems(mistakes), []reply.Problem{}}, nil
	}
	if err != nil {
		return nil, Checked{}, err
	}
	return c, Checked{[]reply.Problem{}, problems(c.Warnings)}, nil
}

func problems(found config.Problems) []reply.Problem {
	list := []reply.Problem{}
	for _, p := range found[:min(len(found), maxProblems)] {
		list = append(list, reply.Problem{Line: p.Line, Column: p.Column, Message: p.Message})
	}
	return list
}
