package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
)

// signalled is the cause of a context that a signal ended.
type signalled struct{ os.Signal }

func (s signalled) Error() string { return "interrupted" }

// hurry is where a command leaves what a second signal should do instead of exiting.
type hurry struct{ atomic.Pointer[func()] }

type hurryKey struct{}

// untilSignal gives a context that the first signal ends.
func untilSignal() context.Context {
	second := new(hurry)
	ctx, cancel := context.WithCancelCause(context.WithValue(context.Background(), hurryKey{}, second))
	signals := make(chan os.Signal, 3)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		cancel(signalled{<-signals})
		<-signals
		if act := second.Load(); act != nil {
			(*act)()
			<-signals
		}
		os.Exit(exitInterrupted) // as safe as a kill is
	}()
	return ctx
}

// outlastingSIGTERM gives a context that ends with ctx, except that SIGTERM must be followed by another signal.
func outlastingSIGTERM(ctx context.Context) (context.Context, func()) {
	longer, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	end := func() { cancel(context.Cause(ctx)) }
	ctx.Value(hurryKey{}).(*hurry).Store(&end)
	context.AfterFunc(ctx, func() {
		if s, _ := errors.AsType[signalled](context.Cause(ctx)); s.Signal != syscall.SIGTERM {
			end()
		}
	})
	return longer, end
}
