package export

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"io"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/gamefile"
)

// An author may not read the log, which has everyone's env and the club's password hashes. The coordinator reads
// their games for them.

// Reader is Games or PublicGames.
type Reader = func(ctx context.Context, conn *broker.Conn, name, engine string, visit func(*gamefile.Game) error) error

type relayRequest struct {
	Run    string `json:"run"`
	Engine string `json:"engine,omitempty"`
	// Public asks for PublicGames even of the caller's own tournament.
	Public bool `json:"public,omitempty"`
}

// ServeRelay reads games for authors until ctx ends. Secrets are masked unless the caller owns the run.
func ServeRelay(ctx context.Context, conn *broker.Conn, owns func(by wire.Caller, run string) bool) ([]*nats.Subscription, error) {
	return broker.ServeTransfers(ctx, conn, wire.ExportSubject, func(ctx context.Context, by wire.Caller, request relayRequest, stream io.ReadWriter) error {
		read, buffer := PublicGames, bufio.NewWriterSize(stream, 64<<10)
		if !owns(by, request.Run) {
			read = othersGames
		} else if !request.Public {
			read = Games
		}
		encoder := gob.NewEncoder(buffer)
		if err := read(ctx, conn, request.Run, request.Engine, func(g *gamefile.Game) error { return encoder.Encode(g) }); err != nil {
			return err
		}
		return buffer.Flush()
	})
}

// For returns Games, or PublicGames if public is set, in the form that works on a connection.
func For(conn *broker.Conn, public bool) Reader {
	switch {
	case conn.Caller.Role == wire.Author:
		return func(ctx context.Context, conn *broker.Conn, name, engine string, visit func(*gamefile.Game) error) error {
			return conn.Receive(ctx, wire.ExportSubject, relayRequest{name, engine, public}, func(r io.Reader) error { return decodeGames(r, visit) })
		}
	case public:
		return PublicGames
	}
	return Games
}

func decodeGames(r io.Reader, visit func(*gamefile.Game) error) error {
	for decoder := gob.NewDecoder(r); ; {
		var g gamefile.Game // a new one each time, as gob sends no field that is zero
		if err := decoder.Decode(&g); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := visit(&g); err != nil {
			return err
		}
	}
}
