// Package reply writes the API's responses: JSON bodies, errors with their HTTP
// status, and long streams.
package reply

import (
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Failure is the body of every response that is not a success. The OpenAPI document uses the type's name.
type Failure struct {
	Status   int       `json:"-"`
	Message  string    `json:"error"`
	Reason   string    `json:"reason,omitempty" jsonschema:"a word for programs, where there is one"`
	Problems []Problem `json:"problems,omitempty" jsonschema:"the mistakes in a config"`
}

// Problem is a mistake or a warning in a config.
type Problem struct {
	Line    int    `json:"line" jsonschema:"from 1, or 0 if unknown"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

func (f *Failure) Error() string { return f.Message }

// Errorf returns an error that is answered with the given HTTP status.
func Errorf(status int, format string, args ...any) error {
	return &Failure{Status: status, Message: fmt.Sprintf(format, args...)}
}

// FailureOf chooses the HTTP status and the body for an error. An unknown error gets status 500.
func FailureOf(err error) *Failure {
	f := &Failure{Status: http.StatusInternalServerError, Message: err.Error()}
	var refusal *api.Refusal
	var tooLarge *http.MaxBytesError
	switch {
	case errors.As(err, &f):
	case errors.As(err, &refusal):
		f.Status, f.Reason = refusal.Status, refusal.Reason
	case errors.As(err, new(api.Missing)):
		f.Status = http.StatusNotFound
	case input.IsError(err):
		f.Status = http.StatusBadRequest
	case errors.As(err, &tooLarge):
		f.Status, f.Message = http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than the limit of %s KiB", report.Count(tooLarge.Limit>>10))
	case errors.Is(err, broker.ErrNoCoordinator):
		f.Status = http.StatusServiceUnavailable
	}
	return f
}

// Error answers a request with the status and body that FailureOf chooses.
func Error(w http.ResponseWriter, err error) {
	f := FailureOf(err)
	if f.Status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "2")
	}
	_ = writeJSON(w, f.Status, f) // a Failure always encodes
}

// SetAttachment makes a browser save the response, under a file name that is safe on any system.
func SetAttachment(w http.ResponseWriter, name, suffix, mediaType string) {
	name = strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|.%`, r) {
			return '-'
		}
		return r
	}, name)
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name + suffix}))
}

// JSON answers a request with status 200. A json.RawMessage is sent unchanged.
// After an error nothing has been written, so the caller can still call Error.
func JSON(w http.ResponseWriter, body any) error { return writeJSON(w, http.StatusOK, body) }

func writeJSON(w http.ResponseWriter, status int, body any) (err error) {
	data, encoded := body.(json.RawMessage)
	if !encoded {
		data, err = json.Marshal(body)
	}
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(data)+1)) // so that the answer is whole even while its handler goes on
	w.WriteHeader(status)
	_, _ = w.Write(append(data, '\n')) // fails only if the client has left
	return nil
}
