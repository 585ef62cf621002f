package remotecache

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"ksbuild/internal/store/cache"
)

const secret = "hunter2"

// store is a server that keeps what it is given, and refuses a result that comes before its blob.
type store struct{ sync.Map }

func (s *store) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodPut {
		body, _ := io.ReadAll(r.Body)
		if d, err := decodeResult(body); err == nil {
			if _, ok := s.Load(fmt.Sprintf("/cas/%x", d.hash)); !ok {
				w.WriteHeader(http.StatusBadRequest)
			}
		}
		s.Store(r.URL.Path, body)
	} else if body, ok := s.Load(r.URL.Path); ok {
		_, _ = w.Write(body.([]byte))
	} else {
		http.NotFound(w, r)
	}
}

func (s *store) hold(key cache.Key, d digest, blob []byte) {
	s.Store(fmt.Sprintf("/ac/%x", key), encodeResult(d))
	s.Store(fmt.Sprintf("/cas/%x", d.hash), blob)
}

func connect(t *testing.T, config Config, handler http.HandlerFunc) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	config.URL, config.Token = cmp.Or(config.URL, server.URL+"/"), secret
	c, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func get(t *testing.T, c *Client, key cache.Key) string {
	return string(c.Get(t.Context(), key, func(value []byte) bool { return string(value) != "unfit" }))
}

// finish ends a run whose failure must hold want, or that must have none if want is empty.
func finish(t *testing.T, c *Client, want string) {
	t.Helper()
	f := c.Finish()
	if (f == nil) != (want == "") || f != nil && (!strings.Contains(f.Message, want) || strings.Contains(f.Message+f.Hint, secret)) {
		t.Errorf("got %+v, want %q", f, want)
	}
}

func hang(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

// raw answers with bytes that need not be HTTP.
func raw(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		fmt.Fprint(conn, text)
		conn.Close()
	}
}

func TestTransfersOverlap(t *testing.T) {
	// No request is answered until a full set of them is in flight.
	var s store
	var count atomic.Int32
	gates := [4]chan struct{}{make(chan struct{}), make(chan struct{}), make(chan struct{}), make(chan struct{})}
	c := connect(t, Config{Timeout: 20 * time.Second}, func(w http.ResponseWriter, r *http.Request) {
		n := count.Add(1) - 1
		if n%inFlight == inFlight-1 {
			close(gates[n/inFlight])
		}
		select {
		case <-gates[n/inFlight]:
			s.ServeHTTP(w, r)
		case <-t.Context().Done():
		}
	})
	for i := range byte(2 * inFlight) { // the repeats are not sent
		c.Put(t.Context(), cache.Key{i / 2}, []byte{i / 2})
	}
	finish(t, c, "")
	var group sync.WaitGroup
	for i := range byte(inFlight) {
		group.Go(func() {
			if got := get(t, c, cache.Key{i}); got != string(rune(i)) {
				t.Errorf("key %d gave %q", i, got)
			}
		})
	}
	group.Wait()
	finish(t, c, "")
}

func TestWrongEntryIsRefusedAndReplaced(t *testing.T) {
	key := cache.Key{1}
	good, other, unfit := wrap(key, []byte("hull")), wrap(cache.Key{2}, []byte("hull")), wrap(key, []byte("unfit"))
	for name, test := range map[string]struct {
		digest digest
		blob   []byte
		want   entryError
	}{
		"changed":   {digestOf(good), wrap(key, []byte("hulk")), errMismatch},
		"short":     {digestOf(good), good[:len(good)-1], errMismatch},
		"long":      {digestOf(good), wrap(key, []byte("hulls")), errTooLarge},
		"huge":      {digest{size: 1 << 40}, good, errTooLarge},
		"misplaced": {digestOf(other), other, errWrongKey},
		"unfit":     {digestOf(unfit), unfit, errRejected},
	} {
		t.Run(name, func(t *testing.T) {
			var s store
			s.hold(key, test.digest, test.blob)
			c := connect(t, Config{}, s.ServeHTTP)
			if got := get(t, c, key); got != "" {
				t.Errorf("got %q", got)
			}
			c.Put(t.Context(), key, []byte("hull"))
			finish(t, c, string(test.want))
			if got := get(t, c, key); got != "hull" {
				t.Errorf("the next run got %q", got)
			}
			finish(t, c, "")
		})
	}
}

func TestEvictedBlobIsAMiss(t *testing.T) {
	var s store
	s.Store(fmt.Sprintf("/ac/%x", cache.Key{}), []byte(abcResult))
	c := connect(t, Config{}, s.ServeHTTP)
	if got := get(t, c, cache.Key{}); got != "" {
		t.Errorf("got %q", got)
	}
	finish(t, c, "")
}

func TestBrokenServerIsAskedOnceARun(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	t.Cleanup(elsewhere.Close)
	for name, test := range map[string]struct {
		handler http.HandlerFunc
		want    string
	}{
		"silent": {hang, "too slow"},
		"trickling": {func(w http.ResponseWriter, r *http.Request) {
			for ; r.Context().Err() == nil; time.Sleep(5 * time.Millisecond) {
				fmt.Fprint(w, "x")
				_ = http.NewResponseController(w).Flush()
			}
		}, "too slow"},
		"truncated":    {raw("HTTP/1.1 200 OK\r\nContent-Length: 79\r\n\r\nabc"), "cut short"},
		"hanging up":   {raw(""), "cut short"},
		"echo":         {raw("Bearer " + secret + "\r\n\r\n"), "not HTTP"},
		"echo in 401":  {raw("HTTP/1.1 401 " + secret + "\r\n\r\n" + secret), "answered 401 Unauthorized"},
		"failing":      {raw("HTTP/1.1 503 x\r\n\r\n"), "answered 503"},
		"redirect":     {http.RedirectHandler(elsewhere.URL+"?"+secret, http.StatusTemporaryRedirect).ServeHTTP, "answered 307"},
		"bad redirect": {raw("HTTP/1.1 302 x\r\nLocation: :" + secret + "\r\n\r\n"), "cannot be used"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var requests atomic.Int32
			c := connect(t, Config{Timeout: 700 * time.Millisecond}, func(w http.ResponseWriter, r *http.Request) {
				requests.Add(1)
				test.handler(w, r)
			})
			for run := range int32(2) {
				for i := range byte(50) {
					if got := get(t, c, cache.Key{i}); got != "" {
						t.Errorf("got %q", got)
					}
					c.Put(t.Context(), cache.Key{i}, []byte("hull"))
				}
				if finish(t, c, test.want); requests.Load() != run+1 {
					t.Errorf("%d requests in %d runs", requests.Load(), run+1)
				}
			}
		})
	}
}

func TestUnreachableServer(t *testing.T) {
	untrusted := httptest.NewUnstartedServer(new(store))
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	c := connect(t, Config{URL: untrusted.URL + "/" + secret}, hang)
	get(t, c, cache.Key{})
	finish(t, c, "certificate")
	untrusted.Close()
	get(t, c, cache.Key{})
	finish(t, c, "refused")
}

func TestServerThatIsAlwaysJustInTime(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	c := connect(t, Config{Timeout: 300 * time.Millisecond}, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		time.Sleep(200 * time.Millisecond)
		http.NotFound(w, r)
	})
	for i := range byte(20) {
		get(t, c, cache.Key{i})
	}
	if finish(t, c, "too slow"); requests.Load() > 3 {
		t.Errorf("%d requests", requests.Load())
	}
}

func TestLargeEntryHasLonger(t *testing.T) {
	t.Parallel()
	blob := wrap(cache.Key{}, make([]byte, 1<<20))
	c := connect(t, Config{Timeout: time.Second}, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/ac/") {
			_, _ = w.Write(encodeResult(digestOf(blob)))
			return
		}
		_, _ = w.Write(blob[:1<<19])
		time.Sleep(1300 * time.Millisecond)
		_, _ = w.Write(blob[1<<19:])
	})
	if got := get(t, c, cache.Key{}); len(got) != 1<<20 {
		t.Errorf("got %d bytes", len(got))
	}
	finish(t, c, "")
}

func TestRefusedUploadLeavesLookups(t *testing.T) {
	for status, wantPuts := range map[int]int32{401: 1, 403: 1, 405: 1, 302: 1, 507: 1, 413: 3, 400: 3} {
		var s store
		var puts atomic.Int32
		blob := wrap(cache.Key{}, []byte("hull"))
		s.hold(cache.Key{}, digestOf(blob), blob)
		c := connect(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet {
				s.ServeHTTP(w, r)
				return
			}
			puts.Add(1)
			http.Redirect(w, r, "/", status)
		})
		for i := range byte(3) {
			c.Put(t.Context(), cache.Key{i}, nil)
			c.current.uploads.Wait()
		}
		if got := get(t, c, cache.Key{}); got != "hull" || puts.Load() != wantPuts {
			t.Errorf("%d: got %q after %d uploads", status, got, puts.Load())
		}
		finish(t, c, fmt.Sprint("refused an upload: it answered ", status))
	}
}

func TestFinishGivesUpOnUploads(t *testing.T) {
	t.Parallel()
	c := connect(t, Config{Timeout: 100 * time.Millisecond}, hang)
	for i := range byte(100) {
		c.Put(t.Context(), cache.Key{i}, make([]byte, 100_000))
	}
	finish(t, c, "did not take every upload: it is too slow")
}

func TestCancellingIsNoFailure(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var requests atomic.Int32
	c := connect(t, Config{Timeout: time.Hour}, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 2 {
			cancel()
		}
		hang(w, r)
	})
	c.Put(ctx, cache.Key{}, nil)
	c.Get(ctx, cache.Key{}, nil)
	finish(t, c, "")
}

func TestConfig(t *testing.T) {
	for config, want := range map[Config]string{
		{URL: "https://u:" + secret + "@cache.test"}:              "cannot hold credentials",
		{URL: "http://u:12/" + secret + "@cache.test"}:            "cannot hold credentials",
		{URL: "https://cache.test/?token=" + secret}:              "query",
		{URL: "https://cache.test/#" + secret}:                    "fragment",
		{URL: "https://cache.test:" + secret}:                     "must be http",
		{URL: "grpc://cache.test"}:                                "must be http",
		{URL: "cache.test:8080"}:                                  "must be http",
		{URL: "http://cache.test", Token: secret}:                 "plain http",
		{URL: "http://localhost.test", Password: secret}:          "plain http",
		{URL: "https://cache.test", Token: secret + "\nX: y"}:     "one line",
		{URL: "https://cache.test", Token: secret, User: "u"}:     "not both",
		{URL: "http://cache.test"}:                                "sends nothing",
		{URL: "http://cache.test", Token: "t", Insecure: true}:    "sends Bearer t;",
		{URL: "http://[::1]:8080", Token: "t\n"}:                  "sends Bearer t;",
		{URL: "https://cache.test", User: "u", Password: "p\r\n"}: "sends Basic dTpw;",
	} {
		c, err := New(config)
		got := fmt.Sprint(err)
		if err == nil {
			got = "sends " + cmp.Or(c.authorization, "nothing") + ";"
		}
		if !strings.Contains(got, want) || strings.Contains(got, secret) {
			t.Errorf("%+v: got %q, want %q", config, got, want)
		}
	}
}

func TestAdviceSuitsTheWorstRefusal(t *testing.T) {
	for advice, statuses := range map[string][]int{
		"the size of a blob":         {400, 200, 200},
		"the size of a request":      {413, 400},
		"credentials that may write": {400, 403},
		"take PUT":                   {405},
	} {
		var puts atomic.Int32
		c := connect(t, Config{}, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(statuses[min(int(puts.Add(1)), len(statuses))-1])
		})
		for i := range byte(2) {
			c.Put(t.Context(), cache.Key{i}, nil)
			c.current.uploads.Wait()
		}
		failure := c.Finish()
		if failure == nil || !strings.Contains(failure.Hint, advice) || int(puts.Load()) != len(statuses) {
			t.Errorf("%v gave %+v after %d requests", statuses, failure, puts.Load())
		}
	}
}
