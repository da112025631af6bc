package accounts

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
)

const tokenLifetime = 90 * 24 * time.Hour

// signToken returns NAME.EXPIRY.SIGNATURE, with the expiry in Unix seconds. The signing key is
// the password's hash, so a token needs no storing and stops working when the password changes.
func signToken(a club.Account, expiry int64) string {
	payload := fmt.Sprint(base64.RawURLEncoding.EncodeToString([]byte(a.Name)), ".", expiry)
	mac := hmac.New(sha256.New, []byte(a.Hash))
	mac.Write([]byte(payload))
	return payload + "." + hex.EncodeToString(mac.Sum(nil))
}

func newPass(a club.Account) api.Pass {
	return api.Pass{Name: a.Name, Token: signToken(a, time.Now().Add(tokenLifetime).Unix())}
}

// Member returns the member whom a token belongs to, or fails if the token is invalid or has expired.
func Member(c *club.Club, token string) (*club.Player, error) {
	if parts := strings.Split(token, "."); len(parts) == 3 {
		// A malformed part needs no check of its own: the token will differ from the one signed below.
		name, _ := base64.RawURLEncoding.DecodeString(parts[0])
		expiry, _ := strconv.ParseInt(parts[1], 10, 64)
		p := c.Player(string(name))
		// Without a hash the signing key would be empty, and anybody could sign.
		if p != nil && p.Hash != "" && time.Now().Unix() < expiry && hmac.Equal([]byte(token), []byte(signToken(p.Account, expiry))) {
			return p, nil
		}
	}
	return nil, &api.Refusal{Status: http.StatusForbidden, Reason: "member", Message: "this needs a member who is signed in"}
}
