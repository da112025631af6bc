package token

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

// maxNamed bounds the named tokens, which are read for every connection.
const maxNamed = 2000

// Named is what is kept of a named token. The token itself is ROLE.NAME.SECRET, so that its holder knows both.
type Named struct {
	Name  string    `json:"name"`
	Role  wire.Role `json:"role"`
	Added time.Time `json:"added"`
	// Hash is the token's SHA-256. The secret is random, so a slow hash would add nothing.
	Hash string `json:"sha256"`
}

// Caller returns who holds the token.
func (n Named) Caller() wire.Caller { return wire.Caller{Role: n.Role, Name: n.Name} }

// Listed is a token's line in a list for users.
type Listed struct {
	Name  string    `json:"name"`
	Role  wire.Role `json:"role"`
	Added time.Time `json:"added"`
}

// Public returns a list without its hashes.
func Public(list []Named) []Listed {
	public := make([]Listed, len(list))
	for i, n := range list {
		public[i] = Listed{n.Name, n.Role, n.Added}
	}
	return public
}

// Hash returns what is stored in place of a token.
func Hash(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// Find returns the entry of a list that a token belongs to.
func Find(list []Named, token string) (Named, bool) {
	hash := []byte(Hash(token))
	for _, n := range list {
		if subtle.ConstantTimeCompare(hash, []byte(n.Hash)) == 1 {
			return n, true
		}
	}
	return Named{}, false
}

// Registry keeps the named tokens.
type Registry interface {
	// List returns the tokens in order of name.
	List(ctx context.Context) ([]Named, error)
	// Add returns a new token, which cannot be had again.
	Add(ctx context.Context, holder wire.Caller) (string, error)
	Revoke(ctx context.Context, name string) error
}

// Dir is the Registry of a data directory. Several processes may use it at once.
type Dir string

func (d Dir) file() string { return filepath.Join(string(d), "tokens.json") }

// Exists reports whether a token has ever been added.
func (d Dir) Exists() bool {
	_, err := os.Stat(d.file())
	return err == nil
}

// List implements Registry.
func (d Dir) List(context.Context) ([]Named, error) {
	list := []Named{}
	data, err := os.ReadFile(d.file())
	if errors.Is(err, fs.ErrNotExist) {
		return list, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading the named tokens: %w", err)
	}
	err = json.Unmarshal(data, &list)
	if at := slices.IndexFunc(list, func(n Named) bool { return !n.Caller().Valid() }); err == nil && at >= 0 {
		err = fmt.Errorf("entry %d has a bad name or role", at+1)
	}
	if err != nil {
		return nil, input.Errorf("%s is damaged (%v); put back a copy, or delete it and add the tokens again", d.file(), err)
	}
	return list, nil
}

// Check refuses a role or a name that no token may have.
func Check(holder wire.Caller) error {
	switch {
	case !(wire.Caller{Role: holder.Role, Name: "a"}).Valid():
		return input.Errorf("the role is %.20q; use author, worker or admin", holder.Role)
	case !holder.Valid():
		return input.Errorf("%.50q cannot be a token's name; use up to 40 of a-z, A-Z, 0-9, - and _, and start with a letter or a digit", holder.Name)
	case isShared(holder.Name):
		return input.Errorf("%q is the name of a shared token; choose another", holder.Name)
	}
	return nil
}

func isShared(name string) bool {
	return strings.EqualFold(name, Admin) || strings.EqualFold(name, Worker)
}

// Add implements Registry.
func (d Dir) Add(ctx context.Context, holder wire.Caller) (string, error) {
	if err := Check(holder); err != nil {
		return "", err
	}
	token := holder.String() + "." + rand.Text()
	err := d.edit(ctx, func(list []Named) ([]Named, error) {
		if at := slices.IndexFunc(list, func(n Named) bool { return strings.EqualFold(n.Name, holder.Name) }); at >= 0 {
			return nil, input.Errorf("there is a token named %q already; choose another name, or revoke that one first", list[at].Name)
		} else if len(list) >= maxNamed {
			return nil, input.Errorf("there are %d named tokens, which is the limit; revoke some first", len(list))
		}
		list = append(list, Named{holder.Name, holder.Role, time.Now().UTC().Truncate(time.Second), Hash(token)})
		slices.SortFunc(list, func(a, b Named) int { return strings.Compare(a.Name, b.Name) })
		return list, nil
	})
	if err != nil {
		return "", err
	}
	return token, nil
}

// Revoke implements Registry.
func (d Dir) Revoke(ctx context.Context, name string) error {
	if isShared(name) {
		return input.Errorf(`a shared token is replaced, not revoked; run "outflank token %s --data DIR"`, strings.ToLower(name))
	}
	return d.edit(ctx, func(list []Named) ([]Named, error) {
		at := slices.IndexFunc(list, func(n Named) bool { return n.Name == name })
		if at < 0 {
			return nil, input.Errorf(`no token is named %.50q; "outflank token list" has the names`, name)
		}
		return slices.Delete(list, at, at+1), nil
	})
}

// edit has a lock of its own, since a coordinator holds that of the directory.
func (d Dir) edit(ctx context.Context, change func([]Named) ([]Named, error)) error {
	lock := flock.New(filepath.Join(string(d), "tokens.lock"))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return fmt.Errorf("locking the named tokens: %w", err)
	}
	defer func() { _ = lock.Unlock() }() // the lock ends with the process in any case
	list, err := d.List(ctx)
	if err == nil {
		list, err = change(list)
	}
	if err != nil {
		return err
	}
	return textfile.Replace(d.file(), 0o600, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(list)
	})
}
