extends "res://trial.gd"
## Drives a CharacterBody3D that carries two characters, ours and a plain blend space, and notes
## each toe over its ground: along that ground's own X and Z, and how far above it.

const StairBody := preload("res://stair_body.gd")
const BlendSpace := preload("res://blend_space.gd")


func run() -> Dictionary:
	added(Node3D.new()).add_child(load("res://course.gd").new())
	var body: CharacterBody3D = added(StairBody.new())
	body.position.x = given.start_x
	var ours := scene("res://out/hero.tscn", body)
	var plain := scene("res://out/hero.character.glb", body)
	var tree := BlendSpace.tree_for(plain, "res://out/hero.json")
	var character: AnimtuneCharacter = ours.get_node("%Character")
	var seen := {"ours": {}, "plain": {}, "footfalls": [], "heights": []}
	character.footfall.connect(
		func(foot: StringName, _place: Vector3, _normal: Vector3): seen.footfalls.append(foot)
	)
	await frames(10)
	for pair: Array in [[ours, seen.ours], [plain, seen.plain]]:
		var skeleton: Skeleton3D = first("Skeleton3D", pair[0])
		var note := _note_toes.bind(skeleton, character.get_feet(), body, pair[1])
		skeleton.skeleton_updated.connect(note)
	for row: Dictionary in given.rows:
		await physics_frame
		var fall := 0.0 if body.is_on_floor() else body.velocity.y - 9.81 / 60.0
		body.velocity = Vector3(row.velocity_x, fall, row.velocity_z)
		body.rotation_degrees.y = row.yaw
		body.move_and_slide()
		tree.set("parameters/blend_position", Vector2(row.velocity_x, row.velocity_z).length())
		seen.heights.append(body.position.y)
	return seen


func _note_toes(skeleton: Skeleton3D, feet: Array, body: PhysicsBody3D, paths: Dictionary) -> void:
	for foot: StringName in feet:
		var toe := bone_place(skeleton, skeleton.find_bone(foot))
		var ray := PhysicsRayQueryParameters3D.create(toe + Vector3.UP, toe + 3.0 * Vector3.DOWN)
		ray.exclude = [body.get_rid()]
		var hit := root.world_3d.direct_space_state.intersect_ray(ray)
		var place: Vector3 = hit.collider.to_local(toe)
		paths.get_or_add(foot, []).append([place.x, toe.y - hit.position.y, place.z])
