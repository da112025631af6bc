package token

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestOnlyAHashIsKeptUntilItIsRevoked(t *testing.T) {
	dir, ann := Dir(t.TempDir()), wire.Caller{Role: wire.Author, Name: "ann"}
	secret, err := dir.Add(t.Context(), ann)
	check.NoError(t, err)
	check.Equal(t, "the holder", wire.CallerOf(secret), ann)
	stored, err := os.ReadFile(dir.file())
	check.NoError(t, err)
	if strings.Contains(string(stored), strings.TrimPrefix(secret, "author.ann.")) {
		t.Error("the secret is stored")
	}
	valid := func(secret string) bool {
		list, err := dir.List(t.Context())
		check.NoError(t, err)
		_, found := Find(list, secret)
		return found
	}
	check.Equal(t, "the token, a relabelled one and none", []bool{valid(secret), valid(strings.Replace(secret, "author", "admin", 1)), valid("")}, []bool{true, false, false})
	check.NoError(t, dir.Revoke(t.Context(), "ann"))
	check.Equal(t, "the revoked token", valid(secret), false)
}

func TestBadNamesAndRolesAreRefused(t *testing.T) {
	dir := Dir(t.TempDir())
	_, err := dir.Add(t.Context(), wire.Caller{Role: wire.Worker, Name: "ann"})
	check.NoError(t, err)
	for _, name := range []string{"", "Ann", "admin", "a.b", "*", ">", "a b", "-a", "é", "a\n", strings.Repeat("a", 41)} {
		if _, err := dir.Add(t.Context(), wire.Caller{Role: wire.Author, Name: name}); !input.IsError(err) {
			t.Errorf("%q: %v", name, err)
		}
	}
	_, err = dir.Add(t.Context(), wire.Caller{Role: "boss", Name: "bob"})
	check.Contains(t, fmt.Sprint(err), "use author, worker or admin")
	check.Contains(t, fmt.Sprint(dir.Revoke(t.Context(), "bob")), "no token is named")
}

func TestADamagedFileIsNotWrittenOver(t *testing.T) {
	dir := Dir(t.TempDir())
	for _, text := range []string{"", "[{", `[{"name": "", "role": "admin"}]`} {
		check.NoError(t, os.WriteFile(dir.file(), []byte(text), 0o600))
		_, err := dir.Add(t.Context(), wire.Caller{Role: wire.Author, Name: "ann"})
		check.Contains(t, fmt.Sprint(err), "tokens.json is damaged")
	}
}

func TestTokensAddedAtOnceAreAllKept(t *testing.T) {
	dir := Dir(t.TempDir())
	var group errgroup.Group
	for i := range 8 {
		group.Go(func() error {
			_, err := dir.Add(t.Context(), wire.Caller{Role: wire.Worker, Name: fmt.Sprint("w", i)})
			return err
		})
	}
	check.NoError(t, group.Wait())
	list, err := dir.List(t.Context())
	check.NoError(t, err)
	check.Equal(t, "tokens", len(list), 8)
}
