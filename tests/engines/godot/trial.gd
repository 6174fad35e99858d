extends SceneTree
## What the trials share. Each reads given.json, plays, and writes what it saw to seen.json.

var given: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("given.json"))


func _initialize() -> void:
	await process_frame
	var seen: Variant = await call(given.get("trial", "run"))
	FileAccess.open("seen.json", FileAccess.WRITE).store_string(JSON.stringify(seen))
	quit()


func frames(count: int) -> void:
	for frame in count:
		await process_frame


func added(node: Node, parent: Node = root) -> Node:
	parent.add_child(node)
	return node


func scene(path: String, parent: Node = root) -> Node:
	return added(load(path).instantiate(), parent)


func first(kind: String, below: Node) -> Node:
	return below.find_children("*", kind, true, false)[0]


func numbers(vector: Vector3) -> Array:
	return [vector.x, vector.y, vector.z]


func bone_place(skeleton: Skeleton3D, bone: int) -> Vector3:
	return skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin


## Each bone's place in the world by its name, as the modifiers next leave it.
func posed(skeleton: Skeleton3D) -> Dictionary:
	await skeleton.skeleton_updated
	var places := {}
	for bone in skeleton.get_bone_count():
		places[skeleton.get_bone_name(bone)] = bone_place(skeleton, bone)
	return places
