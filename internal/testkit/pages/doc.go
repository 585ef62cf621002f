// Package pages has the tests of the manual. They follow the tutorial and the designers' guides as a reader would,
// with the real binary, and check the links and the list of folders. UPDATE=1 rewrites the output that the pages show.
package pages
