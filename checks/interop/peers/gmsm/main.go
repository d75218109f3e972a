// Command gmsm-interop is emmansun/gmsm as a peer.
package main

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"os"
	"strings"
)

// refusal is an error from the library, on its way to the reply.
type refusal struct{ error }

func main() {
	requests := bufio.NewScanner(os.Stdin)
	for requests.Scan() {
		fmt.Println(answer(strings.Fields(requests.Text())))
	}
}

func answer(words []string) (reply string) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case refusal:
			reply = "error " + strings.ReplaceAll(cause.Error(), "\n", " ")
		default:
			panic(cause)
		}
	}()
	var arguments [][]byte
	for _, word := range words[2:] {
		arguments = append(arguments, must(hex.DecodeString(strings.Trim(word, "-"))))
	}
	reply = "ok"
	for _, result := range run(words[0], words[1], arguments) {
		reply += " " + hex.EncodeToString(result)
	}
	return reply
}

func check(err error) {
	if err != nil {
		panic(refusal{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
