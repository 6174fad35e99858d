extends CharacterBody3D
## A body that climbs stairs: its capsule floats a step above the ground, on a ray.

const STEP_METRES := 0.35


func _init() -> void:
	var capsule := CollisionShape3D.new()
	capsule.shape = CapsuleShape3D.new()
	capsule.shape.radius = 0.2
	capsule.shape.height = 1.2
	capsule.position.y = 0.6 + 1.5 * STEP_METRES
	add_child(capsule)
	var ray := CollisionShape3D.new()
	ray.shape = SeparationRayShape3D.new()
	ray.shape.length = 2.0 * STEP_METRES
	ray.position.y = ray.shape.length
	ray.rotation.x = PI / 2.0
	add_child(ray)
	floor_snap_length = STEP_METRES
