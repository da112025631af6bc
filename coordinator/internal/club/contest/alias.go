package contest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"strconv"
	"strings"
)

// An alias is one word of each list.
var (
	adjectives = strings.Fields(`Amber Azure Bold Brave Bright Brisk Calm Clever Copper Coral Crimson Daring Deft Eager Emerald Fleet
		Gentle Golden Hardy Hazel Indigo Ivory Jade Jolly Keen Lively Lucky Merry Misty Nimble Noble Olive Patient Quick Quiet Scarlet
		Silver Steady Swift Violet`)
	animals = strings.Fields(`Badger Bison Condor Crane Dolphin Eagle Elk Falcon Finch Fox Gazelle Gecko Hare Heron Ibis Jaguar Kestrel
		Koala Lark Lemur Lynx Marten Moose Narwhal Ocelot Orca Osprey Otter Owl Panda Penguin Puffin Raven Robin Salmon Seal Swan Tiger
		Wolf Wren`)
)

// plainTries is how many aliases are drawn before a number is added to make one free.
const plainTries = 20

// derive returns a secret for a purpose, which says nothing of those for other purposes.
func (c *Contest) derive(purpose string) []byte {
	mac := hmac.New(sha256.New, []byte(c.seed))
	mac.Write([]byte(purpose))
	return mac.Sum(nil)
}

// newAlias returns an alias whose nameKey is not taken, and takes it.
func (c *Contest) newAlias(name string, taken map[string]bool) string {
	for try := 0; ; try++ {
		n := binary.BigEndian.Uint64(c.derive("alias " + strconv.Itoa(try) + " " + name))
		alias := adjectives[n%uint64(len(adjectives))] + " " + animals[(n>>32)%uint64(len(animals))]
		if try >= plainTries {
			alias += " " + strconv.Itoa(try)
		}
		if key := nameKey(alias); !taken[key] {
			taken[key] = true
			return alias
		}
	}
}

// takenNames has the nameKey of every name and alias.
func (c *Contest) takenNames() map[string]bool {
	taken := map[string]bool{}
	for key, e := range c.byName {
		taken[key], taken[nameKey(e.Alias)] = true, true
	}
	if c.Config != nil {
		for _, e := range c.Config.Engines {
			taken[nameKey(e.Name)] = true
		}
	}
	return taken
}
