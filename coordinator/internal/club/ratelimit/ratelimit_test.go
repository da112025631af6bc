package ratelimit

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"
)

var passwords = Rule{Name: "passwords", Burst: 3, Refill: time.Minute}

// expectAllowed tries until the limiter refuses, and checks how many attempts it allowed.
func expectAllowed(t *testing.T, l *Limiter, rule Rule, who string, want int) {
	t.Helper()
	got := 0
	for got <= rule.Burst && l.Try(rule, who) == nil {
		got++
	}
	if got != want {
		t.Errorf("%s was allowed %d attempts at %s, want %d", who, got, rule.Name, want)
	}
}

func TestABurstAndThenOneAttemptForEachRefill(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var l Limiter
		expectAllowed(t, &l, passwords, "ann", 3)
		expectAllowed(t, &l, passwords, "bob", 3)
		expectAllowed(t, &l, Rule{Name: "entries", Burst: 3, Refill: time.Minute}, "ann", 3)
		time.Sleep(59 * time.Second)
		expectAllowed(t, &l, passwords, "ann", 0)
		time.Sleep(2 * time.Second)
		expectAllowed(t, &l, passwords, "ann", 1)
		time.Sleep(time.Hour)
		expectAllowed(t, &l, passwords, "ann", 3)
		l.Reset(passwords, "ann")
		expectAllowed(t, &l, passwords, "ann", 3)
	})
}

func TestAFullLimiterForgetsOnlyBucketsThatHaveRefilled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var l Limiter
		expectAllowed(t, &l, passwords, "ann", 3)
		for i := range maxBuckets - 1 {
			if err := l.Try(passwords, strconv.Itoa(i)); err != nil {
				t.Fatal(i, err)
			}
		}
		expectAllowed(t, &l, passwords, "newcomer", 0)
		expectAllowed(t, &l, passwords, "ann", 0)
		time.Sleep(61 * time.Second)
		expectAllowed(t, &l, passwords, "newcomer", 3)
		expectAllowed(t, &l, passwords, "ann", 1)
	})
}
