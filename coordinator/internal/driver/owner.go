package driver

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
)

// A tournament belongs to the author of its first run, whom every later run takes over.

func ownerOf(run *tournament.Run) string {
	if run.Spec.Author == "" {
		return "the admins"
	}
	return run.Spec.Author
}

// checkManages refuses a change by an author to another's tournament.
func checkManages(by wire.Caller, run *tournament.Run) error {
	if by.Manages(run.Spec.Author) {
		return nil
	}
	return input.Errorf("tournament %q belongs to %s, so %s may not change it; ask its owner or an admin", run.Spec.Name, ownerOf(run), by.Name)
}

// checkSubmitter refuses a config whose name is another's.
func (s *Set) checkSubmitter(by wire.Caller, t *spec.Tournament, run *tournament.Run) error {
	unchanged := run.Submitted == t.Fingerprint() && run.Spec.Dir == t.Dir
	if by.MayReplace(run.Spec.Author) || by.Role == wire.Admin && unchanged {
		return nil
	}
	return input.Errorf("the name %q is taken by a tournament that belongs to %s; give yours another, such as with --set %s",
		t.Name, ownerOf(run), shellWord("name="+s.freeName(t.Name, by.Name)))
}

// freeName returns a name like "match-ann" that no tournament has.
func (s *Set) freeName(taken, author string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for n, suffix := 2, "-"+author; ; n++ {
		name := fmt.Sprintf("%.*s%s", spec.MaxNameLength-len(suffix), taken, suffix)
		if s.catalog[name] == "" {
			return name
		}
		suffix = "-" + author + "-" + strconv.Itoa(n)
	}
}

var plainWord = regexp.MustCompile(`^[\pL\pN_.=-]+$`)

// shellWord quotes a text if a shell would not take it as it is.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// CheckManages fails unless a tournament exists and the caller may change it.
func (s *Set) CheckManages(by wire.Caller, name string) error {
	d, err := s.Find(name)
	if err != nil {
		return err
	}
	return d.checkManages(by)
}

// checkManages reads the tournament only for an author, so that an admin can delete one that is unreadable.
func (d *Driver) checkManages(by wire.Caller) error {
	if by.Role != wire.Author {
		return nil
	}
	var run *tournament.Run
	err := d.do(d.set.ctx, func() error {
		run = d.state.History.Latest()
		return nil
	})
	if err != nil || run == nil {
		return err
	}
	return checkManages(by, run)
}
