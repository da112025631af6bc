package contests

import (
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"os"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
	"github.com/outflank-reversi/outflank/internal/handin"
	"github.com/outflank-reversi/outflank/internal/input"
)

const (
	// An upload may be as slow as it likes within these bounds, which replace the server's timeout.
	maxPause, maxDuration = time.Minute, 30 * time.Minute
	// maxFormBytes leaves room for the headers of the parts.
	maxFormBytes = (handin.MaxUploadMiB + 4) << 20
	// maxNameBytes bounds the names of all parts together, which stay in memory.
	maxNameBytes = 2 << 20
	// maxUnpacking is how many uploads are unpacked and stored at once. The others wait on disk.
	maxUnpacking = 4
)

var (
	errLinkBusy   = reply.Errorf(http.StatusTooManyRequests, "this link is at its limit of %d uploads at once; wait until one has ended", handin.MaxUploadsOfLink)
	errServerBusy = reply.Errorf(http.StatusServiceUnavailable, "the uploads under way are at the server's limit of %d MiB; try again in a minute", handin.MaxArrivingMiB)
)

// uploads bounds those that are under way.
type uploads struct {
	bytes, unpacking *semaphore.Weighted

	mu     sync.Mutex
	byLink map[string]int
}

func newUploads() *uploads {
	return &uploads{bytes: semaphore.NewWeighted(handin.MaxArrivingMiB << 20), unpacking: semaphore.NewWeighted(maxUnpacking), byLink: map[string]int{}}
}

// upload keeps the parts of one form, one after another, in a temporary file.
type upload struct {
	all   *uploads
	link  string
	file  *os.File
	size  int64
	parts []handin.Part
}

// begin admits an upload, which the caller must end.
func (all *uploads) begin(link string) (*upload, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byLink[link] == handin.MaxUploadsOfLink {
		return nil, errLinkBusy
	}
	file, err := os.CreateTemp("", "outflank-entry-")
	if err != nil {
		return nil, notStored(err)
	}
	_ = os.Remove(file.Name()) // so that not even a kill leaves it behind; Windows refuses until it is closed
	all.byLink[link]++
	return &upload{all: all, link: link, file: file}, nil
}

func (u *upload) end() {
	u.file.Close()
	_ = os.Remove(u.file.Name()) // except on Windows, it has gone already
	u.all.bytes.Release(u.size)
	u.all.mu.Lock()
	defer u.all.mu.Unlock()
	if u.all.byLink[u.link]--; u.all.byLink[u.link] == 0 {
		delete(u.all.byLink, u.link)
	}
}

// Write adds to the last part.
func (u *upload) Write(data []byte) (int, error) {
	if u.size+int64(len(data)) > handin.MaxUploadMiB<<20 {
		return 0, handin.ErrUploadTooLarge
	} else if !u.all.bytes.TryAcquire(int64(len(data))) {
		return 0, errServerBusy
	}
	u.size += int64(len(data))
	if _, err := u.file.Write(data); err != nil {
		return 0, notStored(err)
	}
	return len(data), nil
}

// read receives a request's form.
func (u *upload) read(r *http.Request, control *http.ResponseController) error {
	mediaType, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type")) // a bad one gives no type
	if mediaType != "multipart/form-data" || params["boundary"] == "" {
		return input.Errorf("send the entry as multipart/form-data, as curl -F file=@bot.zip does")
	} else if r.ContentLength > maxFormBytes {
		return handin.ErrUploadTooLarge
	}
	err := u.readParts(multipart.NewReader(&patientBody{r.Body, control, time.Now().Add(maxDuration), maxFormBytes}, params["boundary"]))
	if tooLarge, is := errors.AsType[handin.TooLarge](err); is {
		return tooLarge
	} else if errors.Is(err, os.ErrDeadlineExceeded) {
		return reply.Errorf(http.StatusRequestTimeout, "the upload stood still for a minute, or took more than %.0f minutes; send it again", maxDuration.Minutes())
	} else if err != nil && !input.IsError(err) && !errors.As(err, new(*reply.Failure)) {
		return input.Errorf("the upload did not arrive whole (%.100v); send it again", err)
	}
	return err
}

func (u *upload) readParts(form *multipart.Reader) error {
	for nameBytes, buffer := 0, make([]byte, 32<<10); ; {
		part, err := form.NextRawPart()
		if err == io.EOF { // a form that is cut short gives an error that wraps this one
			return nil
		} else if err != nil {
			return err
		}
		// Part.FileName would drop the folders.
		_, params, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition")) // a bad one gives no name
		name, isFile := params["filename"]
		if !isFile || params["name"] != "file" {
			return input.Errorf(`the form's part %.70q is not a file named "file"; send each as curl -F file=@bot.py does`, params["name"])
		}
		if nameBytes += len(name); nameBytes > maxNameBytes || len(u.parts) == handin.MaxParts {
			return handin.ErrTooManyFiles
		}
		start := u.size
		if _, err := io.CopyBuffer(u, part, buffer); err != nil {
			return err
		}
		u.parts = append(u.parts, handin.Part{Path: name, Content: io.NewSectionReader(u.file, start, u.size-start)})
	}
}

// patientBody moves the connection's deadline on with each read, and fails once it has read left bytes.
type patientBody struct {
	body    io.Reader
	control *http.ResponseController
	end     time.Time
	left    int
}

func (b *patientBody) Read(buffer []byte) (int, error) {
	_ = b.control.SetReadDeadline(time.Now().Add(min(maxPause, time.Until(b.end)))) // on failure the server's own deadline applies
	n, err := b.body.Read(buffer)
	if b.left -= n; b.left < 0 {
		return 0, handin.ErrUploadTooLarge
	}
	return n, err
}
