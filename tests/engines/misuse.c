// Calls each of the library's functions wrongly, and then rightly for as many frames as its argument says.

#include "animtune.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST 128

static void expect(AnimtuneStatus status, AnimtuneStatus wanted, const char *words, const char *call) {
    if (status == wanted && strstr(animtune_last_error(), words)) return;
    fprintf(stderr, "%s gave %d: %s\n", call, (int)status, animtune_last_error());
    exit(1);
}

#define OK(call) expect(call, ANIMTUNE_STATUS_OK, "", #call)
#define FAILS(kind, words, call) expect(call, ANIMTUNE_STATUS_##kind, words, #call)
#define LACKS(name, call) FAILS(NULL_POINTER, "`" name "` is NULL", call)
#define HOLDS(condition) expect((condition) ? ANIMTUNE_STATUS_OK : ANIMTUNE_STATUS_INTERNAL, ANIMTUNE_STATUS_OK, "", #condition)

static char bytes[1 << 23];
static AnimtunePreset *preset;
static AnimtuneBody *body;
static AnimtuneAnimator *animator;
static AnimtuneController *character, *aim;
static AnimtuneJoint joints[MOST];
static AnimtuneMatrix matrices[MOST];
static AnimtuneTransform locals[MOST];
static AnimtuneInput input;
static AnimtuneFrame frame;
static AnimtuneState state;
static float cells[MOST];
static size_t count, found, inputs, outputs;
static const char *name;
static bool answer;

static size_t read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    return size;
}

static bool floor_at_zero(void *user, const AnimtuneVec3 *from, float depth, AnimtuneSurface *hit) {
    (void)user;
    hit->point.y = 0;
    return from->y >= 0 && from->y <= depth;
}

static bool nonsense(void *user, const AnimtuneVec3 *from, float depth, AnimtuneSurface *hit) {
    (void)user;
    (void)from;
    (void)depth;
    hit->point.y = hit->normal.x = hit->velocity.z = NAN;
    return true;
}

static void files(void) {
    size_t size = read_file("hero.json");
    preset = (AnimtunePreset *)bytes;
    FAILS(BAD_PRESET, "", animtune_preset_new(bytes, size / 2, &preset));
    HOLDS(preset == NULL);
    LACKS("bytes", animtune_preset_new(NULL, size, &preset));
    LACKS("out", animtune_preset_new(bytes, size, NULL));
    FAILS(BAD_NUMBER, "long", animtune_preset_new(bytes, (size_t)-1, &preset));
    FAILS(BAD_BODY, "body", animtune_body_new(bytes, size, &body));
    OK(animtune_preset_new(bytes, size, &preset));

    size = read_file("hero.body");
    FAILS(BAD_BODY, "", animtune_body_new(bytes, size - 1, &body));
    FAILS(BAD_BODY, "", animtune_body_new(bytes, 0, &body));
    LACKS("bytes", animtune_body_new(NULL, size, &body));
    OK(animtune_body_new(bytes, size, &body));
    LACKS("body", animtune_body_joint_count(NULL, &count));
    OK(animtune_body_joint_count(body, &count));
    HOLDS(count > 20 && count < MOST);
    FAILS(NOT_FOUND, "no joint", animtune_body_joint(body, count, joints));
    for (size_t joint = 0; joint < count; joint++) OK(animtune_body_joint(body, joint, &joints[joint]));
    LACKS("name", animtune_body_find_joint(body, NULL, &found));
    FAILS(NOT_FOUND, "tail", animtune_body_find_joint(body, "tail\xff", &found));
    OK(animtune_body_find_joint(body, "head", &found));
    HOLDS(strcmp(joints[found].name, "head") == 0);
}

static void stepping(void) {
    AnimtuneFoot foot;
    AnimtuneEvent event;
    LACKS("preset", animtune_animator_new(NULL, body, &animator));
    LACKS("body", animtune_animator_new(preset, NULL, &animator));
    OK(animtune_animator_new(preset, body, &animator));
    LACKS("animator", animtune_animator_step(NULL, &input, 0.1f));
    LACKS("input", animtune_animator_step(animator, NULL, 0.1f));
    LACKS("ground", animtune_animator_step_over(animator, &input, NULL, NULL, 0.1f));
    FAILS(BAD_NUMBER, "`dt`", animtune_animator_step(animator, &input, -1));
    input.yaw = NAN;
    FAILS(BAD_NUMBER, "`yaw`", animtune_animator_step(animator, &input, 0.1f));
    input.yaw = 0;
    input.controls.gait_set = 99;
    FAILS(NOT_FOUND, "set of gaits", animtune_animator_step(animator, &input, 0.1f));
    input.controls.gait_set = 0;
    OK(animtune_animator_step_over(animator, &input, nonsense, NULL, 0.1f));

    matrices[0].m[0] = 7;
    FAILS(SHORT_BUFFER, "are needed", animtune_animator_matrices(animator, matrices, count - 1));
    HOLDS(matrices[0].m[0] == 7);
    LACKS("out", animtune_animator_matrices(animator, NULL, count));
    OK(animtune_animator_matrices(animator, matrices, count));
    HOLDS(matrices[found].m[13] > 1.4f && matrices[found].m[13] < 1.8f);
    FAILS(SHORT_BUFFER, "", animtune_animator_pose(animator, locals, 0));
    LACKS("out", animtune_animator_state(animator, NULL));
    FAILS(NOT_FOUND, "no foot 2", animtune_animator_foot(animator, 2, &foot));
    FAILS(NOT_FOUND, "", animtune_animator_event(animator, 0, &event));

    FAILS(NOT_FOUND, "no action 99", animtune_animator_play(animator, 99));
    FAILS(NOT_FOUND, "no action 99", animtune_animator_stop(animator, 99));
    FAILS(NOT_FOUND, "no list", animtune_animator_count(animator, ANIMTUNE_INPUTS, &found));
    FAILS(NOT_FOUND, "", animtune_animator_name(animator, ANIMTUNE_FEET, 2, &name));
    FAILS(NOT_FOUND, "attack", animtune_animator_find(animator, ANIMTUNE_ACTIONS, "dance", &found));
    OK(animtune_animator_find(animator, ANIMTUNE_ACTIONS, "attack", &found));
    OK(animtune_animator_play(animator, found));
    LACKS("preset", animtune_animator_retune(animator, NULL, body));
    OK(animtune_animator_retune(animator, preset, body));
    OK(animtune_animator_is_playing(animator, found, &answer));
    HOLDS(answer);
}

static void following(void) {
    FAILS(BAD_NUMBER, "scale of zero", animtune_animator_follow(animator, &frame, floor_at_zero, NULL, 0.1f, locals, MOST));
    for (int axis = 0; axis < 4; axis++) frame.world_from_skeleton.m[5 * axis] = 1;
    FAILS(BAD_SKELETON, "bind first", animtune_animator_follow(animator, &frame, floor_at_zero, NULL, 0.1f, locals, MOST));
    FAILS(BAD_SKELETON, "bind first", animtune_animator_tick(animator, &frame.world_from_skeleton, 0.1f));
    LACKS("bones", animtune_animator_bind(animator, NULL, count));
    FAILS(BAD_SKELETON, "", animtune_animator_bind(animator, joints, 0));
    int32_t parent = joints[1].parent;
    joints[1].parent = 1000;
    FAILS(BAD_SKELETON, "parent", animtune_animator_bind(animator, joints, count));
    joints[1].parent = parent;
    OK(animtune_animator_bind(animator, joints, count));
    FAILS(NOT_FOUND, "no bone", animtune_animator_poses_bone(animator, count, &answer));
    LACKS("world_from_skeleton", animtune_animator_tick(animator, NULL, 0.1f));
    LACKS("frame", animtune_animator_follow(animator, NULL, floor_at_zero, NULL, 0.1f, locals, MOST));
    LACKS("bones", animtune_animator_follow(animator, &frame, floor_at_zero, NULL, 0.1f, NULL, MOST));
    FAILS(SHORT_BUFFER, "`bones`", animtune_animator_follow(animator, &frame, floor_at_zero, NULL, 0.1f, locals, count - 1));
}

static void controllers(void) {
    FAILS(NOT_FOUND, "wings", animtune_controller_new(preset, "wings", &aim));
    FAILS(BAD_PRESET, "air", animtune_controller_new(preset, "air", &aim));
    FAILS(BAD_PRESET, "needs its body", animtune_controller_new(preset, "character", &aim));
    OK(animtune_controller_new(preset, "aim", &aim));
    LACKS("body", animtune_controller_new_character(preset, NULL, &character));
    OK(animtune_controller_new_character(preset, body, &character));
    FAILS(BAD_PRESET, "needs its body", animtune_controller_retune(character, preset));
    FAILS(BAD_PRESET, "no character", animtune_controller_retune_character(aim, preset, body));
    FAILS(BAD_PRESET, "air", animtune_controller_set_ground(aim, floor_at_zero, NULL));
    OK(animtune_controller_retune(aim, preset));
    OK(animtune_controller_retune_character(character, preset, body));
    OK(animtune_controller_count(character, ANIMTUNE_INPUTS, &inputs));
    OK(animtune_controller_count(character, ANIMTUNE_OUTPUTS, &outputs));
    FAILS(NOT_FOUND, "no output", animtune_controller_name(character, ANIMTUNE_OUTPUTS, outputs, &name));
    FAILS(NOT_FOUND, "velocity_x", animtune_controller_find(character, ANIMTUNE_INPUTS, "speed", &found));
    FAILS(SHORT_BUFFER, "`inputs`", animtune_controller_step(character, cells, inputs - 1, 0.1f));
    LACKS("inputs", animtune_controller_step(character, NULL, inputs, 0.1f));
    cells[0] = INFINITY;
    FAILS(BAD_NUMBER, "inf", animtune_controller_step(character, cells, inputs, 0.1f));
    FAILS(SHORT_BUFFER, "`out`", animtune_controller_outputs(character, cells, outputs - 1));
}

static void play(int frames) {
    float values[MOST];
    for (size_t cell = 0; cell < inputs; cell++) cells[cell] = cell == 0 ? 2 : NAN;
    frame.controls.aiming = true;
    frame.controls.target.z = 20;
    for (int step = 0; step < frames; step++) {
        frame.world_from_skeleton.m[14] += 0.04f;
        frame.feet_only = step % 100 > 80;
        if (step % 50 == 0) OK(animtune_animator_play(animator, 0));
        OK(animtune_animator_tick(animator, &frame.world_from_skeleton, 0.02f));
        OK(animtune_animator_follow(animator, &frame, floor_at_zero, NULL, 0.02f, locals, count));
        OK(animtune_animator_state(animator, &state));
        OK(animtune_animator_matrices(animator, matrices, count));
        OK(animtune_controller_step(character, cells, inputs, 0.02f));
        OK(animtune_controller_outputs(character, values, MOST));
    }
}

int main(int argument_count, char **arguments) {
    AnimtuneAnimator *clone;
    files();
    stepping();
    following();
    controllers();

    // Handles do not depend on each other.
    LACKS("animator", animtune_animator_clone(NULL, &clone));
    OK(animtune_animator_clone(animator, &clone));
    animtune_animator_free(animator);
    animtune_preset_free(preset);
    animtune_body_free(body);
    animator = clone;
    play(argument_count > 1 ? atoi(arguments[1]) : 100);

    animtune_animator_free(animator);
    animtune_controller_free(character);
    animtune_controller_free(aim);
    animtune_animator_free(NULL);
    animtune_controller_free(NULL);
    animtune_preset_free(NULL);
    animtune_body_free(NULL);
    return 0;
}
