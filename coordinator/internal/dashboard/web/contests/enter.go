package contests

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"regexp"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/handin"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// idHeader has random text by which an upload that is sent again is known.
const idHeader = "Idempotency-Key"

var idForm = regexp.MustCompile(`^[A-Za-z0-9_-]{16,64}$`)

// So much of a refused upload is read and thrown away, for so long.
const maxDiscardedBytes, maxDiscarding = 1 << 30, 2 * time.Minute

// enter answers even a refusal itself. A browser reads no answer until it has sent everything, and shows only a
// network error if the connection closes first, so the rest of the body is read after the answer has been sent.
func (s *Server) enter(w http.ResponseWriter, r *http.Request, q api.Query) error {
	control := http.NewResponseController(w)
	// Where these fail, the server's own behaviour and deadlines apply.
	_ = control.EnableFullDuplex()
	_ = control.SetWriteDeadline(time.Time{})
	entry, err := s.takeEntry(r, control, q)
	_ = control.SetWriteDeadline(time.Now().Add(maxDiscarding + reply.StallTimeout))
	if err == nil {
		return reply.JSON(w, entry)
	}
	if errors.As(err, new(handin.TooLarge)) {
		err = reply.Errorf(http.StatusRequestEntityTooLarge, "%v", err)
	}
	w.Header().Set("Connection", "close")
	reply.Error(w, err)
	if control.Flush() == nil && control.SetReadDeadline(time.Now().Add(maxDiscarding)) == nil {
		_, _ = io.CopyN(io.Discard, r.Body, maxDiscardedBytes) // ends early if the client has taken the answer and left
	}
	return nil
}

func (s *Server) takeEntry(r *http.Request, control *http.ResponseController, q api.Query) (entry any, err error) {
	v, err := s.viewerOf(r.Context(), q)
	if err != nil {
		return nil, err
	}
	request := requestOf(wire.ContestMayEnter, q)
	request.Upload.ID = cmp.Or(r.Header.Get(idHeader), rand.Text())
	if !idForm.MatchString(request.Upload.ID) {
		return nil, input.Errorf("%s is %.70q: use 16 to 64 letters and digits", idHeader, request.Upload.ID)
	}
	taken, err := ask[report.Entry](r.Context(), s.backend, request)
	if err != nil {
		return nil, err
	}
	received, err := s.uploads.begin(q.Secret)
	if err != nil {
		return nil, err
	}
	defer received.end()
	if err := received.read(r, control); err != nil {
		return nil, err
	} else if taken.Version > 0 {
		return taken, nil // to store it again would get round the limit on the rate of entries
	}
	// An upload that has arrived whole counts, even if its sender's connection is lost now.
	ctx := context.WithoutCancel(r.Context())
	if request.Upload.Label, request.Upload.Files, err = s.store(ctx, received.parts, &v.Entry); err != nil {
		return nil, err
	}
	request.Action = wire.ContestEnter
	return s.backend.Contest(ctx, request)
}

// store unpacks an upload into the file store, and returns its label and the hash of its list of files.
func (s *Server) store(ctx context.Context, parts []handin.Part, settings *spec.Engine) (label, hash string, err error) {
	conn := s.backend.Conn()
	var provided bundle.Bundle
	if settings.Files != "" {
		data, err := conn.File(ctx, settings.Files)
		if err == nil {
			provided, err = bundle.Decode(data)
		}
		if err != nil {
			return "", "", notStored(err)
		}
	}
	if err := s.uploads.unpacking.Acquire(ctx, 1); err != nil {
		return "", "", err
	}
	defer s.uploads.unpacking.Release(1)
	entry, err := handin.Unpack(parts, settings, provided)
	if err != nil {
		return "", "", err
	}
	list, files := entry.Files.Encode(), make([]broker.Upload, len(entry.Files))
	for i, f := range entry.Files {
		files[i] = broker.Upload{Hash: f.Hash, Name: f.Path, Open: f.Content.Open}
	}
	if err := conn.PutList(ctx, bundle.Hash(list), list, files); err != nil {
		return "", "", notStored(err)
	}
	return entry.Label, bundle.Hash(list), nil
}

func notStored(cause error) error {
	return reply.Errorf(http.StatusServiceUnavailable, "the entry could not be stored, through no fault of yours; try again, and then tell the host: %v", cause)
}
