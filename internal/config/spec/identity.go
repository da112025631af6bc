package spec

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
)

func digest(v any) [sha256.Size]byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err) // only strings and integers are hashed
	}
	return sha256.Sum256(data)
}

// Fingerprint is equal for configs that ask for the same run.
func (t Tournament) Fingerprint() string {
	t.Circumstances = Circumstances{}
	sum := digest(plain(t))
	return hex.EncodeToString(sum[:16])
}

// Identity hashes an engine's name, settings and build.
func (e Engine) Identity() string {
	e.Concurrency, e.KeyEnv, e.Commit, e.Bench = 0, "", nil, nil
	if e.Python != "" && e.Files != "" {
		e.Dir = "" // its files say what it is, wherever they were found
	}
	sum := digest(e)
	return hex.EncodeToString(sum[:8])
}

// Conditions is a hash of what both engines of a pairing play under.
type Conditions [sha256.Size]byte

// Conditions hashes the tournament's conditions. It leaves out the format, the
// number of games and the timeouts, which decide which games are played but not their moves.
func (t *Tournament) Conditions() Conditions {
	openings := t.Openings
	openings.Default, openings.Name, openings.Version = false, "", 0
	parts := []any{t.Rules, t.Seed, openings}
	if t.Adjudicate > 0 || t.ScaleTime {
		parts = append(parts, t.Adjudicate, t.ScaleTime)
	}
	if t.Tune != nil {
		parts = append(parts, t.Tune, t.Games) // these decide each game's params
	}
	if t.Screen != nil {
		parts = append(parts, Screen, t.Screen) // its games hold what this method found in them
	}
	return digest(parts)
}

// Key names a pairing, in whichever run and order its engines appear.
type Key uint64

// Key hashes the conditions with two engines' identities.
func (c Conditions) Key(a, b string) Key {
	sum := sha256.Sum256(append(append(c[:], min(a, b)...), max(a, b)...))
	return Key(binary.BigEndian.Uint64(sum[:]))
}

// PairID names the pairing's pair number rep.
func (k Key) PairID(rep int64) string { return fmt.Sprintf("%016x-%d", uint64(k), rep) }

// GameID names game 0 or 1 of a pair.
func (k Key) GameID(rep int64, game int) string { return k.PairID(rep) + "ab"[game:game+1] }

// Seed derives an independent seed for each purpose within the pairing's pair number rep.
func (k Key) Seed(rep int64, purpose uint64) uint64 {
	return Mix(Mix(uint64(k)^Mix(uint64(rep))) + purpose)
}

// Mix is the SplitMix64 step: a bijection that scatters nearby values.
func Mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

var runSuffix = regexp.MustCompile(`^(.+)@([0-9]{1,9})$`)

// SplitRun reads NAME or NAME@2. The number is 0 if there is none.
func SplitRun(name string) (tournament string, run int) {
	if m := runSuffix.FindStringSubmatch(name); m != nil {
		run, _ = strconv.Atoi(m[2])
		if run > 0 {
			return m[1], run
		}
	}
	return name, 0
}

// RunName names one run of a tournament.
func RunName(tournament string, run int) string { return tournament + "@" + strconv.Itoa(run) }
