package coordinator

import (
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/download"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reportfile"
	"github.com/outflank-reversi/outflank/coordinator/internal/export"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
)

// DashboardOptions says who may use a dashboard.
type DashboardOptions = web.Options

// Dashboard serves the pages and the API for whichever coordinator leads on conn, until ctx ends.
func Dashboard(ctx context.Context, conn *broker.Conn, options DashboardOptions) http.Handler {
	return web.New(ctx, conn, download.Exporters{Run: export.For(conn, true), Rooms: ExportRooms}, options)
}

// WriteReport writes run NAME or NAME@N as one self-contained page. The anchor is the engine that is rated 0, or "" for the mean.
func WriteReport(ctx context.Context, conn *broker.Conn, w io.Writer, run, anchor string) error {
	err := reportfile.Write(ctx, backend.New(conn).As(wire.Caller{}), w, run, anchor)
	if missing, ok := errors.AsType[api.Missing](err); ok {
		return input.Errorf("%s", missing)
	}
	return err
}
