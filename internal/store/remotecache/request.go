package remotecache

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"
)

const (
	// timePerByte is the least speed of one transfer, about 64 kB/s.
	timePerByte = 16 * time.Microsecond
	// A request is late after timeout/lateDivisor.
	lateDivisor = 6
	// No request, and no wait for the last uploads, takes over timeout*longestFactor.
	longestFactor = 5
)

var errSlow = errors.New("it is too slow")

// statusError is an answer other than success.
type statusError int

func (s statusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("it answered %d %s", int(s), http.StatusText(int(s))))
}

func newHTTP() *http.Client {
	return &http.Client{
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: 2 * inFlight, IdleConnTimeout: time.Minute, MaxResponseHeaderBytes: 64 << 10},
		// A redirect could carry the credentials elsewhere, and turns a PUT into a GET that seems to succeed.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// request sends body, if there is one, to kind/hash. Otherwise it returns up to limit bytes from there.
func (r *run) request(ctx context.Context, kind string, hash [32]byte, body []byte, limit uint64) ([]byte, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	p := pace{start: time.Now(), timeout: r.timeout, moved: len(body)}
	p.timer = time.AfterFunc(p.left(), cancel)
	defer p.timer.Stop()

	data, err := r.exchange(ctx, fmt.Sprintf("%s/%s/%x", r.base, kind, hash), body, limit, &p)
	if err != nil && ctx.Err() != nil || r.overdue(p.start.Add(p.earned()+r.timeout/lateDivisor)) {
		return nil, errSlow
	}
	return data, err
}

func (r *run) exchange(ctx context.Context, url string, body []byte, limit uint64, p *pace) ([]byte, error) {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPut
	}
	req, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return nil, describe(err)
	}
	req.Header.Set("User-Agent", "ksbuild")
	if r.authorization != "" {
		req.Header.Set("Authorization", r.authorization)
	}
	if body != nil {
		req.Header.Set("Content-Type", "application/octet-stream")
		req.Header["Idempotency-Key"] = nil // is not sent, and lets net/http retry on a connection that had gone stale
	}
	resp, err := r.http.Do(req)
	if err != nil {
		return nil, describe(err)
	}
	defer resp.Body.Close()
	ok := resp.StatusCode/100 == 2
	if body != nil && ok || resp.StatusCode == http.StatusNotFound {
		_, _ = io.CopyN(io.Discard, resp.Body, maxResultBytes) // only so that the connection is used again
	}
	switch {
	case !ok:
		return nil, statusError(resp.StatusCode)
	case body != nil:
		return nil, nil
	}
	p.Reader = resp.Body
	data, err := io.ReadAll(io.LimitReader(p, int64(limit)+1))
	if err != nil {
		return nil, describe(err)
	} else if uint64(len(data)) > limit {
		return nil, errTooLarge
	}
	return data, nil
}

// pace is a request's deadline. Bytes earn time as they arrive, so a large
// entry has longer and a trickle does not.
type pace struct {
	io.Reader
	start   time.Time
	timeout time.Duration
	moved   int
	timer   *time.Timer
}

func (p *pace) earned() time.Duration { return time.Duration(p.moved) * timePerByte }

func (p *pace) left() time.Duration {
	return min(p.timeout+p.earned(), p.timeout*longestFactor) - time.Since(p.start)
}

func (p *pace) Read(b []byte) (int, error) {
	n, err := p.Reader.Read(b)
	p.moved += n
	p.timer.Reset(p.left())
	return n, err
}

// overdue records a request that has just ended, and reports whether the run has
// now spent the timeout with some request late. That catches a server that
// answers each of a thousand requests just in time.
func (r *run) overdue(due time.Time) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now()
	if now.Before(due) {
		return false
	}
	r.late += min(now.Sub(due), now.Sub(r.lateUntil))
	r.lateUntil = now
	return r.late > r.timeout
}

// describe puts a network error in our own words. Those of net/http quote what
// the server sent, which may echo the credentials.
func describe(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("its host name was not found")
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return errors.New("its certificate is not trusted, has expired or is for another host")
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("its answer was cut short")
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return errors.New("it speaks http, not https")
	}
	return errors.New("the connection failed, or the answer was not HTTP")
}
