package driver

import (
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// twoConfigs returns tournament "t", which "long" follows, and that one.
func twoConfigs() (first, long *spec.Tournament) {
	first, long = coordtest.Config(2, "a", "b"), coordtest.Config(4, "a", "b")
	long.Name = "long"
	first.Then = spec.NewThen(long)
	return first, long
}

func (l *leader) awaitFollowed() report.Progress {
	check.Eventually(l.t, "the next config is started or refused", func() bool { return l.view().History.Latest().Followed != nil })
	return l.view().Progress
}

func TestALaterLeaderStartsTheNextConfigOnceForTheSameAuthor(t *testing.T) {
	for _, startedBeforeCrash := range []bool{false, true} {
		conn, ann := brokertest.Connect(t), wire.AuthorNamed("ann")
		first, long := twoConfigs()
		old := lead(t, conn, Config{})
		_, err := old.Submit(ann, *first)
		must(t, err)
		d, _ := old.Find("t")
		must(t, d.call(t.Context(), func() error { d.startingNext = true; return nil })) // so it gets no further
		old.finish("w")
		if startedBeforeCrash {
			_, err = old.Submit(ann, *long)
			must(t, err)
		}
		old.Close()

		l := lead(t, conn, Config{})
		check.Eventually(t, "both are listed without being asked for", func() bool { return len(l.AllViews()) == 2 })
		next := l.awaitFollowed().Next
		if p, err := l.Progress(next); err != nil || next != "long" || p.Run != 1 || p.Author != "ann" || p.State != report.Running {
			t.Errorf("%q is %+v, %v", next, p, err)
		}
	}
}

func TestTheNextConfigNeverReplacesAnotherAuthorsRun(t *testing.T) {
	l := lead(t, brokertest.Connect(t), Config{})
	first, long := twoConfigs()
	_, err := l.Submit(wire.AuthorNamed("ann"), *first)
	must(t, err)
	long.Seed++
	_, err = l.Submit(wire.AuthorNamed("bob"), *long)
	must(t, err)
	l.finish("w")
	if p := l.awaitFollowed(); p.Next != "" || !strings.Contains(p.NextRefusal, "belongs to bob") {
		t.Errorf("got %+v", p)
	}
	if _, err := l.Submit(wire.AuthorNamed("ann"), *first); err == nil || !strings.Contains(err.Error(), "name: long-ann") {
		t.Errorf("submitting it now gave %v", err)
	}
}

func TestTheFilesOfAWaitingConfigAreNeeded(t *testing.T) {
	first, long := twoConfigs()
	long.Openings.Book, long.Engines[0].Files = "book", "list"
	first.Then = spec.NewThen(long)
	if f := journal.NeededFiles(coordtest.Apply(t, nil, tournament.Event{Started: first})); !slices.Contains(f.Books, "book") || !slices.Contains(f.Lists, "list") {
		t.Errorf("got %+v", f)
	}
}

func TestARunNamesTheNextOnlyWhileItsPassStands(t *testing.T) {
	l := lead(t, brokertest.Connect(t), Config{})
	first, _ := twoConfigs()
	l.submit(first)
	l.finish("w")
	l.awaitFollowed()
	_, err := l.Void(wire.Caller{}, wire.VoidRequest{Run: "t", Worker: "w"})
	must(t, err)
	check.Equal(t, "next while it is played again", l.view().Progress.Next, "")
	l.finish("other")
	check.Equal(t, "next after a second pass", l.view().Progress.Next, "long")
}
