package accounts

import (
	"crypto/hmac"
	"crypto/rand"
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

// sign returns PAYLOAD.SIGNATURE. The signing key is the password's hash, so a token
// needs no storing and stops working when the password changes.
func sign(payload, hash string) string {
	mac := hmac.New(sha256.New, []byte(hash))
	mac.Write([]byte(payload))
	return payload + "." + hex.EncodeToString(mac.Sum(nil))
}

// newPass signs KEY.EXPIRY.NONCE, with the expiry in Unix seconds. The nonce lets each sign-in be ended by itself.
// Tokens of earlier releases have none.
func newPass(p *club.Player) api.Pass {
	payload := fmt.Sprint(base64.RawURLEncoding.EncodeToString([]byte(p.Key)), ".", time.Now().Add(tokenLifetime).Unix(), ".", rand.Text()[:12])
	return api.Pass{Name: p.Name, Token: sign(payload, p.Hash)}
}

// digest is what the log has of a token that has been ended.
func digest(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:16])
}

// Member returns the member whom a token belongs to, or fails if the token is invalid, has expired or has been ended.
func Member(c *club.Club, token string) (*club.Player, error) {
	if parts := strings.Split(token, "."); len(parts) >= 3 {
		// A malformed part needs no check of its own: the token will differ from the one signed below.
		key, _ := base64.RawURLEncoding.DecodeString(parts[0])
		expiry, _ := strconv.ParseInt(parts[1], 10, 64)
		p, payload := c.MemberByKey(string(key)), strings.Join(parts[:len(parts)-1], ".")
		// Without a hash the signing key would be empty, and anybody could sign.
		if p != nil && p.Hash != "" && time.Now().Unix() < expiry && hmac.Equal([]byte(token), []byte(sign(payload, p.Hash))) && !p.SignedOut(digest(token)) {
			return p, nil
		}
	}
	return nil, &api.Refusal{Status: http.StatusForbidden, Reason: "member", Message: "this needs a member who is signed in"}
}

// SignOut returns the event that ends one of a member's tokens.
func SignOut(member *club.Player, token string) club.Event {
	return club.Event{SignedOut: &club.SignOut{Name: member.Name, Digest: digest(token)}}
}
