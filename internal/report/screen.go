package report

// Screen is the state of a screen: a forecast of the first engine's lead, from the judge's opinion of the moves on
// which the two engines differ. Leads are in discs a game.
type Screen struct {
	Discs float64 `json:"discs"`
	// Low and High are the plain 95% interval of Discs, which does not allow for stopping early.
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	Pairs int64   `json:"pairs"`
	// Verdict is better, worse, same, mixed or undecided. It is undecided until the screen has ended.
	Verdict string `json:"verdict"`
	// Positions counts those at which both engines were asked, and Differences those at which they chose different moves.
	Positions   int64         `json:"positions"`
	Differences int64         `json:"differences"`
	Phases      []ScreenPhase `json:"phases"`
	// Examples has each phase's largest differences for and against the first engine, the largest first. Only a Report has any.
	Examples []ScreenExample `json:"examples"`
	// Cost is nil until there are enough pairs to tell.
	Cost *ScreenCost `json:"cost,omitempty"`
	// Doubts are the reasons not to trust the forecast. Report.Warnings includes them.
	Doubts []string `json:"doubts,omitempty"`
	// ForfeitsCouldDecide means that the verdict may rest on forfeits, and so does not pass.
	ForfeitsCouldDecide bool `json:"forfeits_could_decide,omitempty"`
}

// ScreenPhase is one phase's part of a Screen. The phases' Discs add up to the whole.
type ScreenPhase struct {
	Name        string  `json:"name"`
	EmptiesLow  int     `json:"empties_low"`
	EmptiesHigh int     `json:"empties_high"`
	Positions   int64   `json:"positions"`
	Differences int64   `json:"differences"`
	Discs       float64 `json:"discs"`
	Low         float64 `json:"low"`
	High        float64 `json:"high"`
}

// ScreenExample is a position at which the engines chose different moves.
type ScreenExample struct {
	// Game is the game's id, and Move the number of the move that was to be played, counted from 1 without passes.
	Game string `json:"game"`
	Move int    `json:"move"`
	// Position is 64 of X, O and - from a1, and the side to move.
	Position string `json:"position"`
	Empties  int    `json:"empties"`
	Phase    string `json:"phase"`
	// Moves has the first engine's choice, and then the second's.
	Moves [2]string `json:"moves"`
	// Discs is what the first engine's move gains over the second's, unclipped. Exact is true if both were solved.
	Discs float64 `json:"discs"`
	Exact bool    `json:"exact"`
}

// ScreenCost compares a screen with a plain match that is as certain.
type ScreenCost struct {
	// TimesFewerPairs is the match's pairs over the screen's, and TimesQuicker the same in time. Below 1 the match wins.
	TimesFewerPairs float64 `json:"times_fewer_pairs"`
	TimesQuicker    float64 `json:"times_quicker"`
	// Measured is true if the games' own results gave TimesFewerPairs. Otherwise that is a typical figure.
	Measured bool `json:"measured"`
	// These are the seconds that a pair took to play, to ask the engines out of turn, and to judge.
	PlaySeconds  float64 `json:"play_seconds"`
	AskSeconds   float64 `json:"ask_seconds"`
	JudgeSeconds float64 `json:"judge_seconds"`
}
