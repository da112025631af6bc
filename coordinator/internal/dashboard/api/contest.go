package api

// The stages of a contest whose games an entrant can ask for. The games for a mark go by their tournament's name.
const (
	StageStandings = "standings"
	StageFinal     = "final"
)

// EntrantSummary describes one stage of a contest to an entrant. It counts only their games, and the first name is theirs.
type EntrantSummary struct {
	Summary
	Files  string   `json:"files" jsonschema:"a hash that tells which of the entrant's versions played"`
	Stages []string `json:"stages" jsonschema:"standings; after the close also final, and one for each of the house's engines that a mark names"`
}
