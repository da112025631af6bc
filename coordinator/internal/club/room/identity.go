package room

import (
	"crypto/sha256"
	"encoding/hex"
)

// Identity is a member, a guest or a bot. The names of members and bots are
// unique in the whole club; a guest's name is unique only among a room's guests.
type Identity struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Member bool   `json:"member,omitempty"`
	Bot    bool   `json:"bot,omitempty"`
	// Version is that of a contest's entry, so that a game ends with the version that began it.
	Version int `json:"version,omitempty"`
	// Browser is an ID that all tabs of a person's browser share, or empty. Nobody is shown it.
	Browser string `json:"-"`
}

// InBrowser returns the identity of a person who uses the browser with the given secret, if there is one.
func (who Identity) InBrowser(secret string) Identity {
	if secret != "" {
		who.Browser = publicID("browser", secret)
	}
	return who
}

// Member returns the identity of the member with the given name.
func Member(name string) Identity {
	return Identity{ID: publicID("member", name), Name: name, Member: true}
}

// Guest returns the identity of a guest, who is recognised by the secret and not by the name.
func Guest(name, secret string) Identity {
	return Identity{ID: publicID("guest", secret), Name: name}
}

// Bot returns the identity of the bot with the given name.
func Bot(name string) Identity {
	return Identity{ID: publicID("bot", name), Name: name, Bot: true}
}

// publicID is a hash because everybody in a room sees the ID, and a guest's key is
// secret. Browsers rely on its length of 24 bytes to read voice frames.
func publicID(kind, key string) string {
	sum := sha256.Sum256([]byte(kind + " " + key))
	return hex.EncodeToString(sum[:12])
}
