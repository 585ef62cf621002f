package project

import "ksbuild/internal/settings/value"

// The key table has some keys as raw values, since their types follow from the project. Editors need those types.

// MaskType returns the type of a filter's group, collide and notify.
func (t *Tables) MaskType() *value.Type { return new(maskType(t.Groups)) }

// PoolCount returns the type of a pool's count, and the count of a pool that has none.
func PoolCount() (t *value.Type, byDefault int64) { return &poolCount, defaultPoolCount }
