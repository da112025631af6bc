package system

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nkeys"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

func newNKey(d *harness.Dir, create func() (nkeys.KeyPair, error)) (pair nkeys.KeyPair, public string, seed []byte) {
	pair, err := create()
	check.NoError(d, err)
	public, err = pair.PublicKey()
	check.NoError(d, err)
	seed, err = pair.Seed()
	check.NoError(d, err)
	return pair, public, seed
}

// operatorMode gives a server config, and the credentials file of its one user.
func operatorMode(d *harness.Dir) (config, creds string) {
	operator, operatorID, _ := newNKey(d, nkeys.CreateOperator)
	account, accountID, _ := newNKey(d, nkeys.CreateAccount)
	_, systemID, _ := newNKey(d, nkeys.CreateAccount)
	_, userID, seed := newNKey(d, nkeys.CreateUser)
	sign := func(claims jwt.Claims, by nkeys.KeyPair) string {
		token, err := claims.Encode(by)
		check.NoError(d, err)
		return token
	}
	claims := jwt.NewAccountClaims(accountID)
	claims.Limits.MemoryStorage, claims.Limits.DiskStorage = -1, -1
	file, err := jwt.FormatUserConfig(sign(jwt.NewUserClaims(userID), account), seed)
	check.NoError(d, err)
	return fmt.Sprintf("operator: %s\nsystem_account: %s\nresolver: MEMORY\nresolver_preload: {%[2]s: %s, %s: %s}",
		sign(jwt.NewOperatorClaims(operatorID), operator), systemID, sign(jwt.NewAccountClaims(systemID), operator), accountID, sign(claims, operator)), string(file)
}

func TestEachKindOfCredentialsAsNotepadSavesIt(t *testing.T) {
	harness.Parallel(t)
	for name, setUp := range map[string]func(*harness.Dir) (config, creds string){
		"JWT":      operatorMode,
		"password": func(*harness.Dir) (string, string) { return `authorization {user: u, password: "p:q"}`, "u:p:q\n" },
		"seed": func(d *harness.Dir) (string, string) {
			_, public, seed := newNKey(d, nkeys.CreateUser)
			return "authorization {users: [{nkey: " + public + "}]}", string(seed) + "\n"
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := harness.NewDir(t)
			d.WriteCertificate()
			config, creds := setUp(d)
			d.Write("nats.conf", config+"\ntls {cert_file: cert.pem, key_file: key.pem, ca_file: cert.pem, verify: true}")
			d.Write("user.creds", "\ufeff"+strings.ReplaceAll(creds, "\n", "\r\n"))
			url := d.Command(programs.NATSServer(t), "-c", "nats.conf", "-js", "-sd", "nats", "-a", "127.0.0.1", "-p", "-1").Start().AwaitStderr(`client connections on (\S+)`)
			d.Env = append(d.Env, "OUTFLANK_NATS=tls://"+url, "OUTFLANK_TLS_CA=cert.pem", "OUTFLANK_CLIENT_CERT=cert.pem", "OUTFLANK_CLIENT_KEY=key.pem")
			d.Start("coordinator", "--creds", "user.creds")
			check.Contains(t, d.Run(0, "status", "--creds", "user.creds").Stdout.String(), "No tournaments.")
			d.Run(2, "status").StderrHas("refused the connection")
			d.Run(2, "status", "--creds", "nats.conf").StderrHas("nats.conf is not a NATS credentials file")
		})
	}
}
