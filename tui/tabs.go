package tui

// tab is a page of the inspector.
type tab int

const (
	entitiesTab tab = iota
	roomsTab
	prefabsTab
	matrixTab
	problemsTab
	mapTab
	projectTab
)

var tabNames = []string{"Entities", "Rooms", "Prefabs", "Matrix", "Problems", "Map", "Project"}

// hasPanes reports whether the tab has a list beside the detail pane.
func (t tab) hasPanes() bool { return t == entitiesTab || t == roomsTab || t == projectTab }

// canShow reports whether there is anything to put on a tab.
func (m *model) canShow(t tab) bool {
	return t == problemsTab || m.doc.tables() != nil && (t != projectTab || m.session != nil)
}

func (m *model) openTab(t tab) {
	m.tab = t
	m.inDetail, m.wireframe.on = false, false
	m.detail.query = ""
	m.describe()
}
