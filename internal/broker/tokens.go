package broker

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/outflank-reversi/outflank/internal/textfile"
	"github.com/outflank-reversi/outflank/internal/wire"
)

// The token files in a data directory.
const (
	AdminToken  = "admin.token"
	WorkerToken = "worker.token"
)

type tokens struct{ admin, worker string }

func loadTokens(dir string) (t tokens, err error) {
	if t.admin, err = loadToken(filepath.Join(dir, AdminToken)); err == nil {
		t.worker, err = loadToken(filepath.Join(dir, WorkerToken))
	}
	return t, err
}

func loadToken(path string) (string, error) {
	text, err := textfile.Open(path, 1)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", wire.BadInput("cannot read %s: %v", path, err)
	}
	if token := strings.TrimSpace(text.Content); token != "" {
		return token, nil
	}
	token := rand.Text()
	return token, textfile.Replace(path, 0o600, func(w io.Writer) error {
		_, err := io.WriteString(w, token+"\n")
		return err
	})
}

// Check is called by the server for each new connection.
func (t tokens) Check(client server.ClientAuthentication) bool {
	is := func(token string) bool {
		return subtle.ConstantTimeCompare([]byte(client.GetOpts().Token), []byte(token)) == 1
	}
	if is(t.worker) {
		client.RegisterUser(&server.User{Username: "worker", Permissions: workerPermissions()})
		return true
	}
	return is(t.admin)
}

// workerPermissions lets a worker report, take jobs and fetch files.
func workerPermissions() *server.Permissions {
	files := "OBJ_" + wire.FileBucket
	return &server.Permissions{
		Publish: &server.SubjectPermission{Allow: []string{
			wire.HelloSubject, wire.ResultPrefix + "*",
			"$JS.API.CONSUMER.INFO." + wire.JobStream + ".*",
			"$JS.API.CONSUMER.MSG.NEXT." + wire.JobStream + ".*",
			"$JS.ACK.>", "$JS.FC.>",
			"$JS.API.STREAM.INFO." + files,
			"$JS.API.DIRECT.GET." + files + ".>",
			"$JS.API.CONSUMER.*." + files + ".>",
		}},
		Subscribe: &server.SubjectPermission{Allow: []string{"_INBOX.>", wire.WakeSubject}},
	}
}
