// Batchbot is a JSON Lines engine for tests. It takes all the turns that it has
// been sent as one batch, and answers them last first, each with a move that
// depends only on the turn. It appends each batch's size to the file "batches".
package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"time"
)

var (
	perCall  = flag.Duration("call", 0, "the time that a batch takes")
	perTurn  = flag.Duration("turn", 0, "the time that each turn takes")
	fault    = flag.String("fault", "", "crash, hang, illegal or nonsense, as Black, after 20 moves")
	largest  = flag.Int("largest", 1<<20, "crash on a larger batch")
	noteSize = flag.Int("note", 0, "the length of each reply's note")
	// A small buffer makes it answer while turns are still being sent.
	buffer = flag.Int("buffer", 1<<20, "the bytes that it reads at once")
)

type turn struct {
	ID, Seed        int
	Position, Moves string
	Legal           []string
}

func main() {
	flag.Parse()
	sizes, err := os.OpenFile("batches", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	in, out := bufio.NewReaderSize(os.Stdin, *buffer), bufio.NewWriter(os.Stdout)
	for batch := read(in); batch != nil; batch = read(in) {
		if len(batch) > *largest {
			log.Fatal("out of GPU memory")
		}
		fmt.Fprintln(sizes, len(batch))
		time.Sleep(*perCall + time.Duration(len(batch))**perTurn)
		for _, t := range slices.Backward(batch) {
			fmt.Fprintf(out, `{"id": %d, "move": %q, "note": %q}`+"\n", t.ID, choose(t), strings.Repeat("n", *noteSize))
		}
		out.Flush()
	}
}

func read(in *bufio.Reader) (batch []turn) {
	for batch == nil || in.Buffered() > 0 && len(batch)*512 < *buffer {
		var t turn
		line, err := in.ReadBytes('\n')
		if err != nil {
			return nil
		} else if err := json.Unmarshal(line, &t); err != nil {
			log.Fatal(err)
		}
		batch = append(batch, t)
	}
	return batch
}

func choose(t turn) string {
	if strings.HasSuffix(t.Position, "X") && len(t.Moves) >= 40 {
		switch *fault {
		case "crash":
			log.Fatal("out of cheese")
		case "hang":
			time.Sleep(time.Hour)
		case "illegal":
			return "d4"
		case "nonsense":
			fmt.Println("thinking")
		}
	}
	return t.Legal[(t.Seed+len(t.Moves))%len(t.Legal)]
}
