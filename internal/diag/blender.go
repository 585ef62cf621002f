package diag

// Blender's files.
var (
	NoBlender = code("no-blender", Error,
		"A .blend file is to be read, and Blender was not found.",
		"install Blender 3.4 or later, and put it on the PATH or set KSBUILD_BLENDER to its program")
	// The add-on, which runs inside Blender, reports this one.
	_ = code("newer-blend", Error,
		"A .blend file was saved by a later Blender than the one that was found, which could lose parts of it.",
		"install that Blender, and put it on the PATH or set KSBUILD_BLENDER to its program")
	BadBlend = code("bad-blend", Error,
		"Blender could not export a .blend file: it is damaged, a file that it links is missing, or Blender crashed.",
		"open the file in Blender, and export it as glTF to see what is wrong")
	BlendPassedOver = code("blend-passed-over", Note,
		"A search found glTF files, and a .blend file that has never been published. "+
			"It may be only a source of models.",
		"if it is a level, publish it once by its name; its ID lock then marks it as one")
)
