#include "ps1/scene/targets.h"

static const ulna_property animator_properties[] = {
    {ULNA_PS1_ANIMATOR_PLAY, "play", ULNA_UINT4, 1, offsetof(ulna_ps1_target, play), false},
    {ULNA_PS1_ANIMATOR_CONTROL, "control", ULNA_UINT4, 1, offsetof(ulna_ps1_target, control),
     false},
    {ULNA_PS1_ANIMATOR_SPEED, "speed", ULNA_FLOAT, 1, offsetof(ulna_ps1_target, speed), false},
};

static const ulna_property aim_properties[] = {
    {ULNA_PS1_AIM_DEGREES, "degrees", ULNA_FLOAT3, 1, offsetof(ulna_ps1_target, degrees), false},
    {ULNA_PS1_AIM_TARGET, "target", ULNA_FLOAT3, 1, offsetof(ulna_ps1_target, target), false},
};

static const ulna_schema animator = {ULNA_PS1_SCHEMA_ANIMATOR, "animator", animator_properties, 3};
static const ulna_schema aim = {ULNA_PS1_SCHEMA_AIM, "aim", aim_properties, 2};

const char *ulna_ps1_target_name(const void *stage, uint32_t index) {
    const ulna_ps1_stage *named = stage;
    return index < named->info.object_count ? named->objects[index].name : "camera";
}

ulna_result ulna_ps1_targets_describe(ulna_ps1_stage *stage, const ulna_destination **destination,
                                      ulna_error *error) {
    const ulna_schema *const schemas[] = {ulna_schema_builtin(ULNA_SCHEMA_NODE), &animator, &aim};
    const uint32_t schema_count = 3;
    const uint32_t target_count = stage->info.object_count + 1;
    ulna_object *objects = ULNA_NEW(&stage->arena, target_count * schema_count, ulna_object, error);
    if (!objects) {
        return ulna_failure(error);
    }
    const uint32_t stride = sizeof(ulna_ps1_target);
    for (uint32_t i = 0; i < target_count * schema_count; i++) {
        const uint32_t target = i / schema_count;
        objects[i] = (ulna_object){schemas[i % schema_count], target,
                                   ulna_ps1_target_name(stage, target), target * stride, ULNA_NONE};
    }
    const ulna_destination_desc desc = {objects, target_count * schema_count, target_count * stride,
                                        NULL};
    const size_t size = ulna_destination_size(&desc);
    void *memory = ulna_arena_allocate(&stage->arena, 1, size, error);
    return memory ? ulna_destination_create(&desc, memory, size, destination, error)
                  : ulna_failure(error);
}

void ulna_ps1_targets_rest(const ulna_ps1_stage *stage, ulna_ps1_target *targets) {
    const ulna_ps1_target plain = {.node = {ULNA_TRANSFORM_IDENTITY, true}, .speed = 1};
    for (uint32_t i = 0; i < stage->info.object_count; i++) {
        const ulna_ps1_object *object = &stage->objects[i];
        targets[i] = plain;
        targets[i].node = (ulna_node){object->transform, object->animator.enabled};
        targets[i].speed = (float)object->animator.speed / ULNA_PSX_UNIT;
    }
    ulna_ps1_target *camera = &targets[stage->info.object_count];
    *camera = plain;
    camera->node.transform.translation = stage->camera.position;
    camera->target = stage->camera.target;
}

ulna_quat ulna_ps1_look_at(ulna_vec3 from, ulna_vec3 to) {
    const ulna_vec3 back = vec3_normalize_or(vec3_sub(from, to), (ulna_vec3){0, 0, 1});
    const ulna_vec3 right =
        vec3_normalize_or(vec3_cross((ulna_vec3){0, 1, 0}, back), (ulna_vec3){1, 0, 0});
    return ulna_quat_from_axes(right, vec3_cross(back, right), back);
}
