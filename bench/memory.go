package main

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math/rand"
	"os"
	"path/filepath"

	"ksbuild/internal/testkit/gltftest"
)

func init() { suites["memory"] = memorySuite }

const (
	textureBytes = 16 << 20
	textureCount = 64
)

// memorySuite finds the peak memory of the two largest kinds of scene.
func memorySuite(e env) ([]row, error) {
	ksbuild, err := e.ksbuild()
	if err != nil {
		return nil, err
	}
	textured, million := &publishCase{name: "textured"}, &publishCase{name: "million", scene: levelScene(1_000_000)}
	if err := errors.Join(writeTextured(filepath.Join(e.tmp, "textured.glb")), writeScenes(e.tmp, million)); err != nil {
		return nil, err
	}
	// The million are also published over their own lock and output, as they are after an edit.
	again := &publishCase{}
	err = errors.Join(textured.publish(ksbuild, e.tmp), million.publish(ksbuild, e.tmp))
	for i := 0; i < 2 && err == nil; i++ {
		err = again.run(e.tmp, ksbuild, "publish", "million.glb", "-o", "out", "--no-cache")
	}
	if err != nil || textured.megabytes[0] == 0 {
		return nil, err
	}
	peak := func(name string, c *publishCase, round int) row {
		return row{name: name + ", peak memory", ours: inMillis(c.seconds[round]), value: c.megabytes[round], unit: " MB"}
	}
	return []row{
		peak("publish a 1 GB .glb that is mostly textures", textured, 0),
		peak("publish 1,000,000 nodes", million, 0),
		peak("publish 1,000,000 nodes again, with their lock", again, 1),
	}, nil
}

// writeTextured writes 10,000 nodes and a terrain of 100,000 triangles, whose binary chunk ends with 1 GiB of images.
func writeTextured(path string) error {
	b := levelScene(levelNodes / 10)
	b.Add(gltftest.Node{Name: "Terrain", Mesh: b.Mesh("Terrain", heightField(terrainQuads, rand.New(rand.NewSource(1))))})
	text, bin := b.GLTF("")
	var doc map[string]any
	if err := json.Unmarshal(text, &doc); err != nil {
		return err
	}
	views, images := doc["bufferViews"].([]any), []any{}
	bin = append(bin, make([]byte, -len(bin)&3)...)
	for i := range textureCount {
		images = append(images, map[string]any{"bufferView": len(views), "mimeType": "image/png"})
		views = append(views, map[string]any{"buffer": 0, "byteOffset": len(bin) + i*textureBytes, "byteLength": textureBytes})
	}
	const more = textureCount * textureBytes
	doc["bufferViews"], doc["images"], doc["buffers"] = views, images, []any{map[string]any{"byteLength": len(bin) + more}}
	text, err := json.Marshal(doc)
	if err != nil {
		return err
	}
	head := gltftest.PackGLB(text, bin)
	binary.LittleEndian.PutUint32(head[8:], uint32(len(head)+more))
	binary.LittleEndian.PutUint32(head[len(head)-len(bin)-8:], uint32(len(bin)+more))
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	if _, err = f.Write(head); err == nil {
		_, err = io.CopyN(f, rand.New(rand.NewSource(1)), more)
	}
	return errors.Join(err, f.Close())
}
