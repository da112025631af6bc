package retry

import (
	"context"
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"
)

func TestDo(t *testing.T) {
	errBusy, errFinal, errStopped := errors.New("busy"), errors.New("final"), errors.New("stopped")
	ifBusy := func(err error) bool { return errors.Is(err, errBusy) }
	for name, c := range map[string]struct {
		policy  Policy
		results []error // the last one repeats
		want    error
		took    time.Duration
	}{
		"success at once":        {Policy{}, []error{nil}, nil, 0},
		"success on a later try": {Policy{}, []error{errBusy, errFinal, nil}, nil, 200 * time.Millisecond},
		"a final error":          {Policy{If: ifBusy}, []error{errBusy, errFinal}, errFinal, 100 * time.Millisecond},
		"out of time":            {Policy{Within: time.Second}, []error{errBusy}, errBusy, time.Second},
		"out of tries":           {Policy{Tries: 3, Every: time.Second}, []error{errBusy}, errBusy, 2 * time.Second},
		"no limit but ctx":       {Policy{Every: 7 * time.Minute}, []error{errBusy}, errStopped, time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeoutCause(t.Context(), time.Hour, errStopped)
				defer cancel()
				began, tries := time.Now(), 0
				err := c.policy.Do(ctx, func() error {
					tries++
					return c.results[min(tries, len(c.results))-1]
				})
				if took := time.Since(began); !errors.Is(err, c.want) || took != c.took {
					t.Errorf("got %v after %v, want %v after %v", err, took, c.want, c.took)
				}
			})
		})
	}
}

func TestAnInnerPolicysFinalErrorIsRetriedByAnOuterOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inner, tries := Policy{If: func(error) bool { return false }, Tries: 1}, 0
		err := Policy{Tries: 3}.Do(t.Context(), func() error {
			tries++
			return inner.Do(t.Context(), func() error { return io.EOF })
		})
		if tries != 3 || !errors.Is(err, io.EOF) {
			t.Errorf("%d tries, then %v", tries, err)
		}
	})
}
