extends "res://stair_body.gd"
## Ordinary movement code. The runner reads its motion by itself, so only the surfer and the rider
## are told anything.

const WALK_SPEED := 1.4
const CROUCH_SPEED := 1.0
const RUN_SPEED := 5.0
const SURF_SPEED := 10.0
const JUMP_SPEED := 4.5
const ACCELERATION := 12.0
const TURN_RATE := 10.0
const WATER := Rect2(-15, 24, 30, 36)

## Along the world's X and Z.
var stick := Vector2.ZERO
var is_running := false
var is_crouching := false
var wants_jump := false

@onready var rider: AnimtuneAirRider = $Centre/%AirRider
@onready var _surfer: AnimtuneBlendspace = $Surfer/%Blendspace


func is_surfing() -> bool:
	return WATER.has_point(Vector2(position.x, position.z))


func _physics_process(delta: float) -> void:
	var on_foot := CROUCH_SPEED if is_crouching else RUN_SPEED if is_running else WALK_SPEED
	var speed := SURF_SPEED if is_surfing() else on_foot
	var flat := Vector2(velocity.x, velocity.z).move_toward(stick * speed, ACCELERATION * delta)
	velocity = Vector3(flat.x, velocity.y, flat.y) + get_gravity() * delta
	if wants_jump and is_on_floor():
		velocity.y = JUMP_SPEED
		rider.reset()
	velocity = rider.carry(velocity, stick, delta)
	move_and_slide()

	var turn := angle_difference(rotation.y, atan2(flat.x, flat.y)) if flat.length() > 0.1 else 0.0
	rotation.y += turn * minf(TURN_RATE * delta, 1.0)
	$Runner.visible = not is_surfing()
	$Surfer.visible = is_surfing()
	_surfer.set("axes/lean", -TURN_RATE * turn)
	_surfer.set("axes/speed", flat.length())
