/*
 * Relating two rigs. Each link gets the turn that would put the target's bone into the source's
 * rest pose; from there on it turns as the source's bone does.
 */
#include "runtime/retarget/retarget.h"
#include "runtime/retarget/stance.h"

typedef struct builder {
    ulna_retarget *retarget;
    ulna_stance source, target;
    ulna_quat body; /* From the target's rest to the source's. */
    ulna_quat alignments[ULNA_BONE_COUNT];
    uint32_t links[ULNA_BONE_COUNT]; /* Each bone's own, or else that of the nearest above it. */
} builder;

size_t ulna_retarget_size(const ulna_retarget_desc *desc) {
    return sizeof(ulna_retarget) +
           (desc->source ? desc->source->joint_count : 0) * sizeof(uint16_t);
}

static ulna_result check_bones(const char *which, const ulna_skeleton *skeleton,
                               const ulna_humanoid *bones, ulna_error *error) {
    for (uint32_t bone = 0; bone < ULNA_BONE_COUNT; bone++) {
        const uint32_t joint = bones->joints[bone];
        if (joint != ULNA_NONE && joint >= skeleton->joint_count) {
            return ULNA_FAIL(error, ULNA_ERROR_NOT_FOUND, "the %s's %s is joint %u, of only %u",
                             which, ulna_bone_name(bone), joint, skeleton->joint_count);
        }
        for (uint32_t earlier = 0; earlier < bone && joint != ULNA_NONE; earlier++) {
            if (bones->joints[earlier] == joint) {
                return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                                 "the %s's joint \"%.160s\" is both its %s and its %s", which,
                                 ulna_skeleton_name(skeleton, joint), ulna_bone_name(earlier),
                                 ulna_bone_name(bone));
            }
        }
    }
    return ULNA_OK;
}

static bool shares_limb(const ulna_humanoid *a, const ulna_humanoid *b) {
    bool found = false;
    for (uint32_t bone = 0; bone < ULNA_BONE_COUNT; bone++) {
        found |= bone_is_limb(bone) && a->joints[bone] != ULNA_NONE && b->joints[bone] != ULNA_NONE;
    }
    return found;
}

static ulna_result check_humanoids(const ulna_retarget_desc *desc, const ulna_humanoid *source,
                                   const ulna_humanoid *target, ulna_error *error) {
    ulna_result result = check_bones("source", desc->source, source, error);
    result = result ? result : check_bones("target", desc->target, target, error);
    if (result || shares_limb(source, target)) {
        return result;
    }
    const char *lacking = !shares_limb(source, source)   ? "the source"
                          : !shares_limb(target, target) ? "the target"
                                                         : "both rigs";
    return ULNA_FAIL(error, ULNA_ERROR_BIND_NO_MATCH,
                     "no arm or leg was found in %s; name its bones in a map", lacking);
}

static bool in_both(const builder *build, uint32_t bone) {
    return build->source.bones.joints[bone] != ULNA_NONE &&
           build->target.bones.joints[bone] != ULNA_NONE;
}

/* The bone that another hangs from in the body. It always comes earlier. */
static uint32_t bone_above(uint32_t bone) {
    const ulna_side_bone part = bone_part(bone);
    if (part == ULNA_BONE_SHOULDER || part == ULNA_BONE_UPPER_LEG) {
        return part == ULNA_BONE_SHOULDER ? ULNA_BONE_CHEST : ULNA_BONE_HIPS;
    }
    const bool is_knuckle =
        bone >= ULNA_BONE_LEFT && part >= ULNA_BONE_THUMB && (part - ULNA_BONE_THUMB) % 3 == 0;
    return is_knuckle ? bone - part + ULNA_BONE_HAND : bone - 1;
}

/* The joints that a bone points to in each rig. A hand points to a knuckle that both have. */
static void find_ends(const builder *build, uint32_t bone, uint32_t *source, uint32_t *target) {
    *source = ulna_stance_bone_end(&build->source, bone);
    *target = ulna_stance_bone_end(&build->target, bone);
    for (uint32_t finger = ULNA_BONE_INDEX; finger <= ULNA_BONE_MIDDLE; finger += 3) {
        const uint32_t knuckle = bone - ULNA_BONE_HAND + finger;
        if (bone_part(bone) == ULNA_BONE_HAND && in_both(build, knuckle)) {
            *source = build->source.bones.joints[knuckle];
            *target = build->target.bones.joints[knuckle];
        }
    }
}

/* Each bone starts from its parent's alignment, so that it swings little and twists not at all. */
static ulna_quat align(const builder *build, uint32_t bone) {
    if (bone_part(bone) == ULNA_BONE_FOOT) {
        const uint32_t side = bone - ULNA_BONE_FOOT;
        return quat_mul(ulna_stance_sole(&build->source, side),
                        quat_conjugate(ulna_stance_sole(&build->target, side)));
    }
    const ulna_quat inherited = bone ? build->alignments[bone_above(bone)] : build->body;
    uint32_t source_end, target_end;
    find_ends(build, bone, &source_end, &target_end);
    const ulna_vec3 from =
        ulna_stance_span(&build->target, build->target.bones.joints[bone], target_end);
    const ulna_vec3 to =
        ulna_stance_span(&build->source, build->source.bones.joints[bone], source_end);
    return quat_normalize(quat_mul(turn_between(quat_rotate(inherited, from), to), inherited));
}

static ulna_link *add_link(const builder *build, uint32_t joint, const uint32_t sources[2],
                           ulna_quat alignment, uint32_t carrier) {
    const ulna_stance *target = &build->target;
    const uint32_t parent = ulna_skeleton_parents(target->skeleton)[joint];
    const ulna_quat parent_attitude = ulna_stance_attitude(target, parent);
    ulna_link *link = &build->retarget->links[build->retarget->link_count++];
    *link = (ulna_link){.before = quat_conjugate(parent_attitude),
                        .after = quat_mul(parent_attitude, joint_rotation(target->pose, joint)),
                        .joint = (uint16_t)joint,
                        .carrier = (uint8_t)carrier,
                        .rest = ulna_stance_position(target, joint)};
    const ulna_matrix parent_rest = ulna_stance_matrix(target, parent);
    ulna_matrix_invert(&parent_rest, &link->to_parent);
    for (int i = 0; i < 2; i++) {
        link->sources[i] = (uint16_t)sources[i];
        link->offsets[i] =
            quat_mul(quat_conjugate(ulna_stance_attitude(&build->source, sources[i])), alignment);
    }
    return link;
}

static bool is_bone(const ulna_stance *stance, uint32_t joint) {
    bool found = false;
    for (uint32_t bone = 0; bone < ULNA_BONE_COUNT; bone++) {
        found |= stance->bones.joints[bone] == joint;
    }
    return found;
}

/* Lists the joints from a bone of the trunk down to the one before it. Gives the last's index. */
static uint32_t list_spine(const ulna_stance *stance, uint32_t bone, uint32_t *joints) {
    const uint32_t top = stance->bones.joints[bone], base = stance->bones.joints[bone - 1];
    const uint16_t *parents = ulna_skeleton_parents(stance->skeleton);
    uint32_t count = 1;
    joints[0] = top;
    for (uint32_t joint = parents[top]; joint != base; joint = parents[joint]) {
        if (joint == ULNA_NO_PARENT || count > ULNA_MAX_SPINE || is_bone(stance, joint)) {
            count = 1;
            break;
        }
        joints[count++] = joint;
    }
    joints[count] = base;
    return count;
}

/* Each joint between takes the attitude that the source has as far along. Gives the last link. */
static uint32_t add_spine(const builder *build, uint32_t bone, uint32_t carrier) {
    uint32_t sources[ULNA_MAX_SPINE + 2] = {0}, targets[ULNA_MAX_SPINE + 2];
    const uint32_t source_count = list_spine(&build->source, bone, sources);
    const uint32_t target_count = list_spine(&build->target, bone, targets);
    for (uint32_t i = target_count - 1; i > 0; i--) {
        const uint32_t along = i * source_count;
        ulna_link *link =
            add_link(build, targets[i], &sources[along / target_count], build->body, carrier);
        link->mix = (float)(along % target_count) / (float)target_count;
        carrier = build->retarget->link_count - 1;
    }
    return carrier;
}

static void add_bone(builder *build, uint32_t bone) {
    build->alignments[bone] = align(build, bone);
    uint32_t carrier = bone ? build->links[bone_above(bone)] : ULNA_ORIGIN_LINK;
    build->links[bone] = carrier;
    if (!in_both(build, bone)) {
        return;
    }
    if ((bone == ULNA_BONE_CHEST || bone == ULNA_BONE_HEAD) && in_both(build, bone - 1)) {
        carrier = add_spine(build, bone, carrier);
    }
    const uint32_t source = build->source.bones.joints[bone];
    const uint32_t joint = build->target.bones.joints[bone];
    build->links[bone] = build->retarget->link_count;
    add_link(build, joint, (uint32_t[]){source, source}, build->alignments[bone], carrier);
    const uint32_t end = ulna_stance_bone_end(&build->source, bone);
    if (bone_is_limb(bone) && end != ULNA_NONE) {
        const ulna_vec3 span =
            ulna_stance_span(&build->target, joint, ulna_stance_bone_end(&build->target, bone));
        build->retarget->limbs[build->retarget->limb_count++] =
            (ulna_limb_link){{span.x, span.y, span.z, 0}, build->links[bone], source, end};
    }
}

/* Finds where the hierarchy differs from the body, as when feet hang from IK controls. */
static void hang_link(ulna_retarget *retarget, uint32_t index) {
    ulna_link *links = retarget->links, *link = &links[index];
    for (uint32_t i = 1; i < retarget->link_count; i++) {
        if ((!link->above || links[i].joint > links[link->above].joint) &&
            joint_is_below(retarget->target, link->joint, links[i].joint)) {
            link->above = (uint8_t)i;
        }
    }
    const bool follows =
        !link->carrier || joint_is_below(retarget->target, link->joint, links[link->carrier].joint);
    link->is_moved = index == retarget->hips || !follows || link->above > index;
    link->carrier = link->is_moved ? link->carrier : link->above;
    links[link->above].is_placed |= link->is_moved;
    link->is_placed |= link->is_moved;
}

/* Without feet to set on the ground, it is the hips' height that has to come out right. */
static float find_scale(const builder *build) {
    const float source = ulna_stance_height(&build->source, ULNA_BONE_UPPER_LEG);
    const float target = ulna_stance_height(&build->target, ULNA_BONE_UPPER_LEG);
    const bool has_feet = in_both(build, ULNA_BONE_LEFT + ULNA_BONE_FOOT) ||
                          in_both(build, ULNA_BONE_RIGHT + ULNA_BONE_FOOT);
    const bool both_stand = source > 0.5F * build->source.leg_length && source < FLT_MAX &&
                            target > 0.5F * build->target.leg_length && target < FLT_MAX;
    const float scale = !has_feet && both_stand
                            ? target / source
                            : build->target.leg_length / build->source.leg_length;
    return is_usable(scale) ? scale : 1;
}

static void plan_travel(const builder *build) {
    ulna_retarget *retarget = build->retarget;
    const uint32_t *sources = build->source.bones.joints, *targets = build->target.bones.joints;
    const uint32_t thighs[2] = {ULNA_BONE_LEFT + ULNA_BONE_UPPER_LEG,
                                ULNA_BONE_RIGHT + ULNA_BONE_UPPER_LEG};
    const bool has_thighs = in_both(build, thighs[0]) && in_both(build, thighs[1]);
    retarget->hips = build->links[ULNA_BONE_HIPS];
    for (int i = 0; i < 2; i++) {
        const uint32_t bone = has_thighs ? thighs[i] : ULNA_BONE_HIPS;
        retarget->source_pelvis[i] = sources[bone];
        retarget->target_pelvis = vec3_add_scaled(
            retarget->target_pelvis,
            ulna_stance_span(&build->target, targets[ULNA_BONE_HIPS], targets[bone]), 0.5F);
    }
    retarget->info.scale = find_scale(build);
}

static void plan_contacts(const builder *build) {
    ulna_retarget *retarget = build->retarget;
    for (uint32_t bone = ULNA_BONE_LEFT; bone < ULNA_BONE_COUNT && retarget->hips; bone++) {
        const ulna_side_bone part = bone_part(bone);
        if ((part == ULNA_BONE_FOOT || part == ULNA_BONE_TOES) && in_both(build, bone)) {
            retarget->links[build->links[bone]].is_placed = true;
            retarget->contacts[retarget->contact_count++] =
                (ulna_contact){build->links[bone],
                               retarget->source_ground + ulna_stance_height(&build->source, part),
                               ulna_stance_height(&build->target, part)};
        }
    }
}

/* The list first serves as a mark for each joint. */
static void list_followed(ulna_retarget *retarget) {
    const uint16_t *parents = ulna_skeleton_parents(retarget->source);
    uint16_t *marks = retarget->followed;
    for (uint32_t i = 2; i < 2 * retarget->link_count; i++) {
        for (uint32_t joint = retarget->links[i / 2].sources[i % 2];
             joint != ULNA_NO_PARENT && !marks[joint]; joint = parents[joint]) {
            marks[joint] = 1;
        }
    }
    for (uint32_t joint = 0; joint < retarget->source->joint_count; joint++) {
        if (marks[joint]) {
            retarget->followed[retarget->followed_count++] = (uint16_t)joint;
        }
    }
}

/* Space is Y-up, so a target that rests otherwise has no heading to follow. */
static ulna_quat find_facing(const builder *build) {
    const ulna_stance *source = &build->source, *target = &build->target;
    if (target->up.y > 0) {
        return quat_mul(target->squared, quat_conjugate(source->squared));
    }
    return source->up.y > 0 ? ULNA_QUAT_IDENTITY : quat_conjugate(source->squared);
}

static void relate(builder *build, const ulna_retarget_desc *desc) {
    ulna_retarget *retarget = build->retarget;
    build->body = quat_mul(build->source.body, quat_conjugate(build->target.body));
    for (uint32_t bone = 0; bone < ULNA_BONE_COUNT; bone++) {
        add_bone(build, bone);
    }
    plan_travel(build);
    for (uint32_t i = 1; i < retarget->link_count; i++) {
        hang_link(retarget, i);
    }
    if (!desc->without_grounding) {
        plan_contacts(build);
    }
    for (uint32_t i = retarget->link_count - 1; i > 0; i--) {
        retarget->links[retarget->links[i].carrier].is_placed |= retarget->links[i].is_placed;
    }
    list_followed(retarget);
}

ulna_result ulna_retarget_create(const ulna_retarget_desc *desc, void *memory, size_t size,
                                 const ulna_retarget **retarget, ulna_error *error) {
    *retarget = NULL;
    if (!desc->source || !desc->target) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT, "a retarget needs a source and a target");
    }
    const ulna_humanoid source =
        desc->source_bones ? *desc->source_bones : ulna_humanoid_find(desc->source);
    const ulna_humanoid target =
        desc->target_bones ? *desc->target_bones : ulna_humanoid_find(desc->target);
    ulna_result result =
        ulna_check_memory("retarget", memory, size, ulna_retarget_size(desc), error);
    result = result ? result : check_humanoids(desc, &source, &target, error);
    if (result) {
        return result;
    }
    builder build = {.retarget = memset(memory, 0, ulna_retarget_size(desc)),
                     .source = ulna_stance_measure(desc->source, desc->source_standing, &source),
                     .target = ulna_stance_measure(desc->target, desc->target_standing, &target)};
    ulna_retarget *made = build.retarget;
    made->source = desc->source;
    made->target = desc->target;
    made->info = (ulna_retarget_info){.source_up = build.source.up,
                                      .source_forward = build.source.forward,
                                      .target_up = build.target.up,
                                      .target_forward = build.target.forward,
                                      .scratch_size = desc->source->joint_count *
                                                      (sizeof(ulna_matrix) + sizeof(ulna_quat))};
    made->standing = build.target.pose;
    made->facing = desc->keep_directions ? ULNA_QUAT_IDENTITY : find_facing(&build);
    made->leg_length = build.target.leg_length;
    made->source_ground = desc->source_ground;
    made->link_count = 1;
    relate(&build, desc);
    *retarget = made;
    return ULNA_OK;
}

ulna_retarget_info ulna_retarget_describe(const ulna_retarget *retarget) {
    return retarget->info;
}
