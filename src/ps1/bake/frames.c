/*
 * The bones' matrices. The console's hold only -8 to 8, and turn normals without normalising them,
 * so each joint's usual scale and mirroring go into its vertices, and leave nearly a rotation.
 */
#include "import/base/order.h"
#include "import/edit/posing.h"
#include "ps1/bake/job.h"

/* A matrix stretches by no more, which leaves the rest of its range to the view and the object. */
#define MOST_STRETCH 3.0F

/* Under this a joint has been scaled away, and has no handedness. */
#define FLAT_DETERMINANT 1e-3F

void ulna_ps1_pose(const ps1_job *job, uint32_t clip, double frame) {
    const ulna_clip_desc *source = &job->sources[clip].desc;
    const double share = frame > 0 ? frame / (job->clips[clip].frame_count - 1) : 0;
    ulna_pose_copy(ulna_skeleton_rest_pose(job->skeleton), job->pose);
    ulna_pose_from_keys(source, llround(share * (double)source->duration), job->pose);
    ulna_pose_to_model(job->skeleton, job->pose, job->joints);
}

static ulna_result record_joints(ps1_job *job) {
    const ulna_result result =
        ulna_model_skeleton(job->model, NULL, &job->arena, &job->skeleton, job->error);
    if (result) {
        return result;
    }
    void *memory = PS1_NEW(job, ulna_pose_size(job->skeleton), char);
    job->joints = PS1_NEW(job, job->model->node_count, ulna_matrix);
    job->frames = PS1_NEW(job, job->frame_count * job->desc.bone_count, ulna_matrix);
    if (!memory || !job->joints || !job->frames) {
        return ulna_failure(job->error);
    }
    job->pose = ulna_pose_create(job->skeleton, memory);
    ulna_matrix *next = job->frames;
    for (uint32_t clip = 0; clip < job->desc.clip_count; clip++) {
        for (uint32_t frame = 0; frame < job->clips[clip].frame_count; frame++) {
            ulna_ps1_pose(job, clip, frame);
            for (uint32_t bone = 0; bone < job->desc.bone_count; bone++) {
                *next++ = job->joints[job->bones[bone].joint];
            }
        }
    }
    return ULNA_OK;
}

/* Divides an axis of a bone's matrices by its usual length, and returns that. */
static float take_scale(const ps1_job *job, uint32_t bone, int axis, float *lengths) {
    const uint32_t count = job->frame_count, stride = job->desc.bone_count;
    for (uint32_t frame = 0; frame < count; frame++) {
        lengths[frame] =
            fminf(vec3_length(matrix_column(&job->frames[frame * stride + bone], axis)), FLT_MAX);
    }
    ulna_sort_floats(lengths, count);
    const float longest = lengths[count - 1];
    /* A joint that is mostly scaled away is lit for the frames in which it shows. */
    const float usual = lengths[count / 2] > longest / 100 ? lengths[count / 2] : longest;
    const float scale = fmaxf(usual, longest / MOST_STRETCH);
    for (uint32_t i = 0; scale > 0 && i < 3 * count; i++) {
        job->frames[i / 3 * stride + bone].m[i % 3][axis] /= scale;
    }
    return scale;
}

/* Unmirrors a bone that is mirrored in most frames. Returns whether it shows both ways. */
static bool take_mirroring(ps1_job *job, uint32_t bone) {
    const uint32_t count = job->frame_count, stride = job->desc.bone_count;
    uint32_t mirrored = 0, plain = 0;
    for (uint32_t frame = 0; frame < count; frame++) {
        const float determinant = matrix_determinant(&job->frames[frame * stride + bone]);
        mirrored += determinant < -FLAT_DETERMINANT;
        plain += determinant > FLAT_DETERMINANT;
    }
    if (mirrored > plain) {
        job->bones[bone].scale.x *= -1;
        for (uint32_t i = 0; i < 3 * count; i++) {
            job->frames[i / 3 * stride + bone].m[i % 3][0] *= -1;
        }
    }
    return mirrored && plain;
}

static ulna_result give_bones_spaces(ps1_job *job) {
    float *lengths = PS1_NEW(job, job->frame_count, float);
    if (!lengths) {
        return ulna_failure(job->error);
    }
    ulna_result result = ULNA_OK;
    for (uint32_t bone = 0; bone < job->desc.bone_count && !result; bone++) {
        job->bones[bone].scale.x = take_scale(job, bone, 0, lengths);
        job->bones[bone].scale.y = take_scale(job, bone, 1, lengths);
        job->bones[bone].scale.z = take_scale(job, bone, 2, lengths);
        if (take_mirroring(job, bone) && job->bone_reports[bone].vertex_count) {
            job->desc.flags |= ULNA_PSX_MODEL_DOUBLE_SIDED;
            result = ulna_model_warn(job->model, job->error,
                                     "\"%s\" is mirrored in some frames only, so both sides of "
                                     "every triangle are drawn",
                                     job->bone_reports[bone].name);
        }
    }
    return result;
}

static ulna_result move_vertices(ps1_job *job) {
    ulna_matrix *to_stored = job->to_stored = PS1_NEW(job, job->skin.slot_count, ulna_matrix);
    if (!to_stored) {
        return ulna_failure(job->error);
    }
    for (uint32_t slot = 0; slot < job->skin.slot_count; slot++) {
        if (job->slot_bones[slot] != ULNA_NONE) {
            const ulna_vec3 s = job->bones[job->slot_bones[slot]].scale;
            const ulna_matrix scaling = {{{s.x, 0, 0, 0}, {0, s.y, 0, 0}, {0, 0, s.z, 0}}};
            to_stored[slot] = ulna_matrix_mul(&scaling, &job->skin.inverse_binds[slot]);
        }
    }
    for (uint32_t i = 0; i < job->desc.vertex_count; i++) {
        ulna_ps1_move_vertex(&to_stored[job->vertices[i].slot], &job->vertices[i]);
    }
    for (uint32_t i = 0; i < job->desc.triangle_count; i++) {
        ulna_psx_triangle_desc *triangle = &job->triangles[i];
        int mirrored = 0;
        for (int k = 0; k < 3; k++) {
            mirrored +=
                matrix_determinant(&to_stored[job->vertices[triangle->vertices[k]].slot]) < 0;
        }
        if (mirrored >= 2) {
            const ulna_psx_triangle_desc old = *triangle;
            *triangle =
                (ulna_psx_triangle_desc){{old.vertices[0], old.vertices[2], old.vertices[1]},
                                         {{old.uv[0][0], old.uv[0][1]},
                                          {old.uv[2][0], old.uv[2][1]},
                                          {old.uv[1][0], old.uv[1][1]}}};
        }
    }
    return ULNA_OK;
}

ulna_result ulna_ps1_sample_frames(ps1_job *job) {
    ulna_result result = record_joints(job);
    result = result ? result : give_bones_spaces(job);
    return result ? result : move_vertices(job);
}
