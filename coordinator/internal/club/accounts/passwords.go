package accounts

import (
	"net/http"
	"unicode/utf8"

	"golang.org/x/crypto/bcrypt"
	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/input"
)

const (
	minPasswordLength = 8  // characters
	maxPasswordBytes  = 72 // all that bcrypt reads
)

// ChangePassword gives the holder of a token a new password and a new token, which ends all their others.
func (a *Accounts) ChangePassword(token string, given api.PasswordChange, address string) (api.Pass, error) {
	find := func(c *club.Club) (*club.Player, error) { return Member(c, token) }
	if _, err := a.checkPassword(find, given.Password, address, "that is not your present password"); err != nil {
		return api.Pass{}, err
	}
	return a.setPassword(find, given.NewPassword)
}

// ResetPassword gives a member a new password, which ends all their tokens.
// The caller must have checked that the request is the admin's.
func (a *Accounts) ResetPassword(given api.Account) (api.Pass, error) {
	return a.setPassword(func(c *club.Club) (*club.Player, error) { return memberCalled(c, given.Name) }, given.Password)
}

// finder returns the member whom a request is about.
type finder func(*club.Club) (*club.Player, error)

func (a *Accounts) setPassword(find finder, password string) (pass api.Pass, _ error) {
	hash, err := a.hashPassword(password)
	if err != nil {
		return pass, err
	}
	err = a.club.Update(func(c *club.Club) ([]club.Event, error) {
		p, err := find(c)
		if err != nil {
			return nil, err
		}
		account := club.Account{Name: p.Name, Hash: hash}
		pass = newPass(&club.Player{Account: account, Key: p.Key})
		a.limiter.Reset(wrongPasswords, p.Key)
		return []club.Event{{Password: &account}}, nil
	})
	return pass, err
}

// checkPassword returns a new pass if the password is the member's, within the limits on attempts.
func (a *Accounts) checkPassword(find finder, password, address, refusal string) (api.Pass, error) {
	if err := a.limiter.Try(addressAttempts, address); err != nil {
		return api.Pass{}, err
	}
	member, err := store.Read(a.club, func(c *club.Club) (club.Player, error) {
		p, err := find(c)
		if p == nil {
			return club.Player{}, err
		}
		return club.Player{Account: p.Account, Key: p.Key}, nil
	})
	if err == nil && member.Key != "" {
		err = a.limiter.Try(wrongPasswords, member.Key)
	}
	if err != nil {
		return api.Pass{}, err
	}
	a.hashing.Lock()
	defer a.hashing.Unlock()
	// An unknown name is refused sooner than a wrong password. That gives nothing away, as the ladder shows every name.
	if bcrypt.CompareHashAndPassword([]byte(member.Hash), passwordBytes(password)) != nil {
		return api.Pass{}, &api.Refusal{Status: http.StatusForbidden, Message: refusal}
	}
	a.limiter.Reset(wrongPasswords, member.Key)
	return newPass(&member), nil
}

// hashPassword checks the length of a new password, and returns the hash to store.
func (a *Accounts) hashPassword(password string) (string, error) {
	data := passwordBytes(password)
	if utf8.RuneCount(data) < minPasswordLength || len(data) > maxPasswordBytes {
		return "", input.Errorf("a password has at least %d characters, and at most %d bytes", minPasswordLength, maxPasswordBytes)
	}
	a.hashing.Lock()
	defer a.hashing.Unlock()
	hash, err := bcrypt.GenerateFromPassword(data, bcrypt.DefaultCost)
	return string(hash), err
}

// passwordBytes puts a password in one Unicode form, because keyboards differ in how they encode an accent.
func passwordBytes(password string) []byte { return []byte(norm.NFC.String(password)) }
