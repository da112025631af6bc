package club

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestNamesWithInvisibleCharacters(t *testing.T) {
	const scotland = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
	for allowed, names := range map[bool][]string{
		true:  {"علی\u200cرضا", "ශ්\u200dරී", "👩\u200d💻 Ann", "❤\ufe0f\u200d🔥", "葛\U000e0100城", scotland, "Nguyễn"},
		false: {"\u3164", "Ann\u3164", "Ann\u2800", "A\u200dnn", "\u200dع", "\ufe0f", "A\u034fnn", "Ann\u202e", "Ann\U000e0067", "A\u00adnn"},
	} {
		for _, name := range names {
			_, err := CleanName(name, 24)
			check.Equal(t, fmt.Sprintf("%+q is allowed", name), err == nil, allowed)
		}
	}
}

func TestAGameThatIsReportedTwiceCountsOnce(t *testing.T) {
	s := newFixture(t, "ab")
	refused := func(by, opponent, result string) {
		t.Helper()
		if _, err := s.report(by, opponent, result); !errors.As(err, new(SameGameError)) {
			t.Fatalf("%s %s: got %v", by, result, err)
		}
	}
	counts := func(games, open int) {
		t.Helper()
		check.Equal(t, "games and open reports", [2]int{len(s.Games()), len(s.Claims())}, [2]int{games, open})
	}
	s.apply(s.report("a", "b", won))
	refused("a", "b", won)
	refused("b", "a", won)
	s.apply(s.report("b", "a", lost))
	refused("b", "a", lost)
	counts(1, 0)

	s.apply(s.Report(s.Player("b"), Report{Opponent: "a", Result: lost, Another: true}, s.now))
	check.Equal(t, "the opponent is warned", s.Claim(2).Similar, true)
	s.apply(s.report("a", "b", won))
	counts(2, 0)

	s.play("b", "a", 12)
	refused("b", "a", won)
	s.now = s.now.Add(25 * time.Hour)
	s.apply(s.report("b", "a", won))
	check.Equal(t, "a warning on the next day", s.Claim(3).Similar, false)
}

// describe gives all that the ladder shows, without the void games.
func (s *fixture) describe() string {
	var text strings.Builder
	for _, standing := range s.Standings() {
		fmt.Fprintln(&text, *standing)
		for _, g := range s.Player(standing.Name).Games {
			if !g.Void {
				fmt.Fprintln(&text, " ", g.ID, g.Names, g.Rated, g.Repeated, g.Before, g.After)
			}
		}
	}
	return text.String()
}

func TestAVoidGameLeavesTheLadderAsIfItHadNotBeen(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		with, without := newFixture(t, "abc"), newFixture(t, "abc")
		names := []string{"bot", "a", "b", "c"}
		var void []string
		for i := range 20 {
			var e Event
			switch order := random.Perm(len(names)); i {
			case 5:
				e, names = Event{Joined: &Account{"d", "hash"}}, append(names, "d")
			case 10:
				e, names[1] = Event{Renamed: &Renaming{"a", "z"}}, "z"
			case 15:
				e, names = with.Remove(with.Player("d")), names[:4]
			default:
				e.Played = &Game{
					ID: fmt.Sprint(i), Names: [2]string{names[order[0]], names[order[1]]}, Bots: [2]bool{order[0] == 0, order[1] == 0},
					Rules: "othello", Moves: "f5", Termination: "normal", Margin: random.IntN(3) - 1, Rated: true,
				}
			}
			with.apply(e, nil)
			if e.Played != nil && random.IntN(3) == 0 {
				void = append(void, e.Played.ID)
			} else {
				without.apply(e, nil)
			}
		}
		for _, id := range void {
			with.apply(Event{Voided: id}, nil)
		}
		check.Equal(t, fmt.Sprint("the ladder of seed ", seed), with.describe(), without.describe())
	}
}

func TestAllThatAMemberHasFollowsTheirName(t *testing.T) {
	s := newFixture(t, "abc")
	first := s.Player("a").Identity()
	s.play("a", "b", -2)
	s.apply(Event{Played: &Game{ID: "guest", Names: [2]string{"a", "b"}, Guests: [2]bool{true}, Rules: "othello"}}, nil)
	s.apply(s.report("c", "a", won))
	s.apply(Event{Began: &Seeding{Seeds: []string{"b", "a"}}}, nil)
	s.apply(Event{Entered: "a"}, nil)
	traces := func() string {
		return fmt.Sprint(s.Games()[0].Names, s.Games()[1].Names, len(s.Claims()), s.Entrants(), s.Knockout().Seeds)
	}

	s.apply(Event{Renamed: &Renaming{"a", "z"}}, nil)
	s.apply(Event{Joined: &Account{"a", "hash"}}, nil)
	s.ladderIs("bzca")
	check.Equal(t, "after the renaming", traces()+s.Claim(1).Against, "[z b] [a b] 1 [z] [b z]z")
	check.Equal(t, "who has the first ID", [2]bool{s.Player("z").Identity().ID == first.ID, s.Player("a").Identity().ID == first.ID}, [2]bool{true, false})
	check.Equal(t, "the newcomer's games", len(s.Player("a").Games), 0)

	s.apply(s.Remove(s.Player("z")), nil)
	s.play("Former member 1", "c", -64) // a game that was in progress
	s.ladderIs("bca")
	check.Equal(t, "after the removal", traces(), "[Former member 1 b] [a b] 0 [] [b Former member 1]")
	check.Equal(t, "the wins", [2]int{s.Player("b").Standing.Wins, s.Player("c").Standing.Wins}, [2]int{1, 0})
	check.Equal(t, "names that are taken", [2]bool{s.NameTaken("z", nil), s.NameTaken("former member 1", nil)}, [2]bool{false, true})
}
