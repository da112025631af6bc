package api

import "github.com/outflank-reversi/outflank/internal/report"

// The phases of a tournament. A tournament that is paused, or that no worker can play, counts as queued.
const (
	Running  = "running"
	Queued   = "queued"
	Finished = "finished"
)

// Tournament is one row in the list of tournaments.
type Tournament struct {
	report.Listed
	Phase   string `json:"phase" jsonschema:"running, queued or finished"`
	Format  string `json:"format"`
	Engines int    `json:"engines"`
	Leader  string `json:"leader,omitempty" jsonschema:"alone at the top of a small field that is no longer playing"`
}

// Summary describes a run without its ratings, so it is cheap to ask for.
type Summary struct {
	Tournament
	Rules   string   `json:"rules"`
	Runs    int      `json:"runs" jsonschema:"how many the tournament has"`
	Names   []string `json:"names" jsonschema:"the engines in the order of the config"`
	Verdict string   `json:"verdict,omitempty" jsonschema:"what a match's test or a screen says so far, in a sentence"`

	Caveats        []string `json:"caveats,omitempty" jsonschema:"what to bear in mind about a match's test, in sentences"`
	ConfigWarnings []string `json:"config_warnings,omitempty" jsonschema:"the warnings that reading the config gave"`
	Withdrawn      []string `json:"withdrawn,omitempty" jsonschema:"the engines that are not rated, as they could not start"`
	WithOutput     []string `json:"with_output,omitempty" jsonschema:"the engines that could not start, and whose output is stored"`
}

// History is a run's ratings as its games came in.
type History struct {
	Games   []int64    `json:"games"`
	Engines []Trend    `json:"engines" jsonschema:"the leaders, best first"`
	LLR     []float64  `json:"llr,omitempty"`
	Screen  []Forecast `json:"screen,omitempty"`
}

// Forecast is the first engine's lead in discs by a screen, with its 95% interval.
type Forecast struct {
	Discs float64 `json:"discs"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Trend is one engine's Elo at each of History.Games, or nil where the engine had no Elo.
type Trend struct {
	Name string     `json:"name"`
	Elo  []*float64 `json:"elo"`
}

// CrossRow is an engine's results against the others on the same page.
type CrossRow struct {
	Name   string    `json:"name"`
	Points []float64 `json:"points"`
	Games  []int64   `json:"games"`
}

// Engine is one engine's settings and results in a run.
type Engine struct {
	Name     string           `json:"name"`
	Settings string           `json:"settings" jsonschema:"as YAML"`
	Standing *report.Standing `json:"standing,omitempty"`
	// Withdrawn is set, and Standing is nil, if the engine could not start.
	Withdrawn string        `json:"withdrawn,omitempty" jsonschema:"why it could not start"`
	Output    []string      `json:"output,omitempty" jsonschema:"the last lines of its stderr, if it could not start"`
	Black     report.Record `json:"black"`
	White     report.Record `json:"white"`
	Margins   []int64       `json:"margins" jsonschema:"its games by its lead in discs, from -64 to 64"`
	Time      TimeUse       `json:"time"`
}

// TimeUse is how long an engine thought.
type TimeUse struct {
	MeanMS    float64   `json:"mean_ms" jsonschema:"the mean of a move"`
	LongestMS float64   `json:"longest_ms"`
	GameMS    float64   `json:"game_ms" jsonschema:"the mean of a whole game"`
	ByMoveMS  []float64 `json:"by_move_ms" jsonschema:"the mean for each move of a game, from the first; 0 where it made none"`
}

// Versus is an engine's results against one opponent.
type Versus struct {
	Opponent string `json:"opponent"`
	report.Record
}

// Opening is an engine's results in the games that begin with the same moves.
type Opening struct {
	Opening string `json:"opening" jsonschema:"moves, after the position and a space if that is set up"`
	// Whole is false if the row groups several openings that go on differently.
	Whole bool `json:"whole" jsonschema:"false if it stands for several openings"`
	report.Record
}
