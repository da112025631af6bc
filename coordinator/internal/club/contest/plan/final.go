package plan

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/opening"
)

// FinalOpenings draws the book of the final from the contest's secret, and returns it with its stored form.
// standingsBook is the stored form of the config's own book, if it has one. A later release may draw another book, so
// the caller stores this one.
func FinalOpenings(ctx context.Context, config *spec.Tournament, secret string, standingsBook []byte) (spec.Openings, []byte, error) {
	seen, err := opening.NewSource(config.Rules, config.Openings, standingsBook)
	if err != nil {
		return spec.Openings{}, nil, err
	}
	return opening.Unseen(ctx, seen, derive(secret, "openings"), finalPairs(config))
}

// finalPairs is the most pairs that two engines play in the final or for a mark.
func finalPairs(config *spec.Tournament) int {
	games := config.Contest.FinalGames
	for _, opponent := range config.Contest.Opponents() {
		games = max(games, opponent.Games)
	}
	return int(games / 2)
}

// derive gives each purpose its own bytes, from which neither the secret nor another purpose's can be found.
func derive(secret, purpose string) [sha256.Size]byte {
	return sha256.Sum256([]byte("final " + purpose + "\x00" + secret))
}

// Final returns the final, and then a gauntlet for each opponent of the marks. Every pairing in them takes the same
// openings in the same order. It returns nil if there are no entries.
func Final(config *spec.Tournament, entries []Entry, secret string, openings spec.Openings) []*spec.Tournament {
	if len(entries) == 0 {
		return nil
	}
	settings, seed, bots := *config, derive(secret, "seed"), entryEngines(config, entries)
	settings.Seed = int64(binary.BigEndian.Uint64(seed[:]) >> 11) // JSON's numbers have 53 bits
	settings.Openings, settings.OpeningCount = openings, finalPairs(config)
	settings.ShareOpenings()

	final := tournament(&settings, FinalName(config.Name), slices.Concat(config.Engines, bots))
	if final.Format == spec.Adaptive {
		final.Adaptive = &spec.AdaptiveSettings{Budget: config.Contest.FinalGames, Block: config.Adaptive.Block}
	} else {
		final.Games = config.Contest.FinalGames
	}
	all := []*spec.Tournament{final}
	for _, opponent := range config.Contest.Opponents() {
		at := slices.IndexFunc(config.Engines, func(e spec.Engine) bool { return e.Name == opponent.Name })
		t := tournament(&settings, gauntletName(config.Name, opponent.Name), slices.Concat(config.Engines[at:at+1], bots))
		t.Format, t.Games, t.Adaptive, t.Watched = spec.Gauntlet, opponent.Games, nil, false
		all = append(all, t)
	}
	return all
}
