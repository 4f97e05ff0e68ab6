package server

import (
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// IsLoopback reports whether a host's name or address can only be this machine.
func IsLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

var headers = map[string]string{
	"Content-Security-Policy":      "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"X-Content-Type-Options":       "nosniff",
	"Referrer-Policy":              "no-referrer",
	"Cache-Control":                "no-store",
}

// guard keeps other sites from showing the page, and from reaching the server under a name of their own.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range headers {
			w.Header().Set(name, value)
		}
		if host := (&url.URL{Host: r.Host}).Hostname(); s.options.Token == "" && !IsLoopback(host) {
			fail(w, refuse(http.StatusForbidden, "without a token, the server answers only as localhost"))
			return
		}
		next.ServeHTTP(w, r)
	})
}

// guardAPI refuses what another site's page asks for, and what lacks the token.
func (s *Server) guardAPI(next http.Handler) http.Handler {
	sameOrigin := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asChange := *r // The check lets any GET pass, and here reading is private too.
		asChange.Method = http.MethodPost
		given := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		switch token := s.options.Token; {
		case sameOrigin.Check(&asChange) != nil:
			fail(w, refuse(http.StatusForbidden, "the request comes from another site's page"))
		case token != "" && subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1:
			w.Header().Set("WWW-Authenticate", "Bearer")
			fail(w, refuse(http.StatusUnauthorized, "this server needs its token: open the whole address that flexion serve printed"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}
