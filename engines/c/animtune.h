// animtune: plays the presets that animtune exports. This header is generated from the library's source.
//
// Space is glTF's: metres, right-handed, with Y up. A yaw is in degrees about Y, and 0 faces +Z. Text is UTF-8.
//
// A function that can fail gives a status, and animtune_last_error() then says why. It has changed nothing, except that a
// handle that it was to make is set to NULL. A NULL is an error wherever a pointer is taken, but the _free functions pass
// over one, and `user` is yours. A buffer comes with its capacity in elements, and one that is too short is an error.
//
// Handles do not depend on each other, so they may be freed in any order. Any thread may use a handle, and several may read
// one at once through const pointers. Steps and reads do not allocate. Later versions add functions, and change no struct.

#ifndef ANIMTUNE_H
#define ANIMTUNE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A controller's input channels.
#define ANIMTUNE_INPUTS 0

// A controller's output channels.
#define ANIMTUNE_OUTPUTS 1

// An animator's actions.
#define ANIMTUNE_ACTIONS 2

// The events of all of an animator's actions, one action after another.
#define ANIMTUNE_EVENTS 3

// An animator's other sets of gaits.
#define ANIMTUNE_GAIT_SETS 4

// The blendspace's axes that the game sets for an animator.
#define ANIMTUNE_AXES 5

// The joints that an animator stands on.
#define ANIMTUNE_FEET 6

// How a call ended. Later versions may add codes, so compare with ANIMTUNE_STATUS_OK.
typedef enum AnimtuneStatus {
    // It was done.
    ANIMTUNE_STATUS_OK = 0,
    // A pointer is NULL.
    ANIMTUNE_STATUS_NULL_POINTER = 1,
    // A buffer is too short.
    ANIMTUNE_STATUS_SHORT_BUFFER = 2,
    // A number is NaN, infinite or out of its range.
    ANIMTUNE_STATUS_BAD_NUMBER = 3,
    // Nothing has this name or this index.
    ANIMTUNE_STATUS_NOT_FOUND = 4,
    // The preset cannot be read, lacks the section, or is not this body's.
    ANIMTUNE_STATUS_BAD_PRESET = 5,
    // The body is damaged, or is from a newer animtune.
    ANIMTUNE_STATUS_BAD_BODY = 6,
    // The bones are not the body's, or none have been bound.
    ANIMTUNE_STATUS_BAD_SKELETON = 7,
    // The library itself is at fault. Free the handles that the call was given.
    ANIMTUNE_STATUS_INTERNAL = 8,
} AnimtuneStatus;

// One character's state. The game moves the character, and this poses it.
typedef struct AnimtuneAnimator AnimtuneAnimator;

// A character's skeleton and clips, which a crowd shares.
typedef struct AnimtuneBody AnimtuneBody;

// One section of a preset, which turns input channels into output channels. They are the columns that `animtune simulate` prints.
typedef struct AnimtuneController AnimtuneController;

// The settings that animtune exported.
typedef struct AnimtunePreset AnimtunePreset;

// A point or a direction.
typedef struct AnimtuneVec3 {
    float x;
    float y;
    float z;
} AnimtuneVec3;

// What a character is doing, wherever it is. With every field zero it does not aim, and its feet hold the ground.
typedef struct AnimtuneControls {
    // The point in the world to aim at, while `aiming`. With no weapon, it looks there.
    struct AnimtuneVec3 target;
    // The values of ANIMTUNE_AXES, in their order.
    float axes[6];
    // From 0 to 1: how far the feet are left as the clips have them.
    float feet_fade;
    // 0 is the usual set of gaits, and 1 is the first of ANIMTUNE_GAIT_SETS.
    uint32_t gait_set;
    bool aiming;
    // Whether the game knows it to be off the ground. With a ground callback, jumps and falls are noticed without it.
    bool in_air;
    // Whether it has just been put where it is, so that its feet should not walk there.
    bool teleported;
} AnimtuneControls;

// Where a character is at the end of a step.
typedef struct AnimtuneInput {
    // The point on the ground that it stands over, in the world.
    struct AnimtuneVec3 position;
    // Where its body faces, whichever way the model's file does.
    float yaw;
    // Over the ground, in the world, in metres a second. Leave a moving platform's own velocity out.
    struct AnimtuneVec3 velocity;
    struct AnimtuneControls controls;
} AnimtuneInput;

// Where a ray meets the ground, in the world.
typedef struct AnimtuneSurface {
    struct AnimtuneVec3 point;
    // Out of the surface. It is straight up until you set it.
    struct AnimtuneVec3 normal;
    // How that place moves, on a moving platform. It is zero until you set it.
    struct AnimtuneVec3 velocity;
} AnimtuneSurface;

// Casts a ray straight down from `from`, through the character itself. If it meets ground within `depth`, it fills `hit`
// in and gives true. It is called on the thread that steps, about five times a frame. It must return, so it may not throw,
// and it must not use the handle that is being stepped.
typedef bool (*AnimtuneGround)(void *user, const struct AnimtuneVec3 *from, float depth, struct AnimtuneSurface *hit);

// A rotation, as a unit quaternion.
typedef struct AnimtuneQuat {
    float x;
    float y;
    float z;
    float w;
} AnimtuneQuat;

// A joint's place in its parent's space: scaled, then turned, then moved.
typedef struct AnimtuneTransform {
    struct AnimtuneVec3 translation;
    struct AnimtuneQuat rotation;
    struct AnimtuneVec3 scale;
} AnimtuneTransform;

// One joint of a body, or one bone of your own skeleton.
typedef struct AnimtuneJoint {
    const char *name;
    // Its parent's index, which may be higher than its own, or -1 for a root.
    int32_t parent;
    struct AnimtuneTransform rest;
} AnimtuneJoint;

// A 4 by 4 matrix, column by column as in glTF and OpenGL, so that 12, 13 and 14 are its translation.
typedef struct AnimtuneMatrix {
    float m[16];
} AnimtuneMatrix;

// Where an engine has put a skeleton in this frame. Lengths are the world's, whatever the character's scale.
typedef struct AnimtuneFrame {
    // The matrix of the space above the root bones. It gives the character's place, facing and size.
    struct AnimtuneMatrix world_from_skeleton;
    // If `has_velocity`: the velocity over the ground. Otherwise that is read from how the skeleton moves.
    struct AnimtuneVec3 velocity;
    struct AnimtuneControls controls;
    bool has_velocity;
    // Whether the game's capsule stands. Its lowest point hovers over a slope or a stair, so the body is then put on the ground.
    bool on_floor;
    // Turns the body the way that it goes, for a game that does not turn it.
    bool turns_toward_velocity;
    // Keeps the pose that the bones come with, and only pins its feet and stands them on the ground.
    bool feet_only;
} AnimtuneFrame;

// A character after a step. Places are in the world.
typedef struct AnimtuneState {
    // Where the node that holds the model goes. Under it, the pose gives the matrices.
    struct AnimtuneMatrix world_from_model;
    // While `has_shot`: where a shot starts. That is the muzzle, unless the target is nearer.
    struct AnimtuneVec3 shot_origin;
    // The unit direction from there through the target, however far the pose has still to turn.
    struct AnimtuneVec3 shot_direction;
    // Where the body faces. It is the input's yaw, unless the body has stepped round to aim.
    float yaw;
    // The height of the smooth line that the hips ride over, for a camera to follow on stairs.
    float ride_height;
    // From 0 to 1: how far the aim has faded in.
    float aim_weight;
    // From 0 to 1: how far through its stride it is.
    float phase;
    // If `has_landed`: how fast it was falling, in metres a second.
    float landing_speed;
    // How many events the step passed. Read each with animtune_animator_event.
    uint32_t event_count;
    // Whether it is aiming.
    bool has_shot;
    // Whether it came down on the ground in the step.
    bool has_landed;
    bool in_air;
} AnimtuneState;

// What one of ANIMTUNE_FEET is doing.
typedef struct AnimtuneFoot {
    // Where it last landed, in the world, and the ground's normal there.
    struct AnimtuneVec3 place;
    struct AnimtuneVec3 normal;
    // Whether it stands on the ground.
    bool planted;
    // Whether it landed in the last step.
    bool landed;
} AnimtuneFoot;

// An event that a step has passed, by its indices in ANIMTUNE_ACTIONS and ANIMTUNE_EVENTS.
typedef struct AnimtuneEvent {
    size_t action;
    size_t event;
} AnimtuneEvent;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Compiles a preset's character for its body. It stands at the origin until the first step.
enum AnimtuneStatus animtune_animator_new(const struct AnimtunePreset *preset,
                                          const struct AnimtuneBody *body,
                                          struct AnimtuneAnimator **out);

// Another character in the same state, with the same bones. For a crowd it is much faster than compiling each.
enum AnimtuneStatus animtune_animator_clone(const struct AnimtuneAnimator *animator, struct AnimtuneAnimator **out);

// Frees an animator.
void animtune_animator_free(struct AnimtuneAnimator *animator);

// Takes a new export and keeps the state, so that nothing pops. Look its names and their indices up again afterward.
enum AnimtuneStatus animtune_animator_retune(struct AnimtuneAnimator *animator,
                                             const struct AnimtunePreset *preset,
                                             const struct AnimtuneBody *body);

// Advances by `dt` seconds, on level ground at the height of the input's position. A `dt` of 0 is a jump in the input.
enum AnimtuneStatus animtune_animator_step(struct AnimtuneAnimator *animator,
                                           const struct AnimtuneInput *input,
                                           float dt);

// As animtune_animator_step, with the feet on the game's own ground. `user` is passed to `ground`.
enum AnimtuneStatus animtune_animator_step_over(struct AnimtuneAnimator *animator,
                                                const struct AnimtuneInput *input,
                                                AnimtuneGround ground,
                                                void *user,
                                                float dt);

// Starts one of ANIMTUNE_ACTIONS. One that plays once interrupts the others of that kind.
enum AnimtuneStatus animtune_animator_play(struct AnimtuneAnimator *animator, size_t action);

// Fades an action out.
enum AnimtuneStatus animtune_animator_stop(struct AnimtuneAnimator *animator, size_t action);

// Whether an action has been started, and has neither ended nor been stopped.
enum AnimtuneStatus animtune_animator_is_playing(const struct AnimtuneAnimator *animator, size_t action, bool *out);

// How many names a list has. `list` is ANIMTUNE_ACTIONS, _EVENTS, _GAIT_SETS, _AXES or _FEET.
enum AnimtuneStatus animtune_animator_count(const struct AnimtuneAnimator *animator, uint32_t list, size_t *out);

// One name of a list. It holds until the animator is retuned or freed.
enum AnimtuneStatus animtune_animator_name(const struct AnimtuneAnimator *animator,
                                           uint32_t list,
                                           size_t index,
                                           const char **out);

// The index of a name in a list.
enum AnimtuneStatus animtune_animator_find(const struct AnimtuneAnimator *animator,
                                           uint32_t list,
                                           const char *name,
                                           size_t *out);

// Compiles a section: "locomotion", "aim", "blendspace", "air", "hierarchy" or "easing".
enum AnimtuneStatus animtune_controller_new(const struct AnimtunePreset *preset,
                                            const char *section,
                                            struct AnimtuneController **out);

// Compiles the "character" section, which goes where its velocity leads, as in a take. A game that moves its own character
// needs only an animator.
enum AnimtuneStatus animtune_controller_new_character(const struct AnimtunePreset *preset,
                                                      const struct AnimtuneBody *body,
                                                      struct AnimtuneController **out);

// Frees a controller.
void animtune_controller_free(struct AnimtuneController *controller);

// Takes a new export and keeps the state, so that nothing pops. Look its channels up again afterward.
enum AnimtuneStatus animtune_controller_retune(struct AnimtuneController *controller,
                                               const struct AnimtunePreset *preset);

// As animtune_controller_retune, for the "character" section.
enum AnimtuneStatus animtune_controller_retune_character(struct AnimtuneController *controller,
                                                         const struct AnimtunePreset *preset,
                                                         const struct AnimtuneBody *body);

// For "air": what its simple character stands on, in place of the plane y = 0. `ground` is asked with a depth of INFINITY
// in each later step, so `user` must last as long as the controller.
enum AnimtuneStatus animtune_controller_set_ground(struct AnimtuneController *controller,
                                                   AnimtuneGround ground,
                                                   void *user);

// Advances by `dt` seconds, with a number for each of ANIMTUNE_INPUTS. NAN is the input's default, or an event that does
// not fire. A `dt` of 0 is a jump in the input.
enum AnimtuneStatus animtune_controller_step(struct AnimtuneController *controller,
                                             const float *inputs,
                                             size_t count,
                                             float dt);

// A number for each of ANIMTUNE_OUTPUTS, as the last step has left them.
enum AnimtuneStatus animtune_controller_outputs(const struct AnimtuneController *controller,
                                                float *out,
                                                size_t capacity);

// How many channels a list has. `list` is ANIMTUNE_INPUTS or ANIMTUNE_OUTPUTS.
enum AnimtuneStatus animtune_controller_count(const struct AnimtuneController *controller, uint32_t list, size_t *out);

// One channel's name. It holds until the controller is retuned or freed.
enum AnimtuneStatus animtune_controller_name(const struct AnimtuneController *controller,
                                             uint32_t list,
                                             size_t index,
                                             const char **out);

// The index of the channel that has a name.
enum AnimtuneStatus animtune_controller_find(const struct AnimtuneController *controller,
                                             uint32_t list,
                                             const char *name,
                                             size_t *out);

// Reads the `size` bytes of a PRESET.json, which need not end with a NUL. They are not kept.
enum AnimtuneStatus animtune_preset_new(const void *bytes, size_t size, struct AnimtunePreset **out);

// Frees a preset.
void animtune_preset_free(struct AnimtunePreset *preset);

// Reads the `size` bytes of a PRESET.body. They are not kept.
enum AnimtuneStatus animtune_body_new(const void *bytes, size_t size, struct AnimtuneBody **out);

// Frees a body. Its animators keep what they need of it.
void animtune_body_free(struct AnimtuneBody *body);

// How many joints it has. They are all the nodes of the model, in its file's order.
enum AnimtuneStatus animtune_body_joint_count(const struct AnimtuneBody *body, size_t *out);

// One joint, in the model's own units. Its name holds until the body is freed.
enum AnimtuneStatus animtune_body_joint(const struct AnimtuneBody *body, size_t index, struct AnimtuneJoint *out);

// The index of the joint that has a name.
enum AnimtuneStatus animtune_body_find_joint(const struct AnimtuneBody *body, const char *name, size_t *out);

// Finds the body's joints among your own `count` bones, at rest, for animtune_animator_follow. They may have other names,
// units and axes, as an engine's import gives them, but their space must be right-handed. They are not kept.
enum AnimtuneStatus animtune_animator_bind(struct AnimtuneAnimator *animator,
                                           const struct AnimtuneJoint *bones,
                                           size_t count);

// Whether one of the bound bones is a joint of the body. The others are left alone.
enum AnimtuneStatus animtune_animator_poses_bone(const struct AnimtuneAnimator *animator, size_t bone, bool *out);

// For a game that moves the skeleton in physics ticks, and draws it there with no interpolation: call it after each tick,
// which lasts `dt` seconds. The speed is then right at any frame rate.
enum AnimtuneStatus animtune_animator_tick(struct AnimtuneAnimator *animator,
                                           const struct AnimtuneMatrix *world_from_skeleton,
                                           float dt);

// Advances by a frame of `dt` seconds, in place of animtune_animator_step_over, and sets each of the bound bones that is a
// joint, in its parent's space. Until `ground` has hit something, the ground is taken to be level.
enum AnimtuneStatus animtune_animator_follow(struct AnimtuneAnimator *animator,
                                             const struct AnimtuneFrame *frame,
                                             AnimtuneGround ground,
                                             void *user,
                                             float dt,
                                             struct AnimtuneTransform *bones,
                                             size_t capacity);

// Each of the body's joints' matrices to the world, after animtune_animator_step or _step_over. To skin a mesh, multiply
// each by the joint's inverse bind matrix.
enum AnimtuneStatus animtune_animator_matrices(const struct AnimtuneAnimator *animator,
                                               struct AnimtuneMatrix *out,
                                               size_t capacity);

// Each of the body's joints in its parent's space, in the model's own units.
enum AnimtuneStatus animtune_animator_pose(const struct AnimtuneAnimator *animator,
                                           struct AnimtuneTransform *out,
                                           size_t capacity);

// The rest of what the last step has left.
enum AnimtuneStatus animtune_animator_state(const struct AnimtuneAnimator *animator, struct AnimtuneState *out);

// One foot, by its index in ANIMTUNE_FEET.
enum AnimtuneStatus animtune_animator_foot(const struct AnimtuneAnimator *animator,
                                           size_t index,
                                           struct AnimtuneFoot *out);

// One of the events that the last step passed. `index` is below the state's `event_count`.
enum AnimtuneStatus animtune_animator_event(const struct AnimtuneAnimator *animator,
                                            size_t index,
                                            struct AnimtuneEvent *out);

// Why this thread's last call that failed did so, or empty text. It holds until another fails on this thread.
const char *animtune_last_error(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ANIMTUNE_H */
