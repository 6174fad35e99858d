extends RefCounted
## What a game makes by hand: a BlendSpace1D with each of the preset's gaits at its speed.


static func tree_for(model: Node, preset_path: String) -> AnimationTree:
	var section: Dictionary = (
		JSON.parse_string(FileAccess.get_file_as_string(preset_path)).locomotion
	)
	var player: AnimationPlayer = model.find_children("*", "AnimationPlayer", true, false)[0]
	var space := AnimationNodeBlendSpace1D.new()
	space.min_space = 0.0
	space.max_space = section.gaits[-1].speed
	for gait: Dictionary in [{"clip": section.idle_clip, "speed": 0.0}] + section.gaits:
		if gait.clip == "":
			continue
		var clip := AnimationNodeAnimation.new()
		clip.animation = gait.clip.replace(".", "_").trim_suffix("_Loop")
		player.get_animation(clip.animation).loop_mode = Animation.LOOP_LINEAR
		space.add_blend_point(clip, gait.speed)
	var tree := AnimationTree.new()
	tree.tree_root = space
	model.add_child(tree)
	tree.anim_player = tree.get_path_to(player)
	return tree
