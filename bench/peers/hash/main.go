// Command hash reads files in turn and prints one hash of them all. It is the least
// that a tool which goes by content must do, with the hash that ksbuild uses.
package main

import (
	"fmt"
	"io"
	"log"
	"os"

	"github.com/zeebo/xxh3"
)

func main() {
	h, block := xxh3.New(), make([]byte, 256<<10)
	for _, path := range os.Args[1:] {
		f, err := os.Open(path)
		if err == nil {
			_, err = io.CopyBuffer(h, struct{ io.Reader }{f}, block) // without its WriteTo, which has a smaller block
			f.Close()
		}
		if err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("%x\n", h.Sum128().Bytes())
}
