// Package remotecache shares cache entries between machines, over Bazel's HTTP
// cache protocol. docs/cache.md has the format and the limits.
//
// No lookup or upload returns an error. The first failure of a run ends the use
// of the cache, or of the direction that failed, and Finish reports it.
package remotecache

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"ksbuild/internal/store/cache"
)

const (
	// inFlight is how many lookups run at once, and how many uploads.
	inFlight = 32
	// maxQueuedBytes bounds the memory that waits to be uploaded.
	maxQueuedBytes = 2 * maxBlobBytes
)

// Client talks to one cache. Its methods may be called concurrently.
type Client struct {
	base, authorization string
	name                string // leaves out the path, which some services use as a secret
	readOnly            bool
	timeout             time.Duration
	http                *http.Client

	mu      sync.Mutex
	current *run
}

// Failure is the first thing that went wrong in a run. It holds no credentials and no text from the server.
type Failure struct {
	Message string
	Hint    string // empty if there is no particular advice
}

// run is the state from one Finish to the next.
type run struct {
	*Client
	reads, writes lane
	uploads       sync.WaitGroup

	// Client.mu guards the rest.
	failure    *Failure
	closedLane bool // by that failure
	sent       map[cache.Key]bool
	queued     int
	late       time.Duration
	lateUntil  time.Time
}

// lane is one direction of traffic.
type lane struct {
	open  context.Context
	close context.CancelFunc
	slots chan struct{}
}

func newLane() lane {
	open, cancel := context.WithCancel(context.Background())
	return lane{open, cancel, make(chan struct{}, inFlight)}
}

// do runs transfer when a slot is free. Once ctx ends or the lane closes it
// returns nil, since what happens then is not the server's doing.
func (l *lane) do(ctx context.Context, transfer func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(l.open, cancel)()
	select {
	case l.slots <- struct{}{}:
		defer func() { <-l.slots }()
	case <-ctx.Done():
	}
	if cmp.Or(ctx.Err(), l.open.Err()) == nil {
		if err := transfer(ctx); ctx.Err() == nil {
			return err
		}
	}
	return nil
}

// New checks the configuration. It does not contact the server.
func New(config Config) (*Client, error) {
	u, err := config.address()
	if err != nil {
		return nil, err
	}
	authorization, err := config.authorization(u)
	if err != nil {
		return nil, err
	}
	return &Client{
		base: strings.TrimRight(u.String(), "/"), name: u.Scheme + "://" + u.Host, authorization: authorization,
		readOnly: config.ReadOnly, timeout: cmp.Or(config.Timeout, DefaultTimeout), http: newHTTP(),
	}, nil
}

// run returns the current run, and starts one if need be. The caller holds mu.
func (c *Client) run() *run {
	if c.current == nil {
		c.current = &run{Client: c, reads: newLane(), writes: newLane(), sent: map[cache.Key]bool{}}
	}
	return c.current
}

// Get returns the value for key, or nil. A value that accept refuses counts as a wrong entry.
func (c *Client) Get(ctx context.Context, key cache.Key, accept func(value []byte) bool) (value []byte) {
	c.mu.Lock()
	r := c.run()
	c.mu.Unlock()
	err := r.reads.do(ctx, func(ctx context.Context) (err error) {
		if value, err = r.download(ctx, key); err == nil && !accept(value) {
			value, err = nil, errRejected
		}
		return err
	})
	switch _, wrong := errors.AsType[entryError](err); {
	case err == nil || errors.Is(err, statusError(http.StatusNotFound)): // also a blob that was evicted before its result
	case wrong:
		// Uploads go on and replace the entry, which would otherwise spoil every later run.
		r.fail("gave a wrong answer", err, "check the URL; a run that may upload replaces a damaged entry", &r.reads)
	default:
		r.fail("cannot be used", err, hint(err), &r.reads, &r.writes)
	}
	return value
}

func (r *run) download(ctx context.Context, key cache.Key) ([]byte, error) {
	result, err := r.request(ctx, "ac", key, nil, maxResultBytes)
	if err != nil {
		return nil, err
	}
	d, err := decodeResult(result)
	if err != nil {
		return nil, err
	}
	blob, err := r.request(ctx, "cas", d.hash, nil, d.size)
	if err != nil {
		return nil, err
	}
	return unwrap(blob, d, key)
}

// Put starts an upload, which runs until ctx ends. The caller must not change value.
func (c *Client) Put(ctx context.Context, key cache.Key, value []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	r := c.run()
	if c.readOnly || r.sent[key] || r.writes.open.Err() != nil || len(magic)+len(key)+len(value) > maxBlobBytes {
		return
	}
	r.sent[key], r.queued = true, r.queued+len(value)
	full := r.queued > maxQueuedBytes
	r.uploads.Go(func() {
		err := errSlow
		if !full {
			err = r.writes.do(ctx, func(ctx context.Context) error { return r.upload(ctx, key, value) })
		}
		if err != nil {
			r.failUpload(err)
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		r.queued -= len(value)
	})
}

// upload sends the blob first, so that no reader finds a result without it.
func (r *run) upload(ctx context.Context, key cache.Key, value []byte) error {
	blob := wrap(key, value)
	d := digestOf(blob)
	_, err := r.request(ctx, "cas", d.hash, blob, 0)
	if err == nil {
		_, err = r.request(ctx, "ac", key, encodeResult(d), 0)
	}
	return err
}

func (r *run) failUpload(err error) {
	switch status, answered := errors.AsType[statusError](err); {
	case !answered:
		r.fail("did not take every upload", err, hint(err), &r.reads, &r.writes)
	case status == http.StatusRequestEntityTooLarge: // the smaller ones still fit
		r.fail("refused an upload", err, "raise the server's limit on the size of a request")
	case status == http.StatusBadRequest || status == http.StatusUnprocessableEntity:
		// These are about one entry too. bazel-remote answers 400 to a blob over its limit.
		r.fail("refused an upload", err, "raise the server's limit on the size of a blob, or see its log")
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		r.fail("refused an upload", err, "give credentials that may write, or pass --remote-cache-read-only", &r.writes)
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		r.fail("refused an upload", err, "let the server take PUT, or pass --remote-cache-read-only", &r.writes)
	default:
		r.fail("refused an upload", err, hint(err), &r.writes)
	}
}

func hint(err error) string {
	switch status, _ := errors.AsType[statusError](err); {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return "check KSBUILD_REMOTE_CACHE_TOKEN, or KSBUILD_REMOTE_CACHE_USER and KSBUILD_REMOTE_CACHE_PASSWORD"
	case status/100 == 3:
		return "redirects are not followed; give the final URL"
	case errors.Is(err, errSlow):
		return "check the server, or raise --remote-cache-timeout"
	}
	return ""
}

// fail closes the lanes. It keeps the run's first failure, unless that lost only one upload and this loses more.
func (r *run) fail(what string, err error, hint string, lanes ...*lane) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failure == nil || !r.closedLane && len(lanes) > 0 {
		r.closedLane = len(lanes) > 0
		r.failure = &Failure{fmt.Sprintf("the remote cache at %s %s: %v", r.name, what, err), hint}
	}
	for _, l := range lanes {
		l.close()
	}
}

// Finish waits a bounded time for the uploads, and returns the first failure
// since the last Finish, or nil. The next lookup tries the server afresh.
func (c *Client) Finish() *Failure {
	c.mu.Lock()
	r := c.run()
	c.current = nil
	c.mu.Unlock()
	timer := time.AfterFunc(c.timeout*longestFactor, func() { r.failUpload(errSlow) })
	r.uploads.Wait()
	timer.Stop()
	c.mu.Lock()
	defer c.mu.Unlock()
	return r.failure
}
