package broker

import (
	"errors"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// Admins are in the account that has the store. Each author and each named worker has an account of their own, and
// the shared worker token one more. Permissions alone would not do: NATS does not check the subject that a request
// wants its reply on, which could be the log's, and one account's clients can read each other's replies.
// deploy/nats/nats.conf does the same as this file.

// WorkerRequests is all that a worker may publish to.
func WorkerRequests() []string {
	return append([]string{wire.WorkerSubject, wire.ResultPrefix + "*"}, workersJetStream...)
}

var workersJetStream = []string{nextJobPrefix + "*", "$JS.ACK.>", getFileSubject}

const adminSubjects = wire.AdminPrefix + "*"

// addExports must run after the server has started, because NATS turns JetStream on by default only while there is
// a single account.
func addExports(home *server.Account) error {
	err := home.AddStreamExport(wire.WakeSubject, nil)
	export := func(replies server.ServiceRespType, subjects ...string) {
		for _, subject := range subjects {
			err = errors.Join(err, home.AddServiceExportWithResponse(subject, replies, nil), home.SetServiceExportResponseThreshold(subject, Timeout))
		}
	}
	export(server.Streamed, wire.WorkerSubject, wire.FromAny(wire.Worker, wire.WorkerSubject), wire.FromAny(wire.Author, adminSubjects))
	export(server.Singleton, wire.ResultPrefix+"*", wire.FromAny(wire.Worker, wire.ResultPrefix+"*"))
	export(server.Singleton, workersJetStream...)
	return err
}

// userFor returns the account and the rights of an author or a worker. The shared worker has no name.
func userFor(s *server.Server, holder wire.Caller) (*server.User, error) {
	publish := &server.SubjectPermission{Allow: WorkerRequests()}
	requests, direct := []string{wire.WorkerSubject, wire.ResultPrefix + "*"}, workersJetStream
	if holder.Role == wire.Author {
		requests, direct = []string{adminSubjects}, nil
		publish = &server.SubjectPermission{Allow: requests, Deny: []string{wire.ClubSubject, wire.TokensSubject}}
	}
	name := string(holder.Role) + "_" + holder.Name // the server uses it as one word of a subject
	account, isNew := s.LookupOrRegisterAccount(name)
	user := &server.User{Username: name, Account: account, Permissions: &server.Permissions{
		Publish: publish, Subscribe: &server.SubjectPermission{Allow: []string{"_INBOX.>", wire.WakeSubject}},
	}}
	if !isNew {
		return user, nil
	}
	home := s.GlobalAccount()
	err := account.AddStreamImport(home, wire.WakeSubject, "")
	for _, subject := range direct {
		err = errors.Join(err, account.AddServiceImport(home, subject, subject))
	}
	for _, subject := range requests {
		arrivesOn := subject
		if holder.Name != "" {
			arrivesOn = holder.Subject(subject)
		}
		err = errors.Join(err, account.AddServiceImport(home, subject, arrivesOn))
	}
	return user, err
}
