// Package check has the assertions that tests share.
package check

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"
)

// Timeout only ends a test that has hung; no wait is expected to come near it.
const Timeout = 3 * time.Minute

// Eventually waits until a condition holds, and ends the test after Timeout.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(Timeout)
	for {
		began := time.Now()
		if holds() {
			return
		} else if began.After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
		// A costly condition, such as one that runs a command, must leave the CPU to what it waits for.
		time.Sleep(min(max(4*time.Since(began), 10*time.Millisecond), 200*time.Millisecond))
	}
}

// Contains fails the test for each of wants that is not in text.
func Contains(t testing.TB, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

// Equal fails the test unless got and want are deeply equal.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %.2000v, want %.2000v", what, JSON(got), JSON(want))
	}
}

// JSON encodes a value, for a failure's message or for a script.
func JSON(v any) string {
	data, _ := json.Marshal(v)
	return string(data)
}

// NoError ends the test if there is an error.
func NoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
