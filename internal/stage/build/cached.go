package build

import (
	"context"
	"encoding"

	"ksbuild/internal/store/cache"
)

// Load looks for geometry in the local cache, and then in the remote one. accept
// decodes an entry, and reports whether it is sound: any cache may hold anything.
func (b *Builder) Load(ctx context.Context, key cache.Key, accept func(data []byte) bool) bool {
	if b.loadLocal(key, accept) {
		return true
	}
	if b.opts.Remote == nil {
		return false
	}
	data := b.opts.Remote.Get(ctx, key, accept)
	if data != nil {
		b.storeLocal(key, data)
	}
	return data != nil
}

// Store puts new geometry in both caches.
func (b *Builder) Store(ctx context.Context, key cache.Key, value encoding.BinaryMarshaler) {
	if b.opts.ReadOnly || !b.HasCache() {
		return
	}
	data, err := value.MarshalBinary()
	if err != nil {
		b.cacheErr.CompareAndSwap(nil, &err)
		return
	}
	b.storeLocal(key, data)
	if b.opts.Remote != nil {
		b.opts.Remote.Put(ctx, key, data)
	}
}

// HasCache reports whether Load can find anything.
func (b *Builder) HasCache() bool { return b.opts.Cache != nil || b.opts.Remote != nil }

func (b *Builder) loadLocal(key cache.Key, accept func(data []byte) bool) bool {
	if b.opts.Cache == nil {
		return false
	}
	get := b.opts.Cache.Get
	if b.opts.ReadOnly {
		get = b.opts.Cache.Peek
	}
	data, ok := get(key)
	return ok && accept(data)
}

func (b *Builder) storeLocal(key cache.Key, data []byte) {
	if b.opts.Cache == nil || b.opts.ReadOnly {
		return
	}
	if err := b.opts.Cache.Put(key, data); err != nil {
		b.cacheErr.CompareAndSwap(nil, &err)
	}
}

// noteBuilt notes that this run builds a shape. key is nil for one that is not cached.
func (b *Builder) noteBuilt(key *cache.Key) {
	if key != nil && b.opts.Searches != nil {
		b.opts.Searches.built.Store(*key, nil)
	}
}

// countFound counts a shape that need not be built. It is not cached if this run
// built it: people read that count to learn whether their cache lasts between runs.
func (b *Builder) countFound(key cache.Key) {
	count := &b.cached
	if b.opts.Searches != nil {
		if _, isNew := b.opts.Searches.built.Load(key); isNew {
			count = &b.reused
		}
	}
	count.Add(1)
}
