// Package record reads and writes records of games: transcripts, OBF, GGF, PGN
// and WTHOR.
//
// The Read functions stream, and check every move against the rules. They
// yield either a new Game or an error. After an *Error they go on with the next
// record; any other error is the last thing yielded. Text is UTF-8, and a
// record of more than 1 MiB is an *Error.
//
// Writers take a Game whose moves are legal, and say what of it the format
// could not hold.
package record
