package main

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
)

// uci speaks UCI or UGI, and exits at any word that belongs to the other. It evaluates each move as its option Bias,
// and lists the options in $BOT_OPTIONS too.
func uci(name string) {
	passWord, clockWords := "pass", []string{"wtime", "btime", "winc", "binc"}
	if name == "ugi" {
		passWord, clockWords = "0000", []string{"p1time", "p2time", "p1inc", "p2inc"}
	}
	if word := os.Getenv("BOT_PASSES"); word != "" {
		passWord = word
	}
	fmt.Print("a banner\nid name bot\noption name Eval Bias type spin default 150 min -500 max 500\n")
	for option := range strings.FieldsFuncSeq(os.Getenv("BOT_OPTIONS"), func(r rune) bool { return r == ',' }) {
		fmt.Printf("option name %s type string\n", option)
	}
	fmt.Println(name + "ok")
	for bias := "150"; ; {
		line := next()
		switch words := strings.Fields(line); words[0] {
		case "isready":
			fmt.Println("readyok")
		case "setoption":
			if value, ok := strings.CutPrefix(line, "setoption name Eval Bias value "); ok {
				bias = value
			}
		case name + "newgame":
			newGame(ownStart())
		case "position":
			uciPosition(name, words[1:], passWord)
		case "go":
			for i := 1; i < len(words); i += 2 {
				if !slices.Contains(append(clockWords, "movetime", "depth", "nodes"), words[i]) {
					log.Fatalf("%s is not a limit", words[i])
				}
			}
			if len(words) == 1 {
				log.Fatal("a search without a limit would never end")
			}
			fmt.Println("info depth 1 score cp", bias)
			think()
		default:
			log.Fatalf("%s is not a command", words[0])
		}
	}
}

func uciPosition(name string, words []string, passWord string) {
	switch {
	case words[0] == "startpos":
		position, words = ownStart(), words[1:]
	case name == "uci":
		position, words = diagram(words[1], "X", "O", words[2]), words[3:]
	default:
		squares := strings.ReplaceAll(words[1], "/", "")
		for run := range 9 {
			squares = strings.ReplaceAll(squares, fmt.Sprint(run), strings.Repeat("-", run))
		}
		position, words = diagram(squares, "x", "o", words[2]), words[3:]
	}
	for _, word := range words[min(1, len(words)):] {
		if word == passWord {
			pass()
		} else {
			play(word)
		}
	}
}
