package wire

import "github.com/outflank-reversi/outflank/internal/game/judge"

const (
	// JudgementStream is a cache of judged games; deleting it changes no answer.
	JudgementStream = "OUTFLANK_JUDGEMENTS"
	// JudgementPrefix is followed by a game's key.
	JudgementPrefix = "outflank.judgement."
	// MaxStoredJudgements games take about 20 MB there. The oldest are dropped.
	MaxStoredJudgements = 50_000

	// MaxGamesToJudge bounds a JudgeRequest.
	MaxGamesToJudge = 512
)

// JudgeRequest asks for games' judgements. Those that are not known yet are judged for as long as requests keep
// asking for them, the first games first.
type JudgeRequest struct {
	// Judge is the caller's judge.Version.
	Judge string       `json:"judge"`
	Games []judge.Game `json:"games"`
	// Wait lets the coordinator hold the request for a moment, until it has a judgement to give.
	Wait bool `json:"wait,omitempty"`
	// KnownOnly has nothing judged.
	KnownOnly bool `json:"known_only,omitempty"`
	// Urgent says that a person is waiting for this game alone.
	Urgent bool `json:"urgent,omitempty"`
}

// JudgeReply answers a JudgeRequest.
type JudgeReply struct {
	// Judge is the coordinator's judge.Version. If that is not the request's, nothing is judged.
	Judge string `json:"judge"`
	// Judgements has those that are known, packed, by index in the request.
	Judgements map[int][]byte `json:"judgements,omitempty"`
	// HasAny answers a request without games: whether any game's judgements may be known.
	HasAny bool `json:"has_any,omitempty"`
	// Note tells the user why no worker is judging.
	Note string `json:"note,omitempty"`
}

// JudgePoll asks for a game on behalf of a worker's slot, which is free to judge it. The judgements go back in a
// Heartbeat. The fields that it shares with Heartbeat mean the same.
type JudgePoll struct {
	Protocol int    `json:"protocol"`
	ID       string `json:"id"`
	Name     string `json:"name"`
	Version  string `json:"version"`
	// SlotToJudge is always true.
	SlotToJudge bool `json:"slot_to_judge"`
}

// JudgePollReply answers a JudgePoll at once.
type JudgePollReply struct {
	// Game is nil if none is waiting.
	Game *judge.Game `json:"game,omitempty"`
}
