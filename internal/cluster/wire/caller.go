package wire

import (
	"regexp"
	"strings"
)

// Role is what a named token allows.
type Role string

// The roles.
const (
	Author Role = "author"
	Worker Role = "worker"
	Admin  Role = "admin"
)

// Caller is the named token that a request came with. The zero Caller stands for the shared tokens.
type Caller struct {
	Role Role
	Name string
}

// AuthorNamed returns the caller in whose name a coordinator acts for a run's author. A run without one is the admins'.
func AuthorNamed(name string) Caller {
	if name == "" {
		return Caller{}
	}
	return Caller{Author, name}
}

// A name goes into subjects, and so has none of the characters that mean something there.
var callerName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$`)

// Valid reports whether the caller has a known role and a well-formed name.
func (c Caller) Valid() bool {
	return (c.Role == Author || c.Role == Worker || c.Role == Admin) && callerName.MatchString(c.Name)
}

// String returns ROLE.NAME, which begins a named token and is a user's name on an outside server.
func (c Caller) String() string { return string(c.Role) + "." + c.Name }

// CallerOf reads ROLE.NAME from the start of a token or a user's name. It returns the zero Caller if there is none.
func CallerOf(text string) Caller {
	role, rest, _ := strings.Cut(text, ".")
	name, _, _ := strings.Cut(rest, ".")
	if c := (Caller{Role(role), name}); c.Valid() {
		return c
	}
	return Caller{}
}

// Manages reports whether the caller of an admin subject may change a tournament that has an author, or "" for none.
func (c Caller) Manages(author string) bool { return c.Role != Author || c.Name == author }

// MayReplace reports whether the caller may submit another config under the name of a tournament. It is stricter than
// Manages, since a named admin's match.yaml may have a colleague's name by chance too.
func (c Caller) MayReplace(author string) bool {
	return c.Name == "" || c.Name == author || c.Role == Admin && author == ""
}

// A named caller's requests reach a coordinator under this prefix, followed by ROLE.NAME. The NATS server puts that
// there as a request leaves the caller's account, so a client cannot choose it. The header Nats-Request-Info would
// not do: it names a user by what the client has sent, and a request without it would pass for an admin's.
const namedPrefix = "outflank.by."

// Subject returns where the caller's requests to an admin's or a worker's subject arrive.
func (c Caller) Subject(subject string) string {
	return namedPrefix + c.String() + "." + strings.SplitN(subject, ".", 3)[2]
}

// FromAny is Subject for every caller of a role.
func FromAny(role Role, subject string) string { return Caller{role, "*"}.Subject(subject) }

// Sender returns the caller of a request that has arrived on a subject.
func Sender(subject string) Caller {
	rest, named := strings.CutPrefix(subject, namedPrefix)
	if !named {
		return Caller{}
	}
	role, rest, _ := strings.Cut(rest, ".")
	name, _, _ := strings.Cut(rest, ".")
	return Caller{Role(role), name}
}
