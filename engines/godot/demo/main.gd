extends Node3D
## Steers the player by the keys, or on a tour until one is pressed, and follows with the camera.

const CAMERA_OFFSET := Vector3(-3.4, 2.0, -3.6)
const LIFT := Vector2(0, 65)
const KEYS := (
	"W, A, S, D or the arrows: move     Shift: run     Space: jump     C: crouch\n"
	+ "E: aim at the turret     Enter: shoot     R: punch\n"
)
const TOUR_AIMS_WITHIN := 9.0

var _is_touring := true

@onready var _player: CharacterBody3D = $Player
@onready var _turret: AnimtuneTurret = $Turret/%Turret
@onready var _runner: AnimtuneCharacter = $Player/Runner/%Character


func _ready() -> void:
	_player.rider.level = $Currents
	_player.rider.shows_currents = true
	_player.rider.caught.connect(func(current: String) -> void: _say("Caught by " + current))
	_player.rider.released.connect(func(current: String) -> void: _say("Let go by " + current))
	_turret.target = $Player/Centre
	_turret.on_target.connect(_say.bind("The turret is on target"))
	_runner.target = $Turret
	_runner.action_event.connect(_on_action_event)
	$Hint.text = KEYS


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	match event.physical_keycode:
		KEY_E:
			_is_touring = false
			_runner.aiming = not _runner.aiming
		KEY_C:
			_player.is_crouching = not _player.is_crouching
			_runner.gait_set = "crouch" if _player.is_crouching else ""
		KEY_R:
			_runner.play_action("attack")
		KEY_ENTER when _runner.aiming:
			_runner.play_action("shoot")


func _physics_process(_delta: float) -> void:
	var keys := Input.get_vector("ui_right", "ui_left", "ui_down", "ui_up")
	keys += Vector2(_held(KEY_A) - _held(KEY_D), _held(KEY_W) - _held(KEY_S))
	_is_touring = _is_touring and keys == Vector2.ZERO
	var ahead := Vector2(-CAMERA_OFFSET.x, -CAMERA_OFFSET.z).normalized()
	var pushed := (ahead * keys.y + ahead.orthogonal() * keys.x).limit_length()
	_player.stick = _tour_stick() if _is_touring else pushed
	_player.is_running = Input.is_physical_key_pressed(KEY_SHIFT)
	_player.wants_jump = Input.is_physical_key_pressed(KEY_SPACE)
	if _is_touring:
		_runner.aiming = _player.position.distance_to($Turret.position) < TOUR_AIMS_WITHIN
	var feet := Vector3(_player.position.x, _runner.get_ride_height(), _player.position.z)
	$Camera.look_at_from_position(feet + CAMERA_OFFSET, feet + Vector3.UP)


func _on_action_event(action: StringName, event: StringName) -> void:
	_say("%s: %s" % [action, event])


func _tour_stick() -> Vector2:
	var place := Vector2(_player.position.x, _player.position.z)
	if _player.rider.is_riding() or place.distance_to(LIFT) < 0.2:
		return Vector2.ZERO
	var weave := 0.5 * sin(0.5 * place.y) if _player.is_surfing() and place.y < 50.0 else 0.0
	return place.direction_to(LIFT).rotated(weave)


func _held(key: Key) -> float:
	return float(Input.is_physical_key_pressed(key))


func _say(words: String) -> void:
	$Hint.text = KEYS + words
