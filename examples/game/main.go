// Command game is a small shooter in the arena: a server on package world, for browsers on this machine.
// docs/example-game.md says how to run it, and what it shows.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"path/filepath"
	"time"

	"ksbuild/sceneconfig"
)

func main() {
	build := flag.String("build", "examples/arena/build", "the `folder` that has the published arena and arena.glb")
	port := flag.Int("port", 8080, "the port on 127.0.0.1; 0 takes a free one")
	flag.Parse()
	log.Fatal(serve(*build, *port))
}

func serve(build string, port int) error {
	scene, err := sceneconfig.Load(filepath.Join(build, "arena.scene.json"))
	if err != nil {
		return err
	}
	m, err := newMatch(scene)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return err
	}
	l := newLobby(m)
	fmt.Printf("Open http://%s\n", listener.Addr())

	failed := make(chan error)
	server := http.Server{Handler: routes(l, build), ReadHeaderTimeout: 5 * time.Second}
	go func() { failed <- server.Serve(listener) }()
	go func() { failed <- l.run() }()
	return <-failed
}

func routes(l *lobby, build string) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/play", l)
	mux.Handle("/", http.FileServer(http.Dir("examples/game/web")))
	for _, folder := range []string{"/runtime/js/", "/node_modules/three/", "/node_modules/@dimforge/"} {
		mux.Handle(folder, http.FileServer(http.Dir(".")))
	}
	// The build folder also has the server's scene, which no client may get.
	mux.HandleFunc("/level/{name}", func(w http.ResponseWriter, r *http.Request) {
		name := r.PathValue("name")
		for _, public := range []string{"arena.glb", "arena.client*.json", "arena.*.client.geom"} {
			if isPublic, _ := filepath.Match(public, name); isPublic {
				http.ServeFile(w, r, filepath.Join(build, name))
				return
			}
		}
		http.NotFound(w, r)
	})
	return mux
}
