// Replays an export's test vectors through the library, and exits with 0 if every output matches. In the export's folder:
//
//     cc -std=c99 example.c -o example -L. -lanimtune -Wl,-rpath,. && ./example
//
// It also builds as C++. For a character, it then walks it up a slope as a game would: start from walk_up_a_slope().

#include "animtune.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <io.h>
#else
#include <dirent.h>
#endif

#define LONGEST_PATH 1024

static void fail(const char *file, const char *cause) {
    fprintf(stderr, "FAILED: %s: %s\n", file, cause);
    exit(1);
}

static void check(AnimtuneStatus status, const char *file) {
    if (status != ANIMTUNE_STATUS_OK) fail(file, animtune_last_error());
}

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory) fail("example", "there is not enough memory");
    return memory;
}

// All of a file, with a NUL after it.
static char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0 || ftell(file) < 0) fail(path, "it cannot be read");
    *size = (size_t)ftell(file);
    char *bytes = (char *)allocate(*size, 1);
    rewind(file);
    if (fread(bytes, 1, *size, file) != *size) fail(path, "it cannot be read");
    fclose(file);
    return bytes;
}

static AnimtunePreset *load_preset(const char *path) {
    AnimtunePreset *preset;
    size_t size;
    char *bytes = read_file(path, &size);
    check(animtune_preset_new(bytes, size, &preset), path);
    free(bytes);
    return preset;
}

static AnimtuneBody *load_body(const char *path) {
    AnimtuneBody *body;
    size_t size;
    char *bytes = read_file(path, &size);
    check(animtune_body_new(bytes, size, &body), path);
    free(bytes);
    return body;
}

// ---- A character, as a game plays it ----

// In a game, this is a ray cast. `user` points at how far the slope rises for each metre along Z.
static bool slope(void *user, const AnimtuneVec3 *from, float depth, AnimtuneSurface *hit) {
    float rise = *(const float *)user;
    hit->point = *from;
    hit->point.y = rise * from->z;
    hit->normal.z = -rise;
    return hit->point.y <= from->y && from->y - hit->point.y <= depth;
}

static void walk_up_a_slope(const AnimtunePreset *preset, const AnimtuneBody *body, const char *file) {
    const float dt = 1.0f / 60.0f;
    float rise = 0.2f;
    size_t joints, feet, footfalls = 0;
    AnimtuneAnimator *animator;
    check(animtune_animator_new(preset, body, &animator), file);
    check(animtune_body_joint_count(body, &joints), file);
    check(animtune_animator_count(animator, ANIMTUNE_FEET, &feet), file);
    AnimtuneMatrix *world_from_joint = (AnimtuneMatrix *)allocate(joints, sizeof(AnimtuneMatrix));

    AnimtuneInput input;
    memset(&input, 0, sizeof input);
    input.velocity.z = 1.5f;
    for (int frame = 0; frame < 240; frame++) {
        // The game moves the character, and the animator follows.
        input.position.z += input.velocity.z * dt;
        input.position.y = rise * input.position.z;
        check(animtune_animator_step_over(animator, &input, slope, &rise, dt), file);

        // These skin the mesh.
        check(animtune_animator_matrices(animator, world_from_joint, joints), file);
        for (size_t index = 0; index < feet; index++) {
            AnimtuneFoot foot;
            check(animtune_animator_foot(animator, index, &foot), file);
            if (foot.landed) footfalls++;
        }
    }
    printf("    %d joints went %.1f m up a slope, in %d steps\n", (int)joints, input.position.z, (int)footfalls);
    free(world_from_joint);
    animtune_animator_free(animator);
}

// ---- The test vectors ----

// Cuts the next cell out of CSV text, in place, and takes its quotes off.
static char *next_cell(char **text, bool *ends_row) {
    char *cell = *text, *from = *text, *to = *text;
    bool is_quoted = false;
    for (; *from && (is_quoted || (*from != ',' && *from != '\n')); from++) {
        if (*from == '"' && is_quoted && from[1] == '"') *to++ = *from++;
        else if (*from == '"') is_quoted = !is_quoted;
        else if (is_quoted || *from != '\r') *to++ = *from;
    }
    *ends_row = *from != ',';
    *text = *from ? from + 1 : from;
    *to = '\0';
    return cell;
}

typedef struct {
    const char *file;
    char *text;
    bool ends_row;
    // What the level answered in this step, and has not yet been asked again.
    char *heights;
} Vectors;

static char *take_cell(Vectors *vectors) {
    if (vectors->ends_row) fail(vectors->file, "a row is cut short");
    return next_cell(&vectors->text, &vectors->ends_row);
}

// An empty cell is NAN.
static float take_number(Vectors *vectors) {
    char *cell = take_cell(vectors), *end;
    float number = strtof(cell, &end);
    if (*end) fail(vectors->file, "a cell is not a number");
    return *cell ? number : NAN;
}

static void take_names(Vectors *vectors, const AnimtuneController *controller, uint32_t list, const char *prefix) {
    size_t count;
    check(animtune_controller_count(controller, list, &count), vectors->file);
    for (size_t index = 0; index < count; index++) {
        const char *name, *column = take_cell(vectors);
        check(animtune_controller_name(controller, list, index, &name), vectors->file);
        if (strncmp(column, prefix, strlen(prefix)) != 0 || strcmp(column + strlen(prefix), name) != 0)
            fail(vectors->file, "its columns are not this preset's; export both again");
    }
}

static bool recorded_ground(void *user, const AnimtuneVec3 *from, float depth, AnimtuneSurface *hit) {
    Vectors *vectors = (Vectors *)user;
    char *word = vectors->heights + strspn(vectors->heights, " "), *end;
    (void)from;
    (void)depth;
    hit->point.y = strtof(word, &end);
    vectors->heights = word + strcspn(word, " ");
    return end != word;
}

static double gap_between(double actual, double wanted, const char *name) {
    double gap = actual > wanted ? actual - wanted : wanted - actual;
    bool is_phase = strcmp(name, "phase") == 0 || strcmp(name, "idle_phase") == 0;
    return is_phase && gap > 0.5 && gap <= 1 ? 1 - gap : gap;
}

static void replay(AnimtuneController *controller, const char *file) {
    size_t size, inputs, outputs;
    char *text = read_file(file, &size);
    Vectors vectors = {file, strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text, false, NULL};
    if (strcmp(take_cell(&vectors), "dt") != 0) fail(file, "these are not test vectors");
    take_names(&vectors, controller, ANIMTUNE_INPUTS, "in.");
    bool has_level = strncmp(vectors.text, "ground,", 7) == 0;
    if (has_level) {
        take_cell(&vectors);
        check(animtune_controller_set_ground(controller, recorded_ground, &vectors), file);
    }
    take_names(&vectors, controller, ANIMTUNE_OUTPUTS, "out.");

    check(animtune_controller_count(controller, ANIMTUNE_INPUTS, &inputs), file);
    check(animtune_controller_count(controller, ANIMTUNE_OUTPUTS, &outputs), file);
    float *given = (float *)allocate(inputs, sizeof(float)), *actual = (float *)allocate(outputs, sizeof(float));
    int steps = 0;
    double worst = 0;
    for (; vectors.text[strspn(vectors.text, "\r\n")]; steps++) {
        if (!vectors.ends_row) fail(file, "a row has more cells than the preset has channels");
        vectors.ends_row = false;
        float dt = take_number(&vectors);
        for (size_t index = 0; index < inputs; index++) given[index] = take_number(&vectors);
        if (has_level) vectors.heights = take_cell(&vectors);
        check(animtune_controller_step(controller, given, inputs, dt), file);
        check(animtune_controller_outputs(controller, actual, outputs), file);
        for (size_t index = 0; index < outputs; index++) {
            const char *name;
            check(animtune_controller_name(controller, ANIMTUNE_OUTPUTS, index, &name), file);
            double wanted = take_number(&vectors), gap = gap_between(actual[index], wanted, name);
            // Past 2,500, a float's own steps come near the tolerance.
            if (!(gap <= 1e-3 || gap <= 4e-7 * (wanted < 0 ? -wanted : wanted))) {
                fprintf(stderr, "step %d: %s is %.9g, and should be %.9g\n", steps, name, actual[index], wanted);
                fail(file, "an output differs");
            }
            if (gap > worst) worst = gap;
        }
    }
    if (steps == 0) fail(file, "it has no steps");
    printf("ok: %s: %d steps, largest difference %.1e\n", file, steps, worst);
    free(given);
    free(actual);
    free(text);
}

// `name` is a file in vectors/. Gives whether it is a PRESET.SECTION.csv, and has been played.
static bool play_vectors(const char *name) {
    char stem[LONGEST_PATH], preset_path[LONGEST_PATH + 8], body_path[LONGEST_PATH + 8], path[LONGEST_PATH + 8];
    size_t length = strlen(name);
    if (length < 4 || length >= LONGEST_PATH || strcmp(name + length - 4, ".csv") != 0) return false;
    memcpy(stem, name, length - 4);
    stem[length - 4] = '\0';
    char *section = strrchr(stem, '.');
    if (!section) return false;
    *section++ = '\0';
    snprintf(preset_path, sizeof preset_path, "%s.json", stem);
    snprintf(body_path, sizeof body_path, "%s.body", stem);
    snprintf(path, sizeof path, "vectors/%s", name);

    AnimtunePreset *preset = load_preset(preset_path);
    AnimtuneBody *body = strcmp(section, "character") == 0 ? load_body(body_path) : NULL;
    AnimtuneController *controller;
    if (body) check(animtune_controller_new_character(preset, body, &controller), path);
    else check(animtune_controller_new(preset, section, &controller), path);
    replay(controller, path);
    if (body) walk_up_a_slope(preset, body, preset_path);
    animtune_controller_free(controller);
    animtune_body_free(body);
    animtune_preset_free(preset);
    return true;
}

int main(void) {
    int played = 0;
#ifdef _WIN32
    struct _finddata_t entry;
    intptr_t folder = _findfirst("vectors/*.csv", &entry);
    for (bool is_found = folder != -1; is_found; is_found = _findnext(folder, &entry) == 0) played += play_vectors(entry.name);
    if (folder != -1) _findclose(folder);
#else
    DIR *folder = opendir("vectors");
    for (struct dirent *entry; folder && (entry = readdir(folder)) != NULL;) played += play_vectors(entry->d_name);
    if (folder) closedir(folder);
#endif
    if (played == 0) fail("vectors", "there are none; run this in the export's folder");
    return 0;
}
