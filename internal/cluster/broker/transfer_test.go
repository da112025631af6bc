package broker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestATransferEndsWithItsDataItsErrorOrItsReader(t *testing.T) {
	admin, author := uploading(t, wire.Author)
	const fails, endless = -1, -2
	stopped := make(chan struct{})
	_, err := ServeTransfers(t.Context(), admin, wire.ExportSubject, func(_ context.Context, by wire.Caller, size int, stream io.ReadWriter) (err error) {
		switch size {
		case fails:
			_, _ = stream.Write(make([]byte, stepSize+1))
			return input.Errorf("not for %s", by.Name)
		case endless:
			for err == nil {
				_, err = stream.Write(make([]byte, 1000))
			}
			close(stopped)
		default:
			_, err = stream.Write(bytes.Repeat([]byte{'x'}, size))
		}
		return err
	})
	check.NoError(t, errors.Join(err, admin.NATS.Flush()))
	receive := func(size int) (data []byte, _ error) {
		err := author.Receive(t.Context(), wire.ExportSubject, size, func(r io.Reader) (err error) {
			data, err = io.ReadAll(io.LimitReader(r, 3*stepSize))
			return err
		})
		return data, err
	}
	for _, size := range []int{0, 1, stepSize, 2*stepSize + 1} {
		data, err := receive(size)
		check.NoError(t, err)
		check.Equal(t, "bytes", bytes.Count(data, []byte{'x'}), size)
	}
	_, err = receive(fails)
	check.Contains(t, fmt.Sprint(err), "not for ann")
	_, err = receive(endless)
	check.NoError(t, err)
	<-stopped
}
