package remotecache

import (
	"encoding/base64"
	"errors"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

// DefaultTimeout is long enough for a TLS handshake across the world on a busy machine.
const DefaultTimeout = 3 * time.Second

// Config says where a cache is and how to use it.
type Config struct {
	URL string
	// Token is for bearer authentication, and User and Password are for basic.
	Token, User, Password string
	// Insecure lets credentials cross a network in plain HTTP.
	Insecure bool
	ReadOnly bool
	// Timeout is how long a small request may take. The other time limits follow from it.
	Timeout time.Duration
}

// address checks the URL. No error quotes it, since a malformed one may hold a secret anywhere.
func (c *Config) address() (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(c.URL))
	switch {
	case strings.Contains(c.URL, "@"):
		return nil, errors.New("its URL cannot hold credentials; set KSBUILD_REMOTE_CACHE_TOKEN, or KSBUILD_REMOTE_CACHE_USER and KSBUILD_REMOTE_CACHE_PASSWORD")
	case strings.ContainsAny(c.URL, "?#"):
		return nil, errors.New("its URL cannot have a query or a fragment; a token goes in KSBUILD_REMOTE_CACHE_TOKEN")
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return nil, errors.New("its URL must be http[s]://HOST[:PORT][/PATH]")
	}
	return u, nil
}

// authorization returns the Authorization header for u, or "" for none.
func (c *Config) authorization(u *url.URL) (string, error) {
	// A secret that was read from a file often ends in a line break.
	token, password := strings.TrimSpace(c.Token), strings.TrimRight(c.Password, "\r\n")
	switch basic := c.User != "" || password != ""; {
	case token == "" && !basic:
		return "", nil
	case token != "" && basic:
		return "", errors.New("set KSBUILD_REMOTE_CACHE_TOKEN, or KSBUILD_REMOTE_CACHE_USER and KSBUILD_REMOTE_CACHE_PASSWORD, but not both")
	case u.Scheme == "http" && !c.Insecure && !isLoopback(u.Hostname()):
		return "", errors.New("plain http would show the credentials to the network; use https, or set KSBUILD_REMOTE_CACHE_INSECURE=1")
	case strings.ContainsFunc(token, func(r rune) bool { return r < ' ' || r > '~' }):
		return "", errors.New("KSBUILD_REMOTE_CACHE_TOKEN must be one line of ASCII")
	case basic:
		return "Basic " + base64.StdEncoding.EncodeToString([]byte(c.User+":"+password)), nil
	}
	return "Bearer " + token, nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}
