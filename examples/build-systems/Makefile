# Publishes each levels/NAME.glb when it, or anything that it was made from, has changed.
KSBUILD ?= ksbuild
scenes := $(patsubst levels/%.glb,build/%.scene.json,$(wildcard levels/*.glb))

.PHONY: all
all: $(scenes)

# A depfile lists only files that exist, so a new sidecar is looked for here.
.SECONDEXPANSION:
$(scenes): build/%.scene.json: levels/%.glb $$(wildcard levels/$$*.ks.yaml)
	$(KSBUILD) publish '$<' -o build --depfile '$@.d'

-include $(scenes:=.d)
