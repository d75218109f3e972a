// The gmsm side of `sm-bench peers`. It runs one operation, and reads its own clock so that no
// pipe is timed.
//
// Each request is a line, answered by "ok VALUE" or "error TEXT":
//
//	prepare WORK NAME=HEX...   sets the operation up from its inputs
//	output                     runs it once, and gives its result in hex
//	time COUNT                 runs it COUNT times, and gives the nanoseconds taken
package main

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"time"
)

// must turns an error into a panic, which answer reports.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func answer(current *operation, request []string) (reply string) {
	defer func() {
		if cause := recover(); cause != nil {
			reply = fmt.Sprint("error ", cause)
		}
	}()
	switch request[0] {
	case "prepare":
		inputs := map[string][]byte{}
		for _, field := range request[2:] {
			name, value, _ := strings.Cut(field, "=")
			inputs[name] = must(hex.DecodeString(value))
		}
		*current = prepare(request[1], inputs)
		return "ok "
	case "output":
		return "ok " + hex.EncodeToString((*current)())
	case "time":
		run, count := *current, must(strconv.Atoi(request[1]))
		// Waking up and collecting leave the runtime cold, so it warms up here, with no pause after.
		for range count / 2 {
			run()
		}
		start := time.Now()
		for range count {
			run()
		}
		taken := time.Since(start)
		// A background collector would run during the other libraries' turns. This way nobody
		// is charged for it, not even gmsm.
		runtime.GC()
		return fmt.Sprint("ok ", taken.Nanoseconds())
	}
	return "error unknown request"
}

// The work stays on the first thread, which sm-bench ties to its own core.
func init() {
	runtime.LockOSThread()
}

func main() {
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(-1)
	var current operation
	requests := bufio.NewReader(os.Stdin)
	for {
		line, err := requests.ReadString('\n')
		if err != nil {
			return
		}
		fmt.Println(answer(&current, strings.Fields(line)))
	}
}
