package exit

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

// secondSignal holds what a second signal does instead of exiting the process.
type secondSignal struct{ atomic.Pointer[func()] }

type secondSignalKey struct{}

// SignalContext returns a context that the first signal cancels. A second signal
// exits the process, unless the command has called DrainContext.
func SignalContext() context.Context {
	second := new(secondSignal)
	ctx, cancel := context.WithCancelCause(context.WithValue(context.Background(), secondSignalKey{}, second))
	signals := make(chan os.Signal, 3)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // nohup ignores SIGHUP
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		cancel(signalled{<-signals})
		<-signals
		if act := second.Load(); act != nil {
			(*act)()
			<-signals
		}
		os.Exit(interrupted) // safe, because stored games survive even a kill
	}()
	return ctx
}

// DrainContext returns a context that ends with ctx, except that after SIGTERM it
// lasts until a second signal. ctx must derive from SignalContext.
func DrainContext(ctx context.Context) (context.Context, func()) {
	draining, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	end := func() { cancel(context.Cause(ctx)) }
	ctx.Value(secondSignalKey{}).(*secondSignal).Store(&end)
	context.AfterFunc(ctx, func() {
		if s, _ := errors.AsType[signalled](context.Cause(ctx)); s.Signal != syscall.SIGTERM {
			end()
		}
	})
	return draining, end
}

// ServiceError returns the error of a service whose context has ended: nil after
// SIGTERM or SIGHUP, an Interruption with the advice after Ctrl-C, and otherwise
// the context's cause.
func ServiceError(ctx context.Context, advice string) error {
	s, ok := errors.AsType[signalled](context.Cause(ctx))
	switch {
	case !ok:
		return context.Cause(ctx)
	case s.Signal == os.Interrupt:
		return Interruption(advice)
	}
	return nil
}
