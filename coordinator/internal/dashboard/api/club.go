package api

import (
	"encoding/json"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
)

// The topics of a Visit that change nothing.
const (
	OfRooms     Topic = "rooms"
	OfLadder    Topic = "ladder"
	OfPlayer    Topic = "player"
	OfClubGames Topic = "ladder-games"
	OfClubGame  Topic = "ladder-game"
	OfClaims    Topic = "claims"
	OfDaily     Topic = "daily"
)

// The topics that do.
const (
	ToOpen     Topic = "open-room"
	ToEnter    Topic = "enter-room"
	ToSignUp   Topic = "sign-up"
	ToSignIn   Topic = "sign-in"
	ToReset    Topic = "reset-password"
	ToClaim    Topic = "claim"
	ToConfirm  Topic = "confirm"
	ToDispute  Topic = "dispute"
	ToSettle   Topic = "settle"
	ToEnrol    Topic = "enter-daily"
	ToWithdraw Topic = "leave-daily"
)

// Visit is a request to the rooms and the ladder. The web server has seen to the admin's rights.
type Visit struct {
	Topic Topic `json:"topic"`
	// ID is that of a room, a game or a claim.
	ID     string `json:"id,omitempty"`
	Player string `json:"player,omitempty"`
	Window
	// Member is a signed-in member's token, and Address is where the request came from.
	Member  string          `json:"member,omitempty"`
	Address string          `json:"address,omitempty"`
	Body    json.RawMessage `json:"body,omitempty"`
}

// Refusal is a failure with its HTTP status.
type Refusal struct {
	Status  int    `json:"status"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message"`
}

func (r *Refusal) Error() string { return r.Message }

// Guest says who is asking, unless a member's token does.
type Guest struct {
	Name   string `json:"name,omitempty"`
	Secret string `json:"secret,omitempty" jsonschema:"16 to 64 random characters, by which a room knows the guest again"`
}

// NewRoom asks for one.
type NewRoom struct {
	Guest
	Rules            string `json:"rules,omitempty" jsonschema:"othello or reversi"`
	ClockSeconds     int    `json:"clock_seconds,omitempty"`
	IncrementSeconds int    `json:"increment_seconds,omitempty"`
	Ladder           bool   `json:"ladder,omitempty"`
}

// Entry asks for a link to a room, whose frames are to be sent to Inbox.
type Entry struct {
	Guest
	Inbox string `json:"inbox"`
}

// A link's frames start with one of these bytes, both ways.
const (
	FrameText  = 't' // JSON
	FrameVoice = 'v'
	FrameBeat  = 'b'
	FrameEnd   = 'e'
)

// BeatEvery is how often a link's web server shows that it is there. Each beat is answered.
const BeatEvery = 4 * time.Second

// Account is a name and its password.
type Account struct {
	Name     string `json:"name"`
	Password string `json:"password"`
}

// Pass is what a member gets by signing in.
type Pass struct {
	Name  string `json:"name"`
	Token string `json:"token" jsonschema:"for the header X-Outflank-Member"`
}

// Rung is a player's line on the ladder.
type Rung struct {
	Place  int     `json:"rung"`
	Name   string  `json:"name"`
	Bot    bool    `json:"bot"`
	Elo    float64 `json:"elo"`
	Wins   int     `json:"wins"`
	Draws  int     `json:"draws"`
	Losses int     `json:"losses"`
}

// Career is a player's Rung, and where each of their latest rated games left them.
type Career struct {
	Rung
	Elos  []float64 `json:"elos"`
	Rungs []int     `json:"rungs"`
}

// ClubGame is one of a room, or one that was reported.
type ClubGame struct {
	GameLine
	At        time.Time `json:"at"`
	Rules     string    `json:"rules,omitempty" jsonschema:"unknown if it was played elsewhere"`
	Elsewhere bool      `json:"elsewhere" jsonschema:"it was reported; black then names who did, and margin has only its sign"`
	Guests    [2]bool   `json:"guests"`
	Changes   []Change  `json:"changes" jsonschema:"Black's and White's, or none if it was not rated"`
}

// Change is what a game did to a player.
type Change struct {
	From int     `json:"from_rung"`
	To   int     `json:"to_rung"`
	Elo  float64 `json:"elo"`
}

// NewClaim reports a game that was played elsewhere.
type NewClaim struct {
	Opponent string `json:"opponent"`
	Result   string `json:"result" jsonschema:"won, drawn or lost"`
}

// Ruling is the admin's on a claim.
type Ruling struct {
	Result string `json:"result" jsonschema:"won, drawn or lost for the member who reported it, or void"`
}

// Done is the reply to a change that has nothing to tell.
type Done struct{}

// Claim is an open one.
type Claim = club.Claim

// Rooms lists them, the fullest first.
type Rooms = Page[room.Listing]

// Daily is the next knockout, and the latest.
type Daily struct {
	Next     time.Time    `json:"next,omitzero" jsonschema:"absent if none is held"`
	Entrants []string     `json:"entrants"`
	Began    time.Time    `json:"began,omitzero"`
	Rounds   [][]DailyTie `json:"rounds"`
	Over     bool         `json:"over"`
	Winner   string       `json:"winner,omitempty"`
}

// DailyTie has one name if it is a bye.
type DailyTie struct {
	Names  []string `json:"names"`
	Room   string   `json:"room,omitempty" jsonschema:"while it is open"`
	Game   string   `json:"game,omitempty" jsonschema:"once it has been played"`
	Winner string   `json:"winner,omitempty"`
	Absent []string `json:"absent,omitempty"`
}
