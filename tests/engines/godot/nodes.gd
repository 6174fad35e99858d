extends "res://trial.gd"
## Each node as a game uses it. given.json names the trial.

const BlendSpace := preload("res://blend_space.gd")

var _method_calls := 0


## Moves a node along +Z in frames, and gives its skeleton's bones in each.
func _walk(node: Node3D, speed: float, count: int) -> Array:
	var skeleton: Skeleton3D = first("Skeleton3D", node)
	var poses := []
	for frame in count:
		node.position.z += speed / 60.0
		poses.append(await posed(skeleton))
		await process_frame
	return poses


func _path_of(bone: String, poses: Array) -> Array:
	return poses.map(func(pose: Dictionary): return numbers(pose[bone]))


func plain_parent() -> Dictionary:
	var seen := {}
	for size: float in [1.0, 2.0]:
		var hero: Node3D = scene("res://out/hero.tscn")
		hero.scale *= size
		hero.rotation.y = 2.0
		hero.get_node("%Character").turns_toward_velocity = true
		var poses := await _walk(hero, 1.4 * size, 300)
		var walk: float = hero.get_node("%Character").get_clip_weight("walk")
		seen[str(int(size))] = {"toe": _path_of("toe.L", poses.slice(60)), "walk": walk}
	return seen


func over_own_tree() -> Dictionary:
	var seen := {}
	for way: String in ["none", "faded", "masked", "feet"]:
		var hero: Node3D = scene("res://out/hero.tscn")
		var character: AnimtuneCharacter = hero.get_node("%Character")
		var tree := BlendSpace.tree_for(hero.get_node("Model"), "res://out/hero.json")
		tree.set("parameters/blend_position", 1.4 if way == "feet" else 5.0)
		character.active = way != "none"
		character.influence = 0.0 if way == "faded" else 1.0
		character.feet_only = way == "feet"
		if way == "masked":
			character.set("mask", {"spine": 0})
		var poses := (await _walk(hero, 1.15, 300)).slice(1)
		var reach := func(pose: Dictionary): return pose["hand.L"].distance_to(pose["upper_arm.L"])
		seen[way] = {"toe": _path_of("toe.L", poses), "reach": poses.map(reach)}
		hero.free()
	return seen


func reload() -> Array:
	var hero: Node3D = scene("res://out/hero.tscn")
	var character: AnimtuneCharacter = hero.get_node("%Character")
	var seen := []
	var good := FileAccess.get_file_as_string("res://out/hero.json")
	for text: String in [good, good.left(300), given.changed]:
		if text != good:
			FileAccess.open("res://out/hero.json", FileAccess.WRITE).store_string(text)
		for look in 5:
			OS.delay_msec(250)
			await _walk(hero, 1.1, 10)
		seen.append(_path_of("toe.L", await _walk(hero, 1.1, 300)))
	return seen + [character.get_clip_weight("walk")]


func crowd() -> int:
	for index in 3:
		scene("res://out/hero.tscn")
	await frames(30)
	return first("AnimtuneCharacter", root).get_feet().size()


func aim() -> Dictionary:
	var hero := scene("res://out/aim.tscn")
	var node: AnimtuneAim = hero.get_node("%Aim")
	var seen := {"turns": [], "misses": [], "hands": []}
	node.turned.connect(func(facing: int): seen.turns.append(facing))
	hero.position = Vector3(3, 0, 1)
	for target: Vector3 in [Vector3(3, 9, 7), Vector3(3, 0, 5), Vector3(3, 2, -6)]:
		node.target_position = target
		await frames(60)
		var sight := target - node.get_shot_origin()
		seen.misses.append(sight.cross(node.get_shot_direction()).length())
		seen.hands.append(numbers((await posed(node.get_skeleton()))["hand.R"] - hero.position))
	return seen


func blendspace() -> Dictionary:
	var surfer := scene("res://out/blendspace.tscn")
	var node: AnimtuneBlendspace = surfer.get_node("%Blendspace")
	var seen := {"boosts": [], "bones": []}
	node.boost_changed.connect(func(is_boosting: bool): seen.boosts.append(is_boosting))
	node.set("axes/lean", 1)
	node.set("axes/speed", 18.0)
	for frame in 120:
		var pose := await posed(node.get_skeleton())
		seen.bones.append({"head": numbers(pose["head"]), "hand.L": numbers(pose["hand.L"])})
		await process_frame
	var meshes := surfer.find_children("*", "MeshInstance3D", true, false)
	seen.meshes = meshes.map(func(mesh: Node): return mesh.name)
	var properties := node.get_property_list().map(func(own: Dictionary): return own.name)
	seen.axes = properties.filter(func(name: String): return name.begins_with("axes/"))
	return seen


func air() -> Dictionary:
	var body: Node3D = added(Node3D.new())
	var rider: AnimtuneAirRider = scene("res://out/air.tscn", body).get_node("%AirRider")
	var seen := {"signals": [], "speeds": []}
	rider.caught.connect(func(current: String): seen.signals.append("caught " + current))
	rider.released.connect(func(current: String): seen.signals.append("released " + current))
	rider.level = added(Node3D.new())
	rider.level.position.x = 100
	rider.shows_currents = true
	body.position = Vector3(88.5, 1, 1)
	var velocity := Vector3.ZERO
	for tick in 70:
		await physics_frame
		velocity = rider.carry(velocity + Vector3.DOWN * 9.81 / 60.0, Vector2.ZERO, 1.0 / 60.0)
		body.position += velocity / 60.0
		seen.speeds.append(velocity.y)
	var lines: MeshInstance3D = rider.get_child(0, true)
	seen.draws_lift = (lines.global_transform * lines.get_aabb()).has_point(Vector3(88.5, 4, 1))
	return seen


func turret() -> Dictionary:
	var machine := scene("res://out/hierarchy.tscn")
	var node: AnimtuneTurret = machine.get_node("%Turret")
	var seen := {"signals": []}
	node.on_target.connect(func(): seen.signals.append("on"))
	node.off_target.connect(func(): seen.signals.append("off"))
	machine.position = Vector3(5, 0, 5)
	machine.rotation.y = 1.0
	node.target = added(Node3D.new())
	for target: Vector3 in [Vector3(15, 2, 9), Vector3(5, 3, 20)]:
		node.target.position = target
		await frames(240)
	var gun: Node3D = machine.find_child("gun shapes")
	seen.miss = (node.target.position - gun.global_position).cross(gun.global_basis.z).length()
	return seen


func motion() -> Dictionary:
	var props := scene("res://out/easing.tscn")
	var door: AnimtuneMotion = props.get_node("%door")
	var hop: AnimtuneMotion = props.get_node("%hop")
	var seen := {}
	door.position.x = 4
	var start := Engine.get_process_frames()
	door.play()
	await door.finished
	seen.frames = Engine.get_process_frames() - start
	seen.open = [door.position.x, door.rotation_degrees.y]
	door.reverse()
	await door.finished
	seen.shut = door.rotation_degrees.y
	hop.move_to(Vector2(1, 2))
	await hop.finished
	seen.landed = numbers(hop.position)
	return seen


## The released script, on the user's own import, with two method keys in its walk.
func released_script() -> Dictionary:
	var model: Node3D = scene("res://own/hero.glb")
	var player: AnimationPlayer = first("AnimationPlayer", model)
	var counter := Node.new()
	counter.name = "Counter"
	counter.renamed.connect(func(): _method_calls += 1)
	model.add_child(counter)
	var walk := player.get_animation("walk")
	var track := walk.add_track(Animation.TYPE_METHOD)
	walk.track_set_path(track, "Counter")
	for time: float in [0.2, 0.7]:
		walk.track_insert_key(track, time, {"method": "emit_signal", "args": ["renamed"]})
	var node: AnimationTree = load("res://out/animtune_locomotion.gd").new()
	node.preset = "res://out/hero.json"
	node.anim_player = player.get_path()
	node.speed = 1.4
	root.add_child(node)
	var poses := await _walk(model, 1.4, 630)
	return {"calls": _method_calls, "toe": _path_of("toe.L", poses.slice(60))}


## Jumps at 4.5 m/s from a floor, and gives how far the hips lag behind the node in each frame.
func jump() -> Array:
	added(load("res://course.gd").new()).position.x = 50
	var hero: Node3D = scene("res://out/hero.tscn")
	var skeleton: Skeleton3D = first("Skeleton3D", hero)
	await frames(30)
	var standing: float = (await posed(skeleton))["hips"].y
	var lags := []
	for frame in 12:
		await process_frame
		hero.position.y += 4.5 / 60.0
		lags.append(standing + hero.position.y - (await posed(skeleton))["hips"].y)
	return lags


## What a game does to nodes in mid-play: copies them, moves them, and frees them and their targets.
func rough_handling() -> Dictionary:
	var seen := {}
	var turret: AnimtuneTurret = scene("res://out/hierarchy.tscn").get_node("%Turret")
	turret.target = added(Node3D.new())
	turret.target.position = Vector3(9, 0, 9)
	var door: AnimtuneMotion = scene("res://out/easing.tscn").get_node("%door")
	door.play()
	await frames(120)
	var copies := [added(turret.duplicate(), turret.get_parent()), door.duplicate()]
	copies[0].target = turret.target
	copies[1].preset = "res://out/easing.json"
	added(copies[1]).play()
	door.position.x = 9
	door.reverse()
	await frames(120)
	var guns := [turret, copies[0]].map(func(own): return own.find_child("gun shapes", true, false))
	seen.gun_gap = guns[0].global_basis.z.angle_to(guns[1].global_basis.z)
	seen.doors = [copies[1].rotation_degrees.y, door.rotation_degrees.y, door.position.x]
	turret.target.free()
	await frames(120)
	seen.is_on_lost_target = turret.is_on_target()

	var hero: Node3D = scene("res://out/hero.tscn")
	hero.get_node("%Character").footfall.connect(func(_foot, _place, _normal): hero.free())
	for frame in 120:
		if is_instance_valid(hero):
			hero.position.z += 0.02
		await process_frame
	seen.is_hero_freed = not is_instance_valid(hero)
	return seen


func loops() -> Dictionary:
	var player: AnimationPlayer = first("AnimationPlayer", scene("res://out/hero.glb"))
	var seen := {}
	for clip in player.get_animation_list():
		seen[clip] = player.get_animation(clip).loop_mode == Animation.LOOP_LINEAR
	return seen


func demo() -> Dictionary:
	var game := scene("res://main.tscn")
	var player: CharacterBody3D = game.get_node("Player")
	var seen := {"top_of_course": 0.0, "highest": 0.0, "surfed": false, "on_target": false}
	for frame in 2400:
		await process_frame
		if player.position.z < 20.0:
			seen.top_of_course = maxf(seen.top_of_course, player.position.y)
		seen.highest = maxf(seen.highest, player.position.y)
		seen.surfed = seen.surfed or player.get_node("Surfer").visible
		seen.on_target = seen.on_target or game.get_node("Turret/%Turret").is_on_target()
	return seen
