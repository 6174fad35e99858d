extends "res://trial.gd"
## Moves a character through the rows that simulate printed, and notes its bones in each frame.


func run() -> Array:
	var body: Node3D = added(Node3D.new())
	var model: Node3D = load(given.scene).instantiate()
	var skeleton: Skeleton3D = first("Skeleton3D", model)
	var names := range(skeleton.get_bone_count()).map(skeleton.get_bone_name)
	if given.get("disguise", false):
		_disguise(skeleton)
	if not given.scene.ends_with(".tscn"):
		added(AnimtuneCharacter.new(), skeleton).preset = "res://out/hero.json"
	var character: AnimtuneCharacter = first("AnimtuneCharacter", skeleton)
	character.reads_motion = false
	var holder: Node3D = added(Node3D.new(), body)
	holder.rotation_degrees.y = given.get("turn", 0.0)

	if given.get("has_floor", false):
		added(CollisionShape3D.new(), added(StaticBody3D.new())).shape = WorldBoundaryShape3D.new()
		await physics_frame
		await process_frame

	var seen := []
	var places := {}
	var note := func() -> void:
		for bone in names.size():
			places[names[bone]] = numbers(bone_place(skeleton, bone))
	skeleton.skeleton_updated.connect(note)
	holder.add_child(model)
	for row: Dictionary in given.rows:
		body.position = Vector3(row.position_x, row.position_y, row.position_z)
		body.rotation_degrees.y = row.yaw
		character.velocity = Vector3(row.velocity_x, 0, row.velocity_z)
		if character.aiming:
			character.target_position = Vector3(row.target_x, row.target_y, row.target_z)
		await process_frame
		seen.append(places.duplicate())
		# A switch and an event come at the end of their frame.
		character.aiming = row.get("aiming") == 1.0
		character.gait_set = "armed" if row.get("set.armed") == 1.0 else ""
		if row.get("set.crouch") == 1.0:
			character.gait_set = "crouch"
		for action in character.get_actions():
			if row.get("action." + action) == 1.0:
				character.play_action(action)
	return seen


## Gives each bone another name and other axes, and the skeleton another size and turn.
func _disguise(skeleton: Skeleton3D) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 7
	var change := Transform3D(Basis.from_euler(Vector3(1.2, 0.4, 0)).scaled(Vector3.ONE * 40))
	var rests: Array[Transform3D] = []
	for bone in skeleton.get_bone_count():
		var axes := Basis.from_euler(Vector3(random.randf(), random.randf(), random.randf()) * TAU)
		rests.append(Transform3D(axes, change * skeleton.get_bone_global_rest(bone).origin))
	for mesh in skeleton.get_children():
		mesh.free()
	for bone in skeleton.get_bone_count():
		var parent := skeleton.get_bone_parent(bone)
		skeleton.set_bone_name(bone, "b%d" % bone)
		skeleton.set_bone_rest(
			bone, rests[bone] if parent < 0 else rests[parent].inverse() * rests[bone]
		)
	skeleton.reset_bone_poses()
	skeleton.transform *= change.affine_inverse()
