package api

import (
	"encoding/json"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
)

// The topics of club requests that only read.
const (
	OfRooms     Topic = "rooms"
	OfLadder    Topic = "ladder"
	OfPlayer    Topic = "player"
	OfClubGames Topic = "ladder-games"
	OfClubGame  Topic = "ladder-game"
	OfClaims    Topic = "claims"
	OfMe        Topic = "me"
	OfDaily     Topic = "daily"
)

// The topics of club requests that change something.
const (
	ToOpenRoom       Topic = "open-room"
	ToOpenEntryRoom  Topic = "open-entry-room"
	ToEnterRoom      Topic = "enter-room"
	ToSignUp         Topic = "sign-up"
	ToSignIn         Topic = "sign-in"
	ToResetPassword  Topic = "reset-password"
	ToChangePassword Topic = "change-password"
	ToSignOut        Topic = "sign-out"
	ToRenameMember   Topic = "rename-member"
	ToRemoveMember   Topic = "remove-member"
	ToVoidGame       Topic = "void-ladder-game"
	ToClaim          Topic = "claim"
	ToConfirm        Topic = "confirm"
	ToDispute        Topic = "dispute"
	ToSettle         Topic = "settle"
	ToEnterDaily     Topic = "enter-daily"
	ToLeaveDaily     Topic = "leave-daily"
)

// ClubRequest is a request to the rooms or the ladder. For a topic that needs the admin token, the web server has checked the token.
type ClubRequest struct {
	Topic Topic `json:"topic"`
	// ID identifies a room, a game or a claim.
	ID     string `json:"id,omitempty"`
	Player string `json:"player,omitempty"`
	Window
	// Contest is a contest's name, and Link the secret of one of its entrants' links.
	Contest string `json:"contest,omitempty"`
	Link    string `json:"link,omitempty"`
	// Member is a signed-in member's token, and Address is where the request came from.
	Member  string          `json:"member,omitempty"`
	Address string          `json:"address,omitempty"`
	Body    json.RawMessage `json:"body,omitempty"`
}

// Refusal is an error from the club, with the HTTP status to serve.
type Refusal struct {
	Status  int    `json:"status"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message"`
}

func (r *Refusal) Error() string { return r.Message }

// Guest identifies a person who sends no member's token.
type Guest struct {
	Name   string `json:"name,omitempty"`
	Secret string `json:"secret,omitempty" jsonschema:"16 to 64 random characters, by which a room knows the guest again"`
}

// NewRoom is the body of a request to open a room.
type NewRoom struct {
	Guest
	Rules            string `json:"rules,omitempty" jsonschema:"othello or reversi"`
	ClockSeconds     int    `json:"clock_seconds,omitempty"`
	IncrementSeconds int    `json:"increment_seconds,omitempty"`
	Ladder           bool   `json:"ladder,omitempty"`
}

// NewEntryRoom is the body of a request to open a room against a contest's bot.
type NewEntryRoom struct {
	Guest
	Opponent string `json:"opponent,omitempty" jsonschema:"a name from the contest's table; by default the entrant's own bot"`
}

// EntryRoomPrefix starts the ID of a room against a contest's bot. The rest cannot be guessed and is in no list, so
// the ID stands in for the read token, which an entrant may not have.
const EntryRoomPrefix = "entry-"

// EnterRoom is the body of a request to enter a room. The room sends its frames to the NATS subject Inbox.
type EnterRoom struct {
	Guest
	Inbox string `json:"inbox"`
	// Browser is a secret that all of a browser's tabs share, by which a removal or a mute holds for them all.
	Browser string `json:"browser,omitempty"`
}

// Each NATS message between a room and a browser's socket starts with one of these bytes.
const (
	FrameText      = 't' // JSON
	FrameVoice     = 'v'
	FrameHeartbeat = 'b'
	FrameEnd       = 'e'
)

// HeartbeatEvery is how often the web server tells a room that a browser is still connected. The room answers each heartbeat.
const HeartbeatEvery = 4 * time.Second

// Account is a member's name and password.
type Account struct {
	Name     string `json:"name"`
	Password string `json:"password"`
}

// Pass is the token that a member gets by signing in.
type Pass struct {
	Name  string `json:"name"`
	Token string `json:"token" jsonschema:"for the header X-Outflank-Member"`
}

// PasswordChange is a member's present password and their new one.
type PasswordChange struct {
	Password    string `json:"password"`
	NewPassword string `json:"new_password"`
}

// MemberName names the member whom the admin removes.
type MemberName struct {
	Name string `json:"name"`
}

// NameChange is a member's present name and their new one.
type NameChange struct {
	Name    string `json:"name"`
	NewName string `json:"new_name"`
}

// Me is the row of the member who asks, and any call to the knockout.
type Me struct {
	Rung
	CalledTo string `json:"called_to,omitempty" jsonschema:"the room of their knockout game, while it is open and they are not in it"`
}

// Rung is one player's row on the ladder.
type Rung struct {
	Place  int     `json:"rung"`
	Name   string  `json:"name"`
	Bot    bool    `json:"bot"`
	Elo    float64 `json:"elo"`
	Wins   int     `json:"wins"`
	Draws  int     `json:"draws"`
	Losses int     `json:"losses"`
}

// Career is a player's row on the ladder, with their Elo and rung after each of their latest rated games.
type Career struct {
	Rung
	Elos  []float64 `json:"elos"`
	Rungs []int     `json:"rungs"`
}

// ClubGame is one row in the ladder's list of games: a game played in a room, or reported by a member.
// It adds to GameLine what tournament games lack: a date, guests and changes of rating.
type ClubGame struct {
	GameLine
	At        time.Time      `json:"at"`
	Rules     string         `json:"rules,omitempty" jsonschema:"unknown if it was played elsewhere"`
	Elsewhere bool           `json:"elsewhere" jsonschema:"it was reported; black then names who did, and margin has only its sign"`
	Guests    [2]bool        `json:"guests"`
	Removed   [2]bool        `json:"removed,omitzero" jsonschema:"that side is no longer a member"`
	Void      bool           `json:"void,omitempty" jsonschema:"the admin has ruled that it does not count"`
	Changes   []RatingChange `json:"changes" jsonschema:"Black's and White's, or none if it was not rated"`
}

// RatingChange is how one game moved a player's rung and Elo.
type RatingChange struct {
	From int     `json:"from_rung"`
	To   int     `json:"to_rung"`
	Elo  float64 `json:"elo"`
}

// NewClaim reports a game that was played elsewhere.
type NewClaim struct {
	Opponent string `json:"opponent"`
	Result   string `json:"result" jsonschema:"won, drawn or lost"`
	IfNew    bool   `json:"if_new,omitempty" jsonschema:"refuse it, with the reason same-game, if it seems to be about a game that is known already"`
}

// Reported is the reply to a NewClaim.
type Reported struct {
	Counted bool `json:"counted,omitempty" jsonschema:"the opponent had reported the same, so the game counts now"`
}

// Ruling is the admin's decision on a reported game.
type Ruling struct {
	Result string `json:"result" jsonschema:"won, drawn or lost for the member who reported it, or void"`
}

// Done is the empty reply to a successful change.
type Done struct{}

// Claim is a reported game that has not been confirmed or settled yet.
type Claim = club.Claim

// Rooms is a page of the open rooms, the fullest first.
type Rooms = Page[room.Listing]

// Daily is the next daily knockout's entrants, and the latest knockout's rounds.
type Daily struct {
	Next     time.Time    `json:"next,omitzero" jsonschema:"absent if none is held"`
	Entrants []string     `json:"entrants"`
	Began    time.Time    `json:"began,omitzero"`
	Rounds   [][]DailyTie `json:"rounds"`
	Over     bool         `json:"over"`
	Winner   string       `json:"winner,omitempty"`
}

// DailyTie is one pairing in a round of the daily knockout. A bye has only one name.
type DailyTie struct {
	Names  []string `json:"names"`
	Room   string   `json:"room,omitempty" jsonschema:"while it is open"`
	Game   string   `json:"game,omitempty" jsonschema:"once it has been played"`
	Winner string   `json:"winner,omitempty"`
	Absent []string `json:"absent,omitempty"`
}
