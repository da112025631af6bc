package main

import (
	"bufio"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// init has the modes that only the test under Wine uses.
func init() {
	switch mode {
	case "starts-child": // and then plays
		child := exec.Command(must(os.Executable()), "child", os.Args[2])
		connected := must(child.StdoutPipe())
		exitOn(child.Start())
		must(bufio.NewReader(connected).ReadString('\n'))
	case "child": // stays connected to the address in the next argument for as long as it lives
		conn := must(net.Dial("tcp", os.Args[2]))
		fmt.Println()
		time.Sleep(10 * time.Minute)
		conn.Close()
		os.Exit(0)
	case "new-console":
		self := exec.Command(must(os.Executable()), append([]string{"in-console"}, os.Args[2:]...)...)
		self.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
		fmt.Printf("%s", must(self.CombinedOutput()))
		os.Exit(0)
	case "in-console": // runs the next arguments with the console as their stderr
		console := must(os.OpenFile("CONOUT$", os.O_RDWR, 0))
		command := exec.Command(os.Args[2], os.Args[3:]...)
		command.Stderr = console
		fmt.Println("escapes before:", actsOnEscapes(console))
		exitOn(command.Run())
		fmt.Println("escapes after:", actsOnEscapes(console))
		os.Exit(0)
	}
}

func actsOnEscapes(console *os.File) bool {
	var flags uint32
	exitOn(windows.GetConsoleMode(windows.Handle(console.Fd()), &flags))
	return flags&windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING != 0
}

func must[T any](value T, err error) T {
	exitOn(err)
	return value
}

func exitOn(err error) {
	if err != nil {
		fmt.Println(err)
		log.Fatal(err)
	}
}
