#include "support/tube.h"

#include "runtime/base/algebra.h"
#include "support/rig.h"
#include "support/sample_model.h"

/* Weights rise and fall smoothly along the chain. */
static void set_weights(const ulna_model_mesh *mesh, tube_desc desc, uint32_t vertex, float along) {
    const float place = along * (float)desc.joints - 0.5F, reach = (float)desc.influences / 2;
    for (uint32_t i = 0; i < desc.influences; i++) {
        const float joint = floorf(place - reach) + 1 + (float)i;
        const float share = fmaxf(1 - fabsf(joint - place) / reach, 0);
        mesh->slots[vertex * desc.influences + i] =
            (uint16_t)fminf(fmaxf(joint, 0), (float)desc.joints - 1);
        mesh->weights[vertex * desc.influences + i] = share * share * (3 - 2 * share) + 1e-9F;
    }
}

/* The first and last rings have no width, which closes the tube. */
static void set_vertex(const ulna_model_mesh *mesh, tube_desc desc, uint32_t vertex, uint32_t ring,
                       uint32_t side) {
    const float along = (float)ring / (float)desc.rings, around = (float)side / (float)desc.sides;
    const float angle = (float)(2 * M_PI) * (float)(side % desc.sides) / (float)desc.sides;
    const ulna_vec3 out = {cosf(angle), 0, -sinf(angle)};
    const bool is_end = ring % desc.rings == 0;
    mesh->positions[vertex] = is_end ? (ulna_vec3){0} : vec3_scale(out, TUBE_RADIUS);
    mesh->positions[vertex].y = along * TUBE_LENGTH;
    mesh->normals[vertex] = desc.faceted ? (ulna_vec3){0} : out;
    memcpy(mesh->uvs[0] + 2 * vertex, (float[]){around, along}, sizeof(float[2]));
    set_weights(mesh, desc, vertex, along);
    if (desc.dressed) {
        memcpy(mesh->tangents + 4 * vertex, (float[]){out.z, 0, -out.x, along < 0.5F ? 1 : -1},
               sizeof(float[4]));
        memcpy(mesh->colors + 4 * vertex, (float[]){along, 0.5F + out.x / 2, 1, 1},
               sizeof(float[4]));
        memcpy(mesh->uvs[1] + 2 * vertex, (float[]){3 * along, out.z}, sizeof(float[2]));
    }
}

static void add_morphs(ulna_model *model) {
    ulna_model_mesh *mesh = model->meshes;
    mesh->morph_count = 2;
    mesh->morphs = FIXTURE_NEW(model, 2, ulna_model_morph);
    for (uint32_t i = 0; i < 2; i++) {
        ulna_model_morph *morph = &mesh->morphs[i];
        *morph = (ulna_model_morph){.name = i ? "Shift" : "Bump",
                                    .count = mesh->vertex_count,
                                    .vertices = FIXTURE_NEW(model, mesh->vertex_count, uint32_t),
                                    .positions = FIXTURE_NEW(model, mesh->vertex_count, ulna_vec3)};
        for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
            const ulna_vec3 at = mesh->positions[vertex];
            const float bump = fmaxf(1 - fabsf(at.y - 0.37F * TUBE_LENGTH) * 12, 0);
            morph->vertices[vertex] = vertex;
            morph->positions[vertex] =
                i ? (ulna_vec3){0.4F, 0, 0} : (ulna_vec3){at.x * bump, 0, at.z * bump};
        }
    }
}

static void dress(ulna_model *model) {
    ulna_model_mesh *mesh = model->meshes;
    mesh->tangents = FIXTURE_NEW(model, 4 * mesh->vertex_count, float);
    mesh->colors = FIXTURE_NEW(model, 4 * mesh->vertex_count, float);
    mesh->uvs[1] = FIXTURE_NEW(model, 2 * mesh->vertex_count, float);
    model->material_count = mesh->part_count = 2;
    model->materials = FIXTURE_NEW(model, 2, ulna_material);
    model->materials[0] = model->materials[1] = ulna_default_material();
    model->materials[1].base_color[2] = 0.2F;
    const uint32_t first = mesh->index_count / 9 * 3;
    mesh->parts = FIXTURE_NEW(model, 2, ulna_mesh_part);
    mesh->parts[0] = (ulna_mesh_part){0, first, 0};
    mesh->parts[1] = (ulna_mesh_part){first, mesh->index_count - first, 1};
}

ulna_model *tube_model(tube_desc desc) {
    desc.influences = desc.influences ? desc.influences : 2;
    const uint32_t index_count = 6 * desc.sides * (desc.rings - 1);
    const uint32_t vertex_count = desc.faceted ? index_count : (desc.rings + 1) * (desc.sides + 1);
    ulna_model *model = fixture_model(desc.joints, vertex_count, desc.influences);
    const float bone = TUBE_LENGTH / (float)desc.joints;
    for (uint32_t i = 0; i < desc.joints; i++) {
        model->nodes[i].name = ulna_arena_format(model->arena, NULL, "Joint%u", i);
        model->nodes[i].parent = i ? i - 1 : ULNA_NONE;
        model->nodes[i].rest.translation.y = i ? bone : 0;
        model->skins->inverse_binds[i].m[1][3] = -bone * (float)i;
    }
    ulna_model_mesh *mesh = model->meshes;
    mesh->indices = FIXTURE_NEW(model, index_count, uint32_t);
    mesh->index_count = mesh->parts->index_count = index_count;
    if (desc.dressed) {
        dress(model);
    }
    static const uint32_t ups[] = {0, 0, 1, 0, 1, 1}, rights[] = {0, 1, 1, 0, 1, 0};
    for (uint32_t quad = 0, count = 0; quad < desc.rings * desc.sides; quad++) {
        const uint32_t row = quad / desc.sides;
        for (uint32_t i = row == 0 ? 3 : 0; i < (row + 1 == desc.rings ? 3U : 6U); i++, count++) {
            const uint32_t ring = row + ups[i], side = quad % desc.sides + rights[i];
            mesh->indices[count] = desc.faceted ? count : ring * (desc.sides + 1) + side;
            set_vertex(mesh, desc, mesh->indices[count], ring, side);
        }
    }
    if (desc.morphs) {
        add_morphs(model);
    }
    return model;
}

const ulna_asset *tube_build(ulna_model *model) {
    const ulna_asset *asset = build_asset(model, NULL);
    ulna_model_destroy(model);
    return asset;
}

ulna_pose *tube_pose(const ulna_asset *asset, uint64_t *seed, double degrees, bool uneven) {
    const ulna_skeleton *skeleton = ulna_asset_skeleton(asset);
    const uint32_t count = ulna_skeleton_joint_count(skeleton);
    ulna_pose *pose = rig_rest_pose(skeleton);
    for (uint32_t i = 0; i < count; i++) {
        ulna_transform transform = ulna_skeleton_joint(skeleton, i).rest;
        const ulna_vec3 axis = quat_rotate(random_rotation(seed), (ulna_vec3){1, 0, 0});
        transform.rotation = rotation_degrees(degrees / sqrt(count), axis.x, axis.y, axis.z);
        if (uneven && random_below(seed, count) < 3) {
            transform.scale = random_vec3(seed, 0.6F, 1.5F);
            transform.translation = vec3_add(transform.translation, random_vec3(seed, -0.2F, 0.2F));
        }
        ulna_pose_set_joint(pose, i, &transform);
    }
    return pose;
}

ulna_matrix *tube_palette(const ulna_asset *asset, const ulna_pose *pose) {
    const ulna_skeleton *skeleton = ulna_asset_skeleton(asset);
    const ulna_skin skin = ulna_asset_skin(asset);
    ulna_matrix *model = test_memory(ulna_skeleton_joint_count(skeleton) * sizeof *model);
    ulna_matrix *palette = test_memory(skin.slot_count * sizeof *palette);
    ulna_pose_to_model(skeleton, pose, model);
    ulna_palette_compute(&skin, model, palette);
    return palette;
}
