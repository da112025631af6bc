package scoring

import (
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// addNext adds what has come of the run's key then, unless a void has since taken the pass away.
func (s *Score) addNext(p *report.Progress) {
	switch f := s.run.Followed; {
	case !p.Passed():
	case f != nil && f.Refusal != "":
		p.NextRefusal = f.Refusal
	case f != nil:
		p.Next = report.Progress{Name: f.Name, Run: f.Run}.Title()
	case p.Then != "" && s.run.Until > 0:
		p.NextRefusal = "a later run replaced this one first"
	}
}

// NextDue reports whether the run has passed, and the config of its key then is yet to be started.
func (s *Score) NextDue() bool {
	return !s.run.Spec.Then.IsZero() && s.run.Followed == nil && s.Progress().Passed()
}

// Next returns the config of the run's key then, as it is to be submitted: by the same author, and with the values
// that a tune has found.
func (s *Score) Next() (*spec.Tournament, error) {
	next, err := s.run.Spec.Then.Decode()
	if err == nil {
		err = next.CheckStored()
	}
	if err != nil {
		return nil, err
	}
	next.Author = s.run.Spec.Author
	if tune := s.tuneReport(); tune != nil {
		values := map[string]float64{}
		for _, p := range tune.Params {
			values[p.Name] = p.Value
		}
		next.UseTuned(values)
	}
	return next, nil
}
