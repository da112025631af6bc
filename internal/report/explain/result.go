// Package explain says why an engine loses: it compares the judgements of the engine's moves with those of
// its opponents' moves in the same games. It does no IO.
//
// Add games to a Sampler, have the Sample's games judged, and call Explain.
package explain

// Result is the advice on one engine. A figure in discs is a mean for one game, unless it belongs to one move.
type Result struct {
	Engine string `json:"engine"`
	// Summary has three sentences. The first says what to work on.
	Summary []string `json:"summary"`
	// Weaknesses has what the numbers bear out, the most important first.
	Weaknesses []Weakness `json:"weaknesses"`
	// Notes has sentences on what was left out and how far to trust the rest.
	Notes []string `json:"notes"`
	Games Counts   `json:"games"`
	// TooStrong is true if the engine plays about as well as the judge, whose opinions then name no weakness.
	TooStrong bool `json:"too_strong"`

	// Total covers all moves, and Exact those in solved positions.
	Total  Loss    `json:"total"`
	Exact  Loss    `json:"exact"`
	Phases []Phase `json:"phases"`
	// Habits overlap each other and the phases.
	Habits   []Habit     `json:"habits"`
	ByMove   []MoveLoss  `json:"by_move"`
	Colours  []Colour    `json:"colours"`
	Openings []Opening   `json:"openings"`
	Evals    *Evaluation `json:"evaluations,omitempty"`
	Forfeits []Forfeit   `json:"forfeits"`
	// TurningMoves has, for each lost game, the last move that gave away a win or a draw. The worst is first.
	TurningMoves []TurningMove `json:"turning_moves"`
	// Page is set by Link.
	Page string `json:"page,omitempty"`

	// mistakes has the engine's costly moves, the worst first, for Suite.
	mistakes []*move
}

// Counts says what became of the engine's games.
type Counts struct {
	Played int64 `json:"played"`
	// Score is the engine's share of the points in the games with a result, from 0 to 1.
	Score float64 `json:"score"`
	// Judged is the size of the sample. The games counted below it are never judged.
	Judged             int   `json:"judged"`
	Repeated           int64 `json:"repeated"`
	WithoutMoves       int64 `json:"without_moves"`
	Forfeited          int64 `json:"forfeited"`
	OpponentsForfeited int64 `json:"opponents_forfeited"`

	withResult int
}

// Loss compares the discs that the engine and its opponents lost by some kind of move.
type Loss struct {
	DiscsLost         float64 `json:"discs_lost"`
	OpponentDiscsLost float64 `json:"opponent_discs_lost"`
	// Low and High bound DiscsLost less OpponentDiscsLost. All such intervals hold together with 95% confidence.
	// They are missing if the games are too few.
	Low  *float64 `json:"low"`
	High *float64 `json:"high"`
	// Weak is true if Weaknesses names it.
	Weak bool `json:"weak"`
}

func (l Loss) gap() float64 { return l.DiscsLost - l.OpponentDiscsLost }

// Phase covers the moves made with EmptiesHigh down to EmptiesLow squares empty.
type Phase struct {
	Name        string `json:"name"`
	EmptiesLow  int    `json:"empties_low"`
	EmptiesHigh int    `json:"empties_high"`
	// Exact is true if its positions are solved, and false if the figures are the search's opinion.
	Exact bool `json:"exact"`
	Loss
}

// Habit covers the moves that have some fault which the best move had not.
type Habit struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	// PartOf names the habit that includes this one.
	PartOf string `json:"part_of,omitempty"`
	// Moves and OpponentMoves count such moves in one game.
	Moves         float64 `json:"moves"`
	OpponentMoves float64 `json:"opponent_moves"`
	Loss
}

// Weakness is something to work on.
type Weakness struct {
	// Name is that of a phase, a habit or a colour, or else "forfeits", "general" or "line".
	Name  string `json:"name"`
	Title string `json:"title"`
	// Evidence is a clause with the figures and their interval.
	Evidence string `json:"evidence"`
}

// MoveLoss has the discs lost by one move with this number. Move 1 is made with 60 squares empty.
// A side that never chose such a move has no figure.
type MoveLoss struct {
	Move              int      `json:"move"`
	Exact             bool     `json:"exact"`
	DiscsLost         *float64 `json:"discs_lost"`
	OpponentDiscsLost *float64 `json:"opponent_discs_lost"`
}

// Colour compares the engine when it has a colour with its opponents when they have it.
type Colour struct {
	Name  string  `json:"name"`
	Games int     `json:"games"`
	Score float64 `json:"score"`
	Loss
}

// Opening covers the judged games that began alike, up to symmetry.
type Opening struct {
	// Moves is a transcript, or a set-up position.
	Moves string  `json:"moves"`
	Games int     `json:"games"`
	Score float64 `json:"score"`
	Loss
}

// Forfeit counts the engine's forfeits of one kind, and names the first.
type Forfeit struct {
	Termination string `json:"termination"`
	Games       int64  `json:"games"`
	Game        string `json:"game"`
	Cause       string `json:"cause,omitempty"`
}

// TurningMove is a move that turned a won or drawn game into a loss.
type TurningMove struct {
	// Game is the game's id, or its place in a file.
	Game     string `json:"game"`
	Opponent string `json:"opponent"`
	// Move counts from 1, and was played in Position.
	Move     int    `json:"move"`
	Position string `json:"position"`
	// Moves leads to Position from the game's start.
	Moves  string `json:"moves"`
	Played string `json:"played"`
	Best   string `json:"best"`
	// BestDiscs and PlayedDiscs are the engine's final lead after each.
	BestDiscs   float64 `json:"best_discs"`
	PlayedDiscs float64 `json:"played_discs"`
	DiscsLost   float64 `json:"discs_lost"`
	Exact       bool    `json:"exact"`
	// Replay is set by Link.
	Replay string `json:"replay,omitempty"`
}
