/* Baked skins, played by the console runtime, against hard skinning worked out in doubles. */
#include "ps1/console/animator.h"
#include "ps1/console/host/model_check.h"
#include "ps1/console/host/model_write.h"
#include "runtime/base/algebra.h"
#include "runtime/clip/evaluate.h"
#include "support/mesh_fixture.h"
#include "support/rig.h"
#include "ulna/ps1_import.h"

#include <stdio.h>
#include <unistd.h>

typedef struct point {
    double v[3];
} point;

/* Where one vertex is in every frame of every clip. */
typedef struct track {
    const char *joint;
    point *frames;
} track;

typedef struct played {
    const ulna_psx_model *skin;
    ulna_psx_vertex_desc *vertices;
    ulna_psx_triangle_desc *triangles;
    track *tracks;
} played;

static point apply(const exact_matrix *matrix, point p) {
    point moved;
    for (int row = 0; row < 3; row++) {
        const double *m = matrix->m[row];
        moved.v[row] = m[0] * p.v[0] + m[1] * p.v[1] + m[2] * p.v[2] + m[3];
    }
    return moved;
}

static double distance(point a, point b) {
    return hypot(hypot(a.v[0] - b.v[0], a.v[1] - b.v[1]), a.v[2] - b.v[2]);
}

static ulna_vec3 turn(const ulna_psx_matrix *matrix, const int16_t v[3], float moves) {
    float out[3];
    for (int row = 0; row < 3; row++) {
        const int16_t *m = matrix->m[row];
        out[row] = (float)((m[0] * v[0] + m[1] * v[1] + m[2] * v[2]) >> 12) +
                   moves * (float)matrix->t[row];
    }
    return (ulna_vec3){out[0], out[1], out[2]};
}

static played play(ulna_model *model, const ulna_bytes *baked) {
    assert_null(ulna_psx_model_check(baked->data, baked->size));
    const ulna_psx_model *skin = baked->data;
    const played all = {skin, FIXTURE_NEW(model, skin->vertex_count, ulna_psx_vertex_desc),
                        FIXTURE_NEW(model, skin->triangle_count, ulna_psx_triangle_desc),
                        FIXTURE_NEW(model, skin->vertex_count, track)};
    ulna_psx_model_read(skin, all.vertices, all.triangles);
    for (uint32_t i = 0; i < skin->vertex_count; i++) {
        all.tracks[i] = (track){ulna_psx_bone_name(skin, all.vertices[i].bone),
                                FIXTURE_NEW(model, skin->frame_count, point)};
    }
    ulna_psx_animator animator;
    ulna_psx_animator_start(&animator, skin, NULL);
    for (uint32_t index = 0; index < skin->clip_count; index++) {
        const ulna_psx_clip *clip = &ulna_psx_model_clips(skin)[index];
        ulna_psx_animator_play(&animator, index, false, 0);
        for (uint32_t frame = 0; frame < clip->frame_count; frame++) {
            const double share = frame ? (double)frame / (clip->frame_count - 1) : 0;
            ulna_psx_matrix pose[ULNA_PSX_MAX_BONES];
            ulna_psx_animator_seek(&animator, (ulna_psx_time)lround(share * clip->duration));
            ulna_psx_animator_pose(&animator, pose);
            for (uint32_t i = 0; i < skin->vertex_count; i++) {
                const ulna_vec3 p =
                    vec3_scale(turn(&pose[all.vertices[i].bone], all.vertices[i].position, 1),
                               ldexpf(1, -skin->unit_shift));
                all.tracks[i].frames[clip->first_frame + frame] = (point){{p.x, p.y, p.z}};
            }
        }
    }
    return all;
}

static void pose_exactly(ulna_model *model, const ulna_clip_desc *clip, double share,
                         exact_matrix *joints) {
    ulna_transform *locals = FIXTURE_NEW(model, model->node_count, ulna_transform);
    for (uint32_t node = 0; node < model->node_count; node++) {
        locals[node] = model->nodes[node].rest;
    }
    for (const ulna_channel *each = clip->channels; each < clip->channels + clip->channel_count;
         each++) {
        const ulna_target *target = &clip->targets[each->target];
        if (target->schema == ULNA_SCHEMA_NODE && each->property != ULNA_NODE_VISIBLE) {
            ulna_transform *local = &locals[target->object];
            const bool turns = each->property == ULNA_NODE_ROTATION;
            void *value = each->property == ULNA_NODE_SCALE ? &local->scale : &local->translation;
            ulna_sampler_evaluate(&clip->samplers[each->sampler],
                                  llround(share * (double)clip->duration), turns,
                                  turns ? &local->rotation : value);
        }
    }
    for (uint32_t node = 0; node < model->node_count; node++) {
        const ulna_vec3 t = locals[node].translation, s = locals[node].scale;
        const ulna_quat q = locals[node].rotation;
        const uint32_t parent = model->nodes[node].parent;
        joints[node] =
            exact_compose(parent == ULNA_NONE ? NULL : &joints[parent], (double[]){t.x, t.y, t.z},
                          (double[]){q.x, q.y, q.z, q.w}, (double[]){s.x, s.y, s.z});
    }
}

/* Every node's matrix in every baked frame. */
static exact_matrix *pose_frames(ulna_model *model, const ulna_psx_model *skin) {
    exact_matrix *joints = FIXTURE_NEW(model, skin->frame_count * model->node_count, exact_matrix);
    for (uint32_t index = 0; index < skin->clip_count; index++) {
        const ulna_psx_clip *clip = &ulna_psx_model_clips(skin)[index];
        for (uint32_t frame = 0; frame < clip->frame_count; frame++) {
            pose_exactly(model, &model->clips[index].desc,
                         frame ? (double)frame / (clip->frame_count - 1) : 0,
                         joints + (clip->first_frame + frame) * model->node_count);
        }
    }
    return joints;
}

/* How near the best track on the joint stays to a point that the joint carries. */
static double nearest_track(const ulna_model *model, const played *all, const exact_matrix *joints,
                            uint32_t joint, ulna_vec3 place, double bound, bool *matched) {
    const point local = {{place.x, place.y, place.z}};
    double best = INFINITY;
    for (uint32_t i = 0; i < all->skin->vertex_count; i++) {
        if (strcmp(all->tracks[i].joint, model->nodes[joint].name) != 0) {
            continue;
        }
        double worst = 0;
        for (uint32_t frame = 0; frame < all->skin->frame_count && worst <= bound; frame++) {
            const point exact = apply(&joints[frame * model->node_count + joint], local);
            worst = fmax(worst, distance(exact, all->tracks[i].frames[frame]));
        }
        matched[i] |= worst <= bound;
        best = fmin(best, worst);
    }
    return best;
}

/* The same for a vertex, on the joint with the most weight or on any that ties with it. */
static double follow_vertex(const ulna_model *model, const played *all, const exact_matrix *joints,
                            uint32_t node, uint32_t vertex, double bound, bool *matched) {
    const ulna_model_node *holder = &model->nodes[node];
    const ulna_model_mesh *mesh = &model->meshes[holder->mesh];
    const uint32_t first = vertex * mesh->influence_count;
    const uint32_t end = holder->skin == ULNA_NONE ? first : first + mesh->influence_count;
    float most = 0;
    for (uint32_t i = first; i < end; i++) {
        most = fmaxf(most, mesh->weights[i]);
    }
    if (most == 0) {
        return nearest_track(model, all, joints, node, mesh->positions[vertex], bound, matched);
    }
    double best = INFINITY;
    for (uint32_t i = first; i < end; i++) {
        const ulna_model_skin *skin = &model->skins[holder->skin];
        if (mesh->weights[i] == most) {
            const ulna_vec3 local =
                matrix_apply_point(&skin->inverse_binds[mesh->slots[i]], mesh->positions[vertex]);
            best = fmin(best, nearest_track(model, all, joints, skin->nodes[mesh->slots[i]], local,
                                            bound, matched));
        }
    }
    return best;
}

/* Each of the source's vertices has a stored one that stays within 0.5% of the size, and back. */
static played check_poses(const char *label, ulna_model *model, const ulna_bytes *baked,
                          double size) {
    const played all = play(model, baked);
    const exact_matrix *joints = pose_frames(model, all.skin);
    bool *matched = FIXTURE_NEW(model, all.skin->vertex_count, bool);
    double worst = 0;
    for (uint32_t node = 0; node < model->node_count; node++) {
        const uint32_t mesh = model->nodes[node].mesh;
        for (uint32_t i = 0; mesh != ULNA_NONE && i < model->meshes[mesh].vertex_count; i++) {
            worst = fmax(worst, follow_vertex(model, &all, joints, node, i, size / 200, matched));
        }
    }
    print_message("%s: within %.3f%% of its size\n", label, 100 * worst / size);
    assert_true(worst <= size / 200);
    assert_null(memchr(matched, false, all.skin->vertex_count));
    return all;
}

static void check_file(const char *path) {
    if (access(path, R_OK) != 0) {
        skip();
    }
    const ulna_ps1_bake_options options = {.single_material = true};
    ulna_import import;
    ulna_ps1_bake_report report;
    ulna_error error;
    assert_ok(
        ulna_ps1_import_run(&(ulna_settings){.model = path}, &options, &import, &report, &error),
        &error);
    check_poses(strrchr(path, '/') + 1, import.model, &import.asset, report.model_size);
    ulna_import_release(&import);
}

static void the_character_plays_true(void **state) {
    check_file(ULNA_SOURCE_DIR "/assets/character.glb");
}

static void the_corpus_plays_true(void **state) {
    check_file(ULNA_SOURCE_DIR "/../shared/corpus/gltf/Fox.glb");
    check_file(ULNA_SOURCE_DIR "/../shared/corpus/gltf/Fox_mirrored_sheared.glb");
    check_file(ULNA_SOURCE_DIR "/../shared/corpus/gltf/BoxAnimated.glb");
    check_file(ULNA_SOURCE_DIR "/../shared/corpus/fbx/quaternius_pug.fbx");
    check_file(ULNA_SOURCE_DIR "/../shared/corpus/fbx/quaternius_pistol.fbx");
}

enum { LINKS = 3 };

typedef struct chain {
    const char *label;
    float length;     /* Of a link, in metres. */
    float root_scale; /* Which the inverse binds undo. */
    float travel;     /* In links. */
    float last_scale[2];
    bool mirrored, bound_mirrored;
} chain;

static void add_tetrahedron(ulna_model_mesh *mesh, uint32_t link, float length) {
    static const ulna_vec3 corners[4] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    static const uint32_t faces[12] = {0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2};
    for (uint32_t k = 0, vertex = 4 * link; k < 4; k++, vertex++) {
        mesh->positions[vertex] = vec3_scale(
            vec3_add(vec3_scale(corners[k], 0.3F), (ulna_vec3){0.1F, (float)link + 0.5F, 0}),
            length);
        mesh->slots[2 * vertex] = (uint16_t)((link + 1) % LINKS);
        mesh->slots[2 * vertex + 1] = (uint16_t)link;
        mesh->weights[2 * vertex] = 0.49F;
        mesh->weights[2 * vertex + 1] = 0.51F;
    }
    for (uint32_t k = 0; k < 12; k++) {
        mesh->indices[12 * link + k] = 4 * link + faces[k];
    }
}

static void *keep(ulna_model *model, const void *bytes, size_t size) {
    return memcpy(fixture_allocate(model, 1, size), bytes, size);
}

/* Over a second the root travels, the middle link turns, and the last one changes its scale. */
static void animate_chain(ulna_model *model, const chain *shape) {
    static const ulna_time times[] = {0, ULNA_SECOND};
    static const ulna_target targets[] = {
        {ULNA_SCHEMA_NODE, 0, NULL}, {ULNA_SCHEMA_NODE, 1, NULL}, {ULNA_SCHEMA_NODE, 2, NULL}};
    static const ulna_channel channels[] = {{0, ULNA_NODE_TRANSLATION, 0, 0},
                                            {1, ULNA_NODE_ROTATION, 0, 1},
                                            {2, ULNA_NODE_SCALE, 0, 2}};
    const float from = shape->last_scale[0], to = shape->last_scale[1];
    const ulna_vec3 moves[] = {{0, 0, 0}, {0, 0, shape->travel * shape->length}};
    const ulna_quat turns[] = {ULNA_QUAT_IDENTITY, rotation_degrees(120, 0.6, 0, 0.8)};
    const ulna_vec3 scales[] = {{from, from, from}, {to, to, to}};
    const ulna_sampler samplers[] = {
        {ULNA_FLOAT3, 1, ULNA_LINEAR, 2, times, keep(model, moves, sizeof moves), sizeof moves},
        {ULNA_FLOAT4, 1, ULNA_LINEAR, 2, times, keep(model, turns, sizeof turns), sizeof turns},
        {ULNA_FLOAT3, 1, ULNA_LINEAR, 2, times, keep(model, scales, sizeof scales), sizeof scales}};
    const ulna_model_clip clip = {.desc = {.name = "Bend",
                                           .duration = ULNA_SECOND,
                                           .targets = targets,
                                           .samplers = keep(model, samplers, sizeof samplers),
                                           .channels = channels,
                                           .target_count = LINKS,
                                           .sampler_count = LINKS,
                                           .channel_count = LINKS}};
    model->clips = keep(model, &clip, sizeof clip);
    model->clip_count = 1;
}

/* A tetrahedron on each link, with a little under half of its weight on another. */
static ulna_model *make_chain(const chain *shape) {
    static const char *const names[LINKS] = {"Root", "Middle", "Last"};
    ulna_model *model = fixture_model(LINKS, 4 * LINKS, 2);
    ulna_model_mesh *mesh = model->meshes;
    mesh->normals = NULL;
    mesh->index_count = mesh->parts->index_count = 12 * LINKS;
    mesh->indices = FIXTURE_NEW(model, mesh->index_count, uint32_t);
    const float scale = shape->root_scale;
    for (uint32_t link = 0; link < LINKS; link++) {
        ulna_model_node *node = &model->nodes[link];
        node->name = names[link];
        node->parent = link - 1;
        node->rest.translation.y = link ? shape->length / scale : 0;
        const float x = link && shape->bound_mirrored ? -1 / scale : 1 / scale;
        model->skins->inverse_binds[link] =
            (ulna_matrix){{{x, 0, 0, 0},
                           {0, 1 / scale, 0, -(float)link * shape->length / scale},
                           {0, 0, 1 / scale, 0}}};
        add_tetrahedron(mesh, link, shape->length);
    }
    model->nodes[0].rest.scale = (ulna_vec3){scale, scale, scale};
    model->nodes[1].rest.scale.x = shape->mirrored ? -1 : 1;
    animate_chain(model, shape);
    return model;
}

/* In the middle frame, faces and normals point out of their tetrahedra, and light is not dimmed. */
static void check_facing(const played *all, double dimmest) {
    const ulna_psx_matrix *pose = ulna_psx_model_frame(all->skin, 8);
    for (uint32_t i = 0; i < all->skin->triangle_count; i++) {
        ulna_vec3 corners[3];
        for (int k = 0; k < 3; k++) {
            const ulna_psx_vertex_desc *vertex = &all->vertices[all->triangles[i].vertices[k]];
            const ulna_vec3 normal = turn(&pose[vertex->bone], vertex->normal, 0);
            /* A bone's origin is amid its vertices. */
            corners[k] = turn(&pose[vertex->bone], vertex->position, 0);
            assert_true(vec3_dot(normal, corners[k]) >
                        0.99F * vec3_length(normal) * vec3_length(corners[k]));
            assert_near(vec3_length(normal) / ULNA_PSX_ONE, 1, 1 - dimmest);
        }
        assert_true(vec3_dot(vec3_cross(corners[0], corners[1]), corners[2]) > 0);
    }
}

static void rigs_of_any_scale_play_true(void **state) {
    static const chain shapes[] = {
        {"plain", 1, 1, 0, {1, 1}, false, false},
        {"3 mm tall", 0.001F, 1, 2, {1, 1}, false, false},
        {"3 km tall", 1000, 1, 2, {1, 1}, false, false},
        {"scale 100", 1, 100, 2, {1, 1}, false, false},
        {"scale 0.01", 1, 0.01F, 2, {1, 1}, false, false},
        {"travelling 40 times its size", 1, 1, 120, {1, 1}, false, false},
        {"a mirrored joint", 1, 1, 2, {1, 1}, true, true},
        {"a joint that mirrors its vertices", 1, 100, 2, {1, 1}, true, false},
        {"growing from nothing", 1, 1, 0, {0, 20}, false, false},
    };
    for (const chain *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
        ulna_model *model = make_chain(shape);
        ulna_bytes baked;
        ulna_error error;
        assert_ok(ulna_ps1_bake(model, NULL, &baked, NULL, &error), &error);
        const played all = check_poses(shape->label, model, &baked, 2.9 * shape->length);
        check_facing(&all, 0.99);
        assert_int_equal(model->warning_count, 0);
        assert_int_equal(all.skin->flags, 0);
        free(baked.data);
        ulna_model_destroy(model);
    }
}

static void an_attachment_sits_on_its_joint(void **state) {
    ulna_model *model = make_chain(&(chain){"", 1, 100, 2, {1, 1}, true, true});
    ulna_bytes baked;
    ulna_error error;
    assert_ok(ulna_ps1_bake(model, NULL, &baked, NULL, &error), &error);
    const ulna_psx_model *skin = baked.data;
    exact_matrix joints[LINKS + 1] = {0};
    pose_exactly(model, &model->clips->desc, 1, joints);
    ulna_psx_animator animator;
    ulna_psx_animator_start(&animator, skin, NULL);
    ulna_psx_animator_seek(&animator, ULNA_PSX_SECOND);
    const ulna_psx_matrix last =
        ulna_psx_animator_bone(&animator, ulna_psx_find_bone(skin, "Last"));
    for (int row = 0; row < 3; row++) {
        assert_near(ldexp(last.t[row], -skin->unit_shift), joints[2].m[row][3], 0.003);
        for (int k = 0; k < 3; k++) {
            assert_near(last.m[row][k] / 4096.0, joints[2].m[row][k] / 100, 0.001);
        }
    }
    free(baked.data);
    ulna_model_destroy(model);
}

static void what_fixed_point_cannot_hold_is_told(void **state) {
    static const struct {
        chain shape;
        const char *words;
    } cases[] = {{{"", 1, 1, 3000, {1, 1}, false, false}, "animate it in place"},
                 {{"", 1, 1, 0, {1, -1}, false, false}, "\"Last\" is mirrored in some frames"},
                 {{"", 1, 1, 1e30F, {1, 1}, false, false}, "--scale"},
                 {{"", 1, 1e19F, 0, {1e30F, 1}, false, false}, "--scale"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        ulna_model *model = make_chain(&cases[i].shape);
        ulna_bytes baked;
        ulna_error error;
        const ulna_result result = ulna_ps1_bake(model, NULL, &baked, NULL, &error);
        assert_true(result || model->warning_count);
        assert_non_null(strstr(result ? error.message : model->warnings[0], cases[i].words));
        free(baked.data);
        ulna_model_destroy(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_character_plays_true),
        cmocka_unit_test(the_corpus_plays_true),
        cmocka_unit_test(rigs_of_any_scale_play_true),
        cmocka_unit_test(an_attachment_sits_on_its_joint),
        cmocka_unit_test(what_fixed_point_cannot_hold_is_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
