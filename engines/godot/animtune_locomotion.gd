class_name AnimtuneLocomotion
extends AnimationTree
## Plays a preset's locomotion section. It makes its own blend tree from the animations that the
## preset names. Choose the preset and the AnimationPlayer, and set speed each frame.

## A loop that is this near to its clip's length is the whole clip, in seconds.
const WHOLE_WITHIN := 0.05

## The .json that animtune exported.
@export_file("*.json") var preset: String
## In metres a second.
@export var speed: float = 0.0
## The character's size against the one that was tuned.
@export var character_scale: float = 1.0
## Turns a model whose file faces another way to face +Z, unless you have turned its root yourself.
@export var turns_model: bool = true

## How far to raise the character, in metres, so that its blended feet do not sink.
var lift: float = 0.0

var _section: Dictionary
var _clips: Array[String] = []
var _lengths: Array[float] = []
var _weights: Array[float] = []
var _times: Array[float] = []
var _shown_times: Array[float] = []
var _loops_in_part: Array[bool] = []
var _seeks: Array[StringName] = []
var _rates: Array[StringName] = []
var _mixes: Array[StringName] = []
var _cycles: float = 0.0
var _smoothed: float = 0.0
var _segment: int = -1


func _ready() -> void:
	var parsed: Variant = JSON.parse_string(FileAccess.get_file_as_string(preset))
	if not (parsed is Dictionary and "locomotion" in parsed.get("sections", [])):
		push_error("animtune: '%s' is not an exported locomotion preset" % preset)
		set_process(false)
		return
	_section = parsed["locomotion"]
	_clips.append(_section["idle_clip"])
	for entry: Dictionary in _section["gaits" if _section["kind"] == "gaits" else "segments"]:
		if not _clips.has(_clip_of(entry)):
			_clips.append(_clip_of(entry))
	if _clips.rfind("") > 0 or _clips == [""]:
		push_error("animtune: '%s' names no moving clip; choose one in the lab" % preset)
		set_process(false)
		return
	_build_tree()
	if turns_model:
		_turn_model(deg_to_rad(_section.get("model_facing", 0.0)))


func _process(delta: float) -> void:
	var units := {"m/s": 1.0, "cm/s": 0.01, "units/s": _section["metres_per_unit"]}
	var velocity: float = absf(speed / character_scale) / units[_section["speed_unit"]]
	var half_life: float = _section["fade_half_life"]
	var left := pow(0.5, delta / half_life) if half_life > 0.0 else 0.0
	_times[0] = fmod(_times[0] + delta, _lengths[0])
	if _section["kind"] == "gaits":
		_smoothed = lerpf(velocity, _smoothed, left)
		_play_gaits(_smoothed, delta)
	else:
		_play_line(velocity, left, delta)
	var total := 0.0
	for index in _clips.size():
		total += _weights[index]
		_play_on_to(index, _times[index], delta)
		if index > 0:
			set(_mixes[index], _weights[index] / total if total > 0.0 else 0.0)
	if active:
		advance(delta)
	else:
		_shown_times.fill(-1.0)


# A seek fires the method key before it again, so a clip is played to its time wherever it can be.
func _play_on_to(index: int, time: float, delta: float) -> void:
	var step := fposmod(time - _shown_times[index], _lengths[index])
	var has_looped := time < _shown_times[index]
	if _shown_times[index] < 0.0 or has_looped and _loops_in_part[index]:
		set(_seeks[index], time)
		step = 0.0
	set(_rates[index], step / delta if delta > 0.0 else 0.0)
	_shown_times[index] = time


func _turn_model(facing: float) -> void:
	var player := get_node_or_null(anim_player) as AnimationPlayer
	var model := player.get_node_or_null(player.root_node) as Node3D if player else null
	if facing == 0.0 or model == null or not model.rotation.is_zero_approx():
		return
	var turn := model.global_transform.rotated_local(Vector3.UP, -facing)
	for skeleton: Skeleton3D in model.find_children("*", "Skeleton3D", true, false):
		var within := model.global_transform.affine_inverse() * skeleton.global_transform
		skeleton.global_transform = turn * within


func _clip_of(entry: Dictionary) -> String:
	return entry["clip"] if entry["clip"] != "" else _section["clip"]


# Each clip is played at its own rate, and then mixed into those before it.
func _build_tree() -> void:
	var tree := AnimationNodeBlendTree.new()
	var mixed := "seek_0"
	for index in _clips.size():
		var clip := AnimationNodeAnimation.new()
		# With no idle clip, the slowest one stands still.
		clip.animation = _find(_clips[index] if _clips[index] != "" else _clips[1])
		var is_there := has_animation(clip.animation) and _clips[index] != ""
		_lengths.append(maxf(get_animation(clip.animation).length if is_there else 0.0, 1e-6))
		if is_there:
			get_animation(clip.animation).loop_mode = Animation.LOOP_LINEAR
		_weights.append(0.0 if index > 0 else 1.0)
		_times.append(0.0)
		_shown_times.append(-1.0)
		_loops_in_part.append(_is_looped_in_part(index))
		_seeks.append(StringName("parameters/seek_%d/seek_request" % index))
		_rates.append(StringName("parameters/rate_%d/scale" % index))
		_mixes.append(StringName("parameters/mix_%d/blend_amount" % index))
		tree.add_node("clip_%d" % index, clip)
		tree.add_node("rate_%d" % index, AnimationNodeTimeScale.new())
		tree.add_node("seek_%d" % index, AnimationNodeTimeSeek.new())
		tree.connect_node("rate_%d" % index, 0, "clip_%d" % index)
		tree.connect_node("seek_%d" % index, 0, "rate_%d" % index)
		if index > 0:
			var mix := AnimationNodeBlend2.new()
			mix.sync = true
			tree.add_node("mix_%d" % index, mix)
			tree.connect_node("mix_%d" % index, 0, mixed)
			tree.connect_node("mix_%d" % index, 1, "seek_%d" % index)
			mixed = "mix_%d" % index
	tree.connect_node("output", 0, mixed)
	tree_root = tree
	callback_mode_process = ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	active = true


func _is_looped_in_part(index: int) -> bool:
	if index == 0 or _section["kind"] != "gaits":
		return false
	return absf(_section["gaits"][index - 1]["loop_seconds"] - _lengths[index]) > WHOLE_WITHIN


# Godot's importer drops "loop" and "cycle" from a name, and replaces some punctuation.
func _find(clip: String) -> String:
	var noise := RegEx.create_from_string("(?i)loop|cycle|[^\\p{L}\\p{N}]")
	if has_animation(clip):
		return clip
	for other in get_animation_list():
		if noise.sub(other.get_file(), "", true) == noise.sub(clip, "", true):
			return other
	push_error("animtune: the AnimationPlayer has no animation '%s'" % clip)
	return clip


func _play_gaits(velocity: float, delta: float) -> void:
	var table: Array = _section["table"]
	var gaits: Array = _section["gaits"]
	var next := 0
	while next < table.size() and table[next]["speed"] <= velocity:
		next += 1
	var below: Dictionary = table[maxi(next - 1, 0)]
	var above: Dictionary = table[mini(next, table.size() - 1)]
	var span: float = above["speed"] - below["speed"]
	var share: float = (velocity - below["speed"]) / span if span > 0.0 else 0.0
	var seconds := 0.0
	var moving := 0.0
	for index in _clips.size():
		_weights[index] = lerpf(below["weights"][index], above["weights"][index], share)
		if index > 0:
			seconds += _weights[index] * gaits[index - 1]["cycle_seconds"]
			moving += _weights[index]
	var rate := lerpf(below["playback_rate"], above["playback_rate"], share)
	rate = clampf(rate, _section["min_playback_rate"], _section["max_playback_rate"])
	if velocity >= _section["stop_speed"] and moving > 1e-9:
		_cycles += delta * rate * moving / seconds
	lift = lerpf(below["lift"], above["lift"], share) * character_scale
	for index in gaits.size():
		var gait: Dictionary = gaits[index]
		var length: float = gait["loop_seconds"]
		var loops := _cycles / maxf(roundf(length / gait["cycle_seconds"]), 1.0)
		_times[index + 1] = gait["loop_start"] + fmod(gait["offset"] + loops * length, length)


func _play_line(velocity: float, left: float, delta: float) -> void:
	var segments: Array = _section["segments"]
	var sticks := 1.0 if _segment >= 0 else 0.0
	_segment = maxi(_segment, 0)
	while _segment + 1 < segments.size() and velocity >= _border(_segment + 1, sticks):
		_segment += 1
	while _segment > 0 and velocity < _border(_segment, -sticks):
		_segment -= 1
	var playing := 0
	if velocity < _section["stop_speed"] or velocity == 0.0:
		_segment = -1
	else:
		var rates := {"multiplier": 1.0, "percent": 100.0, "fps": _section["clip_fps"]}
		if _section["outside"] == "clamp":
			velocity = clampf(velocity, segments[0]["from"], segments[-1]["to"])
		var rate := maxf(
			segments[_segment]["slope"] * velocity + segments[_segment]["intercept"], 0.0
		)
		playing = _clips.find(_clip_of(segments[_segment]))
		_cycles = fmod(
			_cycles + delta * rate / rates[_section["rate_unit"]] / _lengths[playing], 1.0
		)
	for index in _clips.size():
		_weights[index] = lerpf(1.0 if index == playing else 0.0, _weights[index], left)
		if index > 0 or _segment >= 0 and playing == 0:
			_times[index] = _cycles * _lengths[index]


# Where a segment starts. Where the clip or the rate jumps, that is moved to one side or the other.
func _border(segment: int, side: float) -> float:
	var below: Dictionary = _section["segments"][segment - 1]
	var above: Dictionary = _section["segments"][segment]
	var border: float = (below["to"] + above["from"]) / 2.0
	var rate: float = above["slope"] * border + above["intercept"]
	var step := absf(below["slope"] * border + below["intercept"] - rate)
	if _clip_of(below) == _clip_of(above) and step <= 1e-4 * absf(rate):
		return border
	return border + side * _section["hysteresis"] / 2.0
