extends "res://trial.gd"
## Times 100 characters that walk and jog round circles on a floor: with no animation, with a plain
## blend space, and with ours. It gives each one's best round, in microseconds a character a frame.

const BlendSpace := preload("res://blend_space.gd")
const COUNT := 100
const FRAMES := 120
const ROUNDS := 7


func run() -> Dictionary:
	var floor_shape: CollisionShape3D = added(CollisionShape3D.new(), added(StaticBody3D.new()))
	floor_shape.shape = BoxShape3D.new()
	floor_shape.shape.size = Vector3(1000, 1, 1000)
	floor_shape.position.y = -0.5
	var best := {"still": INF, "plain": INF, "ours": INF}
	for turn in ROUNDS:
		for way: String in best:
			best[way] = minf(best[way], await _round(way))
	return best


func _round(way: String) -> float:
	var crowd := added(Node3D.new())
	var trees: Array[AnimationTree] = []
	for index in COUNT:
		var path := "res://out/hero.tscn" if way == "ours" else "res://own/hero.glb"
		var model := scene(path, crowd)
		model.position.x = 2.0 * index
		if way == "plain":
			trees.append(BlendSpace.tree_for(model, "res://out/hero.json"))
	var start := 0
	for frame in range(-30, FRAMES):
		if frame == 0:
			start = Time.get_ticks_usec()
		var speed: float = given.speed * (1.0 + 0.2 * sin(0.05 * frame))
		for model: Node3D in crowd.get_children():
			model.transform = model.transform.translated_local(Vector3(0, 0, speed / 60.0))
			model.rotation.y += 0.01
		for tree in trees:
			tree.set("parameters/blend_position", speed)
		await process_frame
	var microseconds := float(Time.get_ticks_usec() - start) / (COUNT * FRAMES)
	crowd.free()
	return microseconds
