# Made from kartstep.h by `./dev bindings`. Do not edit.
class_name KartstepTrack
extends KartstepHandle
## A track of the library's. [Kartstep] opens one, and it is freed with its last reference.


func get_info() -> KartstepTrackInfo:
	return KartstepTrackInfo._from_fields(KartstepNative.track_get_info(self))


func get_mesh() -> KartstepMesh:
	return KartstepMesh._from_fields(KartstepNative.track_get_mesh(self))


func get_material(index: int) -> KartstepMaterial:
	return KartstepMaterial._from_fields(KartstepNative.track_get_material(self, index))


func get_path(index: int) -> KartstepPath:
	return KartstepPath._from_fields(KartstepNative.track_get_path(self, index))


func get_checkpoint(index: int) -> KartstepCheckpoint:
	return KartstepCheckpoint._from_fields(KartstepNative.track_get_checkpoint(self, index))


func get_marker(index: int) -> KartstepMarker:
	return KartstepMarker._from_fields(KartstepNative.track_get_marker(self, index))


## A level kart in that slot of the grid; 0 is pole position.
func get_grid_slot(index: int) -> KartstepPose:
	return KartstepPose._from_fields(KartstepNative.track_get_grid_slot(self, index))


func get_pickup(index: int) -> KartstepPickup:
	return KartstepPickup._from_fields(KartstepNative.track_get_pickup(self, index))


## The first floor or wall on the straight way between two points, or null. Aim it down for the ground
## under a kart, or from a kart to its camera. A track's first ray also builds an index.
func cast_ray(from: Vector3, to: Vector3) -> KartstepHit:
	return KartstepHit._from_fields(KartstepNative.track_cast_ray(self, from, to))
