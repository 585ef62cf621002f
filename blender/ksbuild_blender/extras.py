"""Works out what the export says of each object, beyond its own custom properties."""

import bpy

from . import bodies, joints, properties
from .properties import Settings

UID = "ks.uid"


class Survey:
    """What is known of the whole file. Make a new one after any edit."""

    def __init__(self) -> None:
        self._parents = {obj.parent for obj in bpy.data.objects}
        self._above: dict[bpy.types.Collection, list[bpy.types.Collection]] = {}
        for collection in bpy.data.collections:
            for child in collection.children:
                self._above.setdefault(child, []).append(collection)
        self._holders: dict[bpy.types.Object, list[bpy.types.Collection]] = {}
        for collection in self._outermost_first(list(filter(properties.names, bpy.data.collections))):
            for obj in collection.all_objects:
                self._holders.setdefault(obj, []).append(collection)

    def _ancestors(self, collection: bpy.types.Collection) -> set[bpy.types.Collection]:
        above = self._above.get(collection, [])
        return set(above).union(*map(self._ancestors, above))

    def _outermost_first(self, collections: list[bpy.types.Collection]) -> list[bpy.types.Collection]:
        return sorted(collections, key=lambda c: (len(self._ancestors(c)), c.name_full))

    def of_object(self, obj: bpy.types.Object) -> Settings:
        imported = {
            "rigid body": bodies.rigid_body(obj),
            "constraint": joints.constraint(obj),
            "empty": bodies.empty(obj, obj in self._parents),
            "curve": bodies.curve(obj),
        }
        holders = [] if obj.type in ("LIGHT", "CAMERA") else self._holders.get(obj, [])
        return properties.read(obj) | _layer("ks.imported", imported) | _inherited(holders)

    def of_collection(self, collection: bpy.types.Collection) -> Settings:
        """Returns the extras of an object that would have no settings but those of a collection."""
        return properties.read(collection) | _inherited(self._outermost_first(list(self._ancestors(collection))))


def _inherited(collections: list[bpy.types.Collection]) -> Settings:
    sources = {f"collection {collection.name_full}": properties.read(collection) for collection in collections}
    for settings in sources.values():
        settings.pop(UID, None)
    return _layer("ks.inherited", sources)


def _layer(key: str, sources: dict[str, Settings]) -> Settings:
    sources = {name: settings for name, settings in sources.items() if settings}
    return {key: sources} if sources else {}


def of_scene() -> Settings:
    rigid = [obj.rigid_body for obj in bpy.data.objects if obj.rigid_body]
    materials = {bodies.material_name(body): bodies.material(body) for body in rigid}
    return {"ks.materials": dict(sorted(materials.items()))} if materials else {}
