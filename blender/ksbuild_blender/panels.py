"""The panels, and the timer that keeps them up to date."""

import contextlib

import bpy

from . import binary, exporter, forms, identity, layout, overlay, problems, publish

_SECONDS_BETWEEN_CHECKS = 0.1
_MOST_PROBLEMS = 30
_ICONS = {"error": "CANCEL", "warning": "ERROR", "note": "INFO"}


def follow() -> float:
    news = [publish.follow(), overlay.follow(), *map(layout.refresh, forms.by_kind.values())]
    if any(news):
        for window in bpy.context.window_manager.windows:
            for area in window.screen.areas:
                if area.type in ("VIEW_3D", "PROPERTIES"):
                    area.tag_redraw()
    return _SECONDS_BETWEEN_CHECKS


class Sidebar(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "ksbuild"


class Properties(bpy.types.Panel):
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_label = "ksbuild"


class PublishPanel(Sidebar):
    bl_idname = "KSBUILD_PT_publish"
    bl_label = "Publish"

    def draw(self, context: bpy.types.Context) -> None:
        with contextlib.suppress(binary.KsbuildError):  # the button tells of that
            exporter.shared.start()  # it is then ready by the time of a click
        row = self.layout.row()
        row.scale_y = 1.5
        is_running = publish.state.running is not None
        row.operator(publish.Publish.bl_idname, text="Publishing..." if is_running else "Publish", icon="EXPORT")
        row = self.layout.row()
        row.prop(binary.preferences(), "publish_on_save")
        row.prop(context.window_manager, "ksbuild_overlay")
        if not identity.is_stamped():
            self.layout.operator(identity.Stamp.bl_idname)
        if publish.state.report is not None:
            self._draw_report(publish.state.report)
        if context.window_manager.ksbuild_overlay:
            self._draw_legend()

    def _draw_report(self, report: publish.Report) -> None:
        layout.paragraph(self.layout, report.summary, "CHECKMARK" if report.output else "CANCEL")
        for index, problem in enumerate(report.diagnostics[:_MOST_PROBLEMS]):
            box, icon = self.layout.box(), _ICONS[problem["severity"]]
            if "entity" in problem:
                button = box.operator(problems.Select.bl_idname, text=problem["entity"], icon=icon, translate=False)
                button.index = index
                layout.paragraph(box, problem["message"])
            else:
                layout.paragraph(box, publish.describe(problem), icon)
            if "hint" in problem:
                fix = box.column()
                fix.active = False
                layout.paragraph(fix, "Fix: " + problem["hint"])
        if len(report.diagnostics) > _MOST_PROBLEMS:
            self.layout.label(text=f"And {len(report.diagnostics) - _MOST_PROBLEMS} more")

    def _draw_legend(self) -> None:
        drawing = overlay.state.drawing
        if len(drawing.agents) > 1:
            self.layout.prop(bpy.context.window_manager, "ksbuild_agent")
        grid = self.layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
        for layer in drawing.layers:
            row = grid.row(align=True)
            row.template_node_socket(color=(*layer.colour, 1))
            row.label(text=layer.name.capitalize())
        if drawing.note:
            layout.paragraph(self.layout, drawing.note, "INFO")


def _draw_objects(panel: bpy.types.Panel, context: bpy.types.Context) -> None:
    selected = context.view_layer.objects.selected
    others = [obj for obj in selected if obj != context.object] if context.object.select_get() else []
    layout.draw_form(panel.layout, forms.by_kind["objects"], [context.object, *others])


class SelectionPanel(Sidebar):
    bl_idname = "KSBUILD_PT_selection"
    bl_label = "Settings"

    def draw(self, context: bpy.types.Context) -> None:
        if context.object is not None:
            _draw_objects(self, context)


class ObjectPanel(Properties):
    bl_idname = "KSBUILD_PT_object"
    bl_context = "object"

    def draw(self, context: bpy.types.Context) -> None:
        _draw_objects(self, context)


class CollectionPanel(Properties):
    bl_idname = "KSBUILD_PT_collection"
    bl_context = "collection"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.collection is not None and not context.collection.is_embedded_data

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.label(text="For each object in it, unless that has its own value")
        layout.draw_form(self.layout, forms.by_kind["collections"], [context.collection])


class MaterialPanel(Properties):
    bl_idname = "KSBUILD_PT_material"
    bl_context = "material"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.material is not None

    def draw(self, context: bpy.types.Context) -> None:
        layout.draw_form(self.layout, forms.by_kind["materials"], [context.material])


CLASSES = (layout.Fold, PublishPanel, SelectionPanel, ObjectPanel, CollectionPanel, MaterialPanel)
