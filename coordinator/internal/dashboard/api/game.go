package api

// GameLine is one row in a list of games. It has no moves, so that a page of rows stays small.
type GameLine struct {
	ID          string  `json:"id"`
	Number      int     `json:"number" jsonschema:"its place in the order of storing"`
	Black       string  `json:"black"`
	White       string  `json:"white"`
	Opening     string  `json:"opening"`
	Result      float64 `json:"result" jsonschema:"Black's score"`
	Margin      int     `json:"margin" jsonschema:"Black's lead in discs; under anti-othello, how many fewer it has"`
	Termination string  `json:"termination"`
}

// Game is a finished game with all that a replay shows: its GameLine, moves, times and evaluations.
// Unlike referee.Game, which is what is stored, it names the players and has its moves as text.
type Game struct {
	GameLine
	Twin         string `json:"twin" jsonschema:"the id of the game with the colours swapped"`
	Rules        string `json:"rules"`
	Start        string `json:"start"`
	Moves        string `json:"moves" jsonschema:"from start, with the opening and without passes"`
	OpeningPlies int    `json:"opening_plies"`
	Worker       string `json:"worker"`
	// MoveMS, Evals, Depths and Notes have an entry for each move after the opening, as in a .jsonl file.
	MoveMS []float64  `json:"move_ms"`
	Evals  []*float64 `json:"evals" jsonschema:"the mover's own view of its lead, in discs"`
	Depths []int      `json:"depths" jsonschema:"0 if unknown"`
	Notes  []string   `json:"notes,omitempty" jsonschema:"what the mover said of each move, as plain text; absent if neither said anything"`

	Cause    string   `json:"cause,omitempty"`
	Dialogue []string `json:"dialogue,omitempty"`
	Stderr   []string `json:"stderr,omitempty"`
	Log      []string `json:"log,omitempty" jsonschema:"for a contest's entrant, the last lines that their own bot printed"`
}

// Analysis is the built-in engine's view of a game. Moves is empty until State is done.
type Analysis struct {
	State string    `json:"state" jsonschema:"queued, running or done"`
	Total int       `json:"total" jsonschema:"how many moves will be judged"`
	Moves []Verdict `json:"moves"`
}

// Verdict is the analysis of one move.
type Verdict struct {
	Ply    int     `json:"ply" jsonschema:"counts the game's moves from 1, without passes"`
	Played string  `json:"played"`
	Best   string  `json:"best"`
	Lead   float64 `json:"lead" jsonschema:"Black's expected lead after the move"`
	Loss   float64 `json:"loss" jsonschema:"the discs that the move gave away"`
	Exact  bool    `json:"exact"`
	Mark   string  `json:"mark,omitempty" jsonschema:"mistake or blunder"`
	// Before and After are set only for a marked move that changed the expected result.
	Before   string `json:"before,omitempty" jsonschema:"the mover's result with the best move: win or draw"`
	After    string `json:"after,omitempty" jsonschema:"the mover's result with the move played: draw or loss"`
	Decisive bool   `json:"decisive,omitempty" jsonschema:"the last move that changed the result, to what it stayed"`
}
