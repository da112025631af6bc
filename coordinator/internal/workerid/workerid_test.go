package workerid

import (
	"errors"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/internal/cluster/token"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

var shared, lab, farm = wire.Caller{}, wire.Caller{Role: wire.Worker, Name: "lab"}, wire.Caller{Role: wire.Worker, Name: "farm"}

func listing(names *[]string) *Checker {
	return New(func() (list []token.Named, _ error) {
		for _, name := range *names {
			list = append(list, token.Named{Name: name, Role: wire.Worker})
		}
		return append(list, token.Named{Name: "own", Role: wire.Author}), nil
	})
}

func TestNamesAndIDsStayWithTheirTokens(t *testing.T) {
	c, now := listing(&[]string{"lab", "farm"}), time.Now()
	for i, step := range []struct {
		by             wire.Caller
		id, name, want string // want is empty for a refusal
	}{
		{shared, "0", "lab", ""}, {shared, "0", " LAB", ""}, {shared, "1", "own", "own"},
		{lab, "2", "farm", "lab"}, {lab, "3", "", "lab"}, {lab, "2", "lab", "lab"},
		{farm, "2", "farm", ""}, {shared, "2", "own", ""}, {lab, "1", "lab", ""},
	} {
		if got, err := c.Admit(step.by, step.id, step.name, now); got != step.want || (err == nil) != (step.want != "") {
			t.Errorf("step %d: %q, %v", i, got, err)
		}
	}
	for i, step := range []struct {
		by             wire.Caller
		id, name, want string
	}{
		{lab, "2", "farm", "lab"}, {lab, "new", "own", "lab"}, {shared, "1", "own", "own"},
		{shared, "1", "lab", ""}, {shared, "2", "own", ""}, {farm, "2", "farm", ""},
	} {
		subject := wire.ResultPrefix + step.id
		msg := &nats.Msg{Subject: subject, Data: (&wire.Result{Job: 7, Worker: step.name, Pairs: []byte("pairs")}).Encode()}
		if step.by != shared {
			msg.Subject = step.by.Subject(subject)
		}
		if admitted := c.AdmitResult(msg); admitted != (step.want != "") {
			t.Errorf("result %d: admitted is %v", i, admitted)
		} else if admitted {
			got, err := wire.DecodeResult(msg.Data)
			check.NoError(t, err)
			check.Equal(t, "the result", got, wire.Result{Job: 7, Worker: step.want, Pairs: []byte("pairs")})
			check.Equal(t, "the subject", msg.Subject, subject)
		}
	}
}

func TestARevokedNameIsFree(t *testing.T) {
	names, now := []string{"lab"}, time.Now()
	c := listing(&names)
	if _, err := c.Admit(shared, "1", "lab", now); err == nil {
		t.Error("a token's name was free")
	}
	names = nil
	_, err := c.Admit(shared, "1", "lab", now.Add(listEvery))
	check.NoError(t, err)
}

func TestWithoutAListANameIsReservedOnceItsWorkerHasCome(t *testing.T) {
	c, now := New(func() ([]token.Named, error) { return nil, errors.New("no list") }), time.Now()
	_, err := c.Admit(lab, "1", "", now)
	check.NoError(t, err)
	if _, err := c.Admit(shared, "2", "lab", now); err == nil {
		t.Error("the name was free")
	}
}
