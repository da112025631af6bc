package system

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nkeys"
)

func (d *desk) nkey(create func() (nkeys.KeyPair, error)) (pair nkeys.KeyPair, public string, seed []byte) {
	pair, err := create()
	must(d, err)
	public, err = pair.PublicKey()
	must(d, err)
	seed, err = pair.Seed()
	must(d, err)
	return pair, public, seed
}

// operatorMode gives a server config, and the credentials file of its one user.
func (d *desk) operatorMode() (config, creds string) {
	operator, operatorID, _ := d.nkey(nkeys.CreateOperator)
	account, accountID, _ := d.nkey(nkeys.CreateAccount)
	_, systemID, _ := d.nkey(nkeys.CreateAccount)
	_, userID, seed := d.nkey(nkeys.CreateUser)
	sign := func(claims jwt.Claims, by nkeys.KeyPair) string {
		token, err := claims.Encode(by)
		must(d, err)
		return token
	}
	claims := jwt.NewAccountClaims(accountID)
	claims.Limits.MemoryStorage, claims.Limits.DiskStorage = -1, -1
	file, err := jwt.FormatUserConfig(sign(jwt.NewUserClaims(userID), account), seed)
	must(d, err)
	return fmt.Sprintf("operator: %s\nsystem_account: %s\nresolver: MEMORY\nresolver_preload: {%[2]s: %s, %s: %s}",
		sign(jwt.NewOperatorClaims(operatorID), operator), systemID, sign(jwt.NewAccountClaims(systemID), operator), accountID, sign(claims, operator)), string(file)
}

func TestEachKindOfCredentialsAsNotepadSavesIt(t *testing.T) {
	for name, setUp := range map[string]func(*desk) (config, creds string){
		"JWT":      (*desk).operatorMode,
		"password": func(*desk) (string, string) { return `authorization {user: u, password: "p:q"}`, "u:p:q\n" },
		"seed": func(d *desk) (string, string) {
			_, public, seed := d.nkey(nkeys.CreateUser)
			return "authorization {users: [{nkey: " + public + "}]}", string(seed) + "\n"
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			d.certify()
			config, creds := setUp(d)
			d.write("nats.conf", config+"\ntls {cert_file: cert.pem, key_file: key.pem, ca_file: cert.pem, verify: true}")
			d.write("user.creds", "\ufeff"+strings.ReplaceAll(creds, "\n", "\r\n"))
			url := d.command(natsServer(t), "-c", "nats.conf", "-js", "-sd", "nats", "-a", "127.0.0.1", "-p", "-1").start().await(`client connections on (\S+)`)
			d.env = append(d.env, "OUTFLANK_NATS=tls://"+url, "OUTFLANK_TLS_CA=cert.pem", "OUTFLANK_CLIENT_CERT=cert.pem", "OUTFLANK_CLIENT_KEY=key.pem")
			d.start("coordinator", "--creds", "user.creds")
			contains(t, d.run(0, "status", "--creds", "user.creds").stdout.String(), "No tournaments.")
			d.run(2, "status").said("refused the connection")
			d.run(2, "status", "--creds", "nats.conf").said("nats.conf is not a NATS credentials file")
		})
	}
}
