#include "support/person.h"

#include <stdio.h>

typedef struct draft {
    physique build;
    char names[POSED_MAX_JOINTS][24];
    ulna_joint joints[POSED_MAX_JOINTS];
    ulna_matrix matrices[POSED_MAX_JOINTS];
    uint32_t count;
} draft;

/* `place` is in model space, before the build's size and heading. */
static uint32_t add(draft *body, const char *name, char side, uint32_t parent, ulna_vec3 place) {
    const uint32_t joint = body->count++;
    uint64_t *seed = &body->build.axes_seed;
    ulna_transform local = AT_REST;
    if (*seed) {
        const float scale = parent == ULNA_NONE ? 0.01F : random_between(seed, 0.8F, 1.2F);
        local.rotation = random_rotation(seed);
        local.scale = V(scale, joint > 1 && random_below(seed, 4) == 0 ? -scale : scale, scale);
    }
    local.scale.x *= parent == ULNA_NONE && body->build.is_mirrored ? -1.0F : 1.0F;
    place.x *= (side == 'r') != body->build.is_mirrored ? -1.0F : 1.0F;
    place = quat_rotate(rotation_degrees(body->build.heading, 0, 1, 0),
                        vec3_scale(place, body->build.size));
    const ulna_matrix above = parent == ULNA_NONE ? ULNA_MATRIX_IDENTITY : body->matrices[parent];
    ulna_matrix inverse;
    assert_true(ulna_matrix_invert(&above, &inverse));
    local.translation = matrix_apply_point(&inverse, place);
    const ulna_matrix relative = ulna_matrix_from_transform(&local);
    body->matrices[joint] = ulna_matrix_mul(&above, &relative);
    snprintf(body->names[joint], sizeof body->names[joint], "%s%s", name,
             side ? (char[]){'_', side, 0} : "");
    body->joints[joint] = (ulna_joint){body->names[joint], parent, local};
    return joint;
}

static void add_arm(draft *body, char side, uint32_t chest) {
    const ulna_vec3 shoulder = {0.2F, 1.5F, 0};
    const ulna_vec3 along =
        quat_rotate(rotation_degrees(-body->build.arm_drop, 0, 0, 1), V(1, 0, 0));
    uint32_t joint = add(body, "clavicle", side, chest, V(0.05F, 1.5F, 0));
    joint = add(body, "upperarm", side, joint, shoulder);
    if (body->build.has_twist_joints) {
        joint =
            add(body, "upperarm_twist", side, joint, vec3_add(shoulder, vec3_scale(along, 0.5F)));
    }
    joint = add(body, "lowerarm", side, joint, vec3_add(shoulder, along));
    joint = add(body, "hand", side, joint, vec3_add(shoulder, vec3_scale(along, 2)));
    add(body, "middle_01", side, joint, vec3_add(shoulder, vec3_scale(along, 2.1F)));
}

static void add_leg(draft *body, char side, uint32_t root, uint32_t hips) {
    const physique *build = &body->build;
    uint32_t joint = add(body, "thigh", side, hips, V(0.1F, 1, 0));
    joint = add(body, "calf", side, joint, V(0.1F, 0.5F - build->thigh_extra, 0));
    joint = add(body, "foot", side, build->has_loose_feet ? root : joint,
                V(0.1F, build->ankle_height, 0));
    add(body, "ball", side, joint, V(0.1F, 0, 0.15F));
}

ulna_posing person_create(physique build) {
    draft body = {.build = build};
    body.build.size = build.size > 0 ? build.size : 1;
    const uint32_t root = add(&body, "root", 0, ULNA_NONE, V(0, 0, 0));
    const uint32_t hips = add(&body, "pelvis", 0, root, V(0, 1, 0));
    uint32_t chest = hips;
    const int spine_count = 3 + build.spine_extra;
    for (int i = 1; i <= spine_count; i++) {
        chest = add(&body, i < spine_count ? "spine" : "chest", 0, chest,
                    V(0, 1 + 0.4F * (float)i / (float)spine_count, 0));
    }
    add(&body, "head", 0, add(&body, "neck", 0, chest, V(0, 1.55F, 0)), V(0, 1.65F, 0));
    for (const char *side = "lr"; *side; side++) {
        add_arm(&body, *side, chest);
        add_leg(&body, *side, root, hips);
    }
    return posed_create(body.joints, body.count);
}

uint32_t person_joint(const ulna_posing *person, const char *name) {
    const uint32_t joint = ulna_skeleton_find_joint(person->skeleton, name);
    assert_int_not_equal(joint, ULNA_NONE);
    return joint;
}

ulna_vec3 person_place(const ulna_posing *person, const char *name) {
    return posed_place(person, person_joint(person, name));
}
