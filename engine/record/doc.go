// Package record reads and writes records of games: transcripts, OBF, GGF, PGN, SGF
// and WTHOR.
//
// The Read functions stream their input, and check every move against the rules.
// They yield either a new Game or an error. After an *Error they go on with the
// next record; any other error ends the sequence. Text must be UTF-8, and a record
// of more than 1 MiB is an *Error.
//
// The writers take a Game whose moves are legal, and return a Loss for each part
// of it that the format cannot hold.
package record
