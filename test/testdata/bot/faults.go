package main

import (
	"fmt"
	"log"
	"math/bits"
	"net"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
)

func misbehaveAtStart() {
	switch mode {
	case "dies-at-start":
		fmt.Fprintln(os.Stderr, "cannot open weights.bin")
		os.Exit(3)
	case "silent":
		time.Sleep(time.Hour)
	case "slow-start":
		time.Sleep(5 * time.Second)
	}
}

func say(move string) { fmt.Print(before, move, after) }

var hoard [][]byte

func answer(move, fault string) {
	switch fault {
	case "illegal":
		say("d4")
	case "flips-nothing":
		say(board.Square(bits.TrailingZeros64(^(position.Mover | position.Other | position.Moves()))).String())
	case "pass", "resign":
		say(fault)
	case "blank":
		fmt.Print(before, "\n\n")
	case "nonsense":
		fmt.Print("hello \x1b[2J there\n")
	case "long-line":
		fmt.Print(strings.Repeat("x", 10<<20))
	case "crash":
		fmt.Fprintln(os.Stderr, "out of cheese")
		os.Exit(7)
	case "exits-between-moves":
		os.Stdin.Close()
		say(move)
		os.Exit(0)
	case "kills-itself":
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
	case "stderr-only":
		fmt.Fprint(os.Stderr, before, move, after)
	case "hang":
		time.Sleep(time.Hour)
	case "spin":
		for {
			moved++
		}
	case "hoard": // 100 MiB
		for range 100 {
			hoard = append(hoard, make([]byte, 1<<20))
		}
		say(move)
	case "noisy":
		fmt.Fprint(os.Stderr, strings.Repeat("= a1\n", 2<<20), strings.Repeat("x", 10<<20))
		fallthrough
	case "split":
		fmt.Print(before, move[:1])
		time.Sleep(10 * time.Millisecond)
		fmt.Print(move[1:], strings.ReplaceAll(after, "\n", "\r\n"))
	case "slow":
		time.Sleep(1500 * time.Millisecond)
		say(move)
	case "holds-worker-up": // the worker's process ID is in the file "worker"
		signalWorker("STOP")
		say(move)
		time.Sleep(1500 * time.Millisecond)
		signalWorker("CONT")
	case "explore": // tries the file and the address in the next two arguments
		_, file := os.ReadFile(os.Args[2])
		_, network := net.DialTimeout("tcp", os.Args[3], 5*time.Second)
		log.Fatalf("file=%v network=%v variable=%v", file == nil, network == nil, os.Getenv("BOT_PRIVATE") != "")
	default:
		say(move)
	}
}

func signalWorker(name string) {
	if err := exec.Command("sh", "-c", "kill -"+name+" $(cat worker)").Run(); err != nil {
		log.Fatal(err)
	}
}
