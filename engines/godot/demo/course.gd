extends Node3D
## animtune's built-in course, with colliders: ramps, stairs, a platform that sways, and a floor.

const SWAY_METRES := 1.0
const SWAY_SECONDS := 6.0

var _platform := AnimatableBody3D.new()
var _seconds := 0.0


func _ready() -> void:
	var model: Node3D = load("res://course.glb").instantiate()
	var still := StaticBody3D.new()
	_add_mesh(still, model.find_child("ground"))
	_add_mesh(_platform, model.find_child("platform"))
	var slab := BoxShape3D.new()
	slab.size = Vector3(400, 1, 400)
	_add_shape(still, slab).position.y = -0.5
	add_child(still)
	add_child(_platform)
	model.free()


func _physics_process(delta: float) -> void:
	_seconds += delta
	_platform.position.x = SWAY_METRES * sin(TAU * _seconds / SWAY_SECONDS)


func _add_mesh(body: PhysicsBody3D, mesh: MeshInstance3D) -> void:
	body.add_child(mesh.duplicate())
	_add_shape(body, mesh.mesh.create_trimesh_shape())


func _add_shape(body: PhysicsBody3D, shape: Shape3D) -> CollisionShape3D:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	body.add_child(collider)
	return collider
