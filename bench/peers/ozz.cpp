// ozz-animation 0.16 as a peer: sampling, crowds, skinning, IK and compression.
#include "../peer.h"
#include "side.h"

#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/animation_optimizer.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/skeleton_builder.h>
#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/blending_job.h>
#include <ozz/animation/runtime/ik_aim_job.h>
#include <ozz/animation/runtime/ik_two_bone_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/maths/simd_math.h>
#include <ozz/base/maths/simd_quaternion.h>
#include <ozz/base/maths/soa_transform.h>
#include <ozz/geometry/runtime/skinning_job.h>

#include <algorithm>
#include <string>

namespace {

namespace math = ozz::math;
namespace offline = ozz::animation::offline;
using Animation = ozz::unique_ptr<ozz::animation::Animation>;
using Context = ozz::animation::SamplingJob::Context;
using Pose = Buffer<math::SoaTransform>;

// What ozz's own importer sets.
constexpr float seconds_between_seek_points = 10;

math::Transform to_ozz(const ulna_transform &local) {
    const auto &[t, r, s] = local;
    return {{t.x, t.y, t.z}, {r.x, r.y, r.z, r.w}, {s.x, s.y, s.z}};
}

math::Float4x4 to_ozz(const ulna_matrix &matrix) {
    math::Float4x4 columns;
    for (int i = 0; i < 4; i++) {
        columns.cols[i] =
            math::simd_float4::Load(matrix.m[0][i], matrix.m[1][i], matrix.m[2][i], i == 3);
    }
    return columns;
}

ulna_transform joint_of(const Pose &pose, int joint) {
    float lanes[10][4];
    static_assert(sizeof lanes == sizeof(math::SoaTransform));
    std::memcpy(lanes, &pose[joint / 4], sizeof lanes);
    const auto at = [&](int component) { return lanes[component][joint % 4]; };
    return {{at(0), at(1), at(2)}, {at(3), at(4), at(5), at(6)}, {at(7), at(8), at(9)}};
}

template <typename T> ozz::span<T> span_of(Buffer<T> &buffer) {
    return {buffer.data(), buffer.size()};
}

// ozz orders joints depth first, so each is named by its number in the rig.
struct Rig {
    const peer_rig &source;
    ozz::unique_ptr<ozz::animation::Skeleton> skeleton;
    std::vector<int> places;

    explicit Rig(const peer_rig &rig) : source(rig), places(rig.joint_count) {
        offline::RawSkeleton raw;
        add_children(ULNA_NONE, raw.roots);
        skeleton = offline::SkeletonBuilder()(raw);
        for (int i = 0; i < skeleton->num_joints(); i++) {
            places[std::stoul(skeleton->joint_names()[i])] = i;
        }
    }

    void add_children(uint32_t parent, offline::RawSkeleton::Joint::Children &children) const {
        for (uint32_t i = 0; i < source.joint_count; i++) {
            if (source.parents[i] == parent) {
                children.push_back({{}, std::to_string(i).c_str(), to_ozz(source.rest[i])});
                add_children(i, children.back().children);
            }
        }
    }

    offline::RawAnimation raw_clip(uint32_t index) const {
        const peer_clip &clip = source.clips[index];
        offline::RawAnimation raw;
        raw.duration = clip.duration;
        raw.tracks.resize(source.joint_count);
        const ulna_transform *key = clip.keys;
        for (uint32_t frame = 0; frame < clip.frame_count; frame++) {
            const float time = float(double(clip.duration) * frame / (clip.frame_count - 1));
            for (const int place : places) {
                const math::Transform local = to_ozz(*key++);
                raw.tracks[place].translations.push_back({time, local.translation});
                raw.tracks[place].rotations.push_back({time, local.rotation});
                raw.tracks[place].scales.push_back({time, local.scale});
            }
        }
        return raw;
    }

    Animation compress(const offline::RawAnimation &raw) const {
        offline::AnimationOptimizer optimizer;
        for (uint32_t i = 0; i < source.joint_count; i++) {
            optimizer.joints_setting_override[places[i]] = {source.error, source.shells[i]};
        }
        offline::RawAnimation reduced;
        optimizer(raw, *skeleton, &reduced);
        offline::AnimationBuilder builder;
        builder.iframe_interval = seconds_between_seek_points;
        return builder(reduced);
    }

    static bool fits(const peer_rig &rig) {
        const auto is_short = [](const peer_clip &clip) { return clip.frame_count < UINT16_MAX; };
        return rig.joint_count <= ozz::animation::Skeleton::kMaxJoints &&
               std::all_of(rig.clips, rig.clips + rig.clip_count, is_short);
    }
};

void sample(const Animation &animation, float seconds, Context &context, Pose &pose) {
    ozz::animation::SamplingJob job;
    job.animation = animation.get();
    job.context = &context;
    job.ratio = seconds / animation->duration();
    job.output = span_of(pose);
    job.Run();
}

struct Sampling {
    const peer_sample_job &job;
    Rig rig;
    std::vector<offline::RawAnimation> sources;
    std::vector<Animation> clips;
    std::vector<Context> contexts;
    std::vector<Pose> poses;

    explicit Sampling(const peer_sample_job &job)
        : job(job), rig(*job.rig), contexts(job.rig->clip_count) {
        for (uint32_t i = 0; i < job.rig->clip_count; i++) {
            sources.push_back(rig.raw_clip(i));
            poses.emplace_back(rig.skeleton->num_soa_joints());
            contexts[i].Resize(rig.skeleton->num_joints());
        }
    }

    void compress() {
        clips.clear();
        for (const offline::RawAnimation &source : sources) {
            clips.push_back(rig.compress(source));
        }
    }

    void run() {
        const float *time = job.times;
        for (size_t clip = 0; clip < clips.size(); clip++) {
            for (uint32_t i = 0; i < job.sample_count; i++) {
                sample(clips[clip], *time++, contexts[clip], poses[clip]);
            }
        }
    }

    void result(ulna_transform *locals) const {
        for (const Pose &pose : poses) {
            for (const int place : rig.places) {
                *locals++ = joint_of(pose, place);
            }
        }
    }
};

struct Crowd {
    const peer_crowd_job &job;
    Rig rig;
    Animation clips[2];
    std::vector<Context> contexts; // Two for each character; the rest is shared scratch.
    Pose sampled[2], blended;
    Buffer<math::Float4x4> model, inverse_binds;
    std::vector<uint16_t> slot_places;
    Buffer<ulna_matrix> palettes;

    explicit Crowd(const peer_crowd_job &job)
        : job(job), rig(*job.rig), contexts(2 * job.character_count),
          blended(rig.skeleton->num_soa_joints()), model(job.rig->joint_count),
          palettes(size_t(job.character_count) * job.slot_count) {
        for (int i = 0; i < 2; i++) {
            clips[i] = rig.compress(rig.raw_clip(job.clips[i]));
            sampled[i].resize(blended.size());
        }
        for (Context &context : contexts) {
            context.Resize(rig.skeleton->num_joints());
        }
        for (uint32_t slot = 0; slot < job.slot_count; slot++) {
            inverse_binds.push_back(to_ozz(job.inverse_binds[slot]));
            slot_places.push_back(uint16_t(rig.places[job.slot_joints[slot]]));
        }
    }

    void pose(size_t character, size_t moment) {
        ozz::animation::BlendingJob::Layer layers[2];
        for (int i = 0; i < 2; i++) {
            sample(clips[i], job.times[i][moment], contexts[2 * character + i], sampled[i]);
            layers[i].transform = span_of(sampled[i]);
            layers[i].weight = i ? job.weights[character] : 1 - job.weights[character];
        }
        ozz::animation::BlendingJob blend;
        blend.layers = layers;
        blend.rest_pose = rig.skeleton->joint_rest_poses();
        blend.output = span_of(blended);
        blend.Run();

        ozz::animation::LocalToModelJob to_model;
        to_model.skeleton = rig.skeleton.get();
        to_model.input = span_of(blended);
        to_model.output = span_of(model);
        to_model.Run();
    }

    void write_palette(ulna_matrix *palette) const {
        const math::Float4x4 *joints = model.data(), *binds = inverse_binds.data();
        const uint16_t *places = slot_places.data();
        for (uint32_t slot = 0, count = job.slot_count; slot < count; slot++) {
            const math::Float4x4 product = joints[places[slot]] * binds[slot];
            math::SimdFloat4 rows[3];
            math::Transpose4x3(product.cols, rows);
            for (int i = 0; i < 3; i++) {
                math::StorePtr(rows[i], palette[slot].m[i]);
            }
        }
    }

    void run() {
        for (size_t frame = 0; frame < job.frame_count; frame++) {
            for (size_t i = 0; i < job.character_count; i++) {
                pose(i, frame * job.character_count + i);
                write_palette(palettes.data() + i * job.slot_count);
            }
        }
    }

    void result(ulna_matrix *checked) const {
        for (size_t i = 0; i < job.character_count; i += job.check_step) {
            checked = std::copy_n(palettes.data() + i * job.slot_count, job.slot_count, checked);
        }
    }
};

// The vertices of one mesh that have one number of influences: ozz has a loop for each number.
struct Partition {
    std::vector<uint32_t> places; // In the result.
    Buffer<uint16_t> slots;
    Buffer<float> weights, positions, normals, skinned_positions, skinned_normals;
    ozz::geometry::SkinningJob job;

    void add(const peer_mesh &mesh, uint32_t vertex, int influences, uint32_t place) {
        const size_t first = size_t(vertex) * PEER_INFLUENCES;
        const ulna_vec3 position = mesh.positions[vertex], normal = mesh.normals[vertex];
        places.push_back(place);
        slots.insert(slots.end(), mesh.slots + first, mesh.slots + first + influences);
        weights.insert(weights.end(), mesh.weights + first, mesh.weights + first + influences - 1);
        positions.insert(positions.end(), {position.x, position.y, position.z});
        normals.insert(normals.end(), {normal.x, normal.y, normal.z});
        job.influences_count = influences;
    }

    void finish(Buffer<math::Float4x4> &palette) {
        skinned_positions.resize(positions.size());
        skinned_normals.resize(normals.size());
        job.vertex_count = int(places.size());
        job.joint_matrices = span_of(palette);
        job.joint_indices = span_of(slots);
        job.joint_indices_stride = sizeof(uint16_t) * job.influences_count;
        job.joint_weights = span_of(weights);
        job.joint_weights_stride = sizeof(float) * (job.influences_count - 1);
        job.in_positions = span_of(positions);
        job.in_normals = span_of(normals);
        job.out_positions = span_of(skinned_positions);
        job.out_normals = span_of(skinned_normals);
        job.in_positions_stride = job.in_normals_stride = sizeof(ulna_vec3);
        job.out_positions_stride = job.out_normals_stride = sizeof(ulna_vec3);
    }
};

struct Skinning {
    const peer_skin_job &job;
    Buffer<math::Float4x4> palette;
    std::vector<Partition> partitions;

    explicit Skinning(const peer_skin_job &job) : job(job) {
        for (uint32_t slot = 0; slot < job.slot_count; slot++) {
            palette.push_back(to_ozz(job.palette[slot]));
        }
        uint32_t place = 0;
        for (const peer_mesh *mesh = job.meshes; mesh < job.meshes + job.mesh_count; mesh++) {
            Partition by_count[PEER_INFLUENCES];
            for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
                const float *weights = mesh->weights + size_t(vertex) * PEER_INFLUENCES;
                const int count =
                    int(std::find(weights + 1, weights + PEER_INFLUENCES, 0) - weights);
                by_count[count - 1].add(*mesh, vertex, count, place++);
            }
            std::copy_if(by_count, by_count + PEER_INFLUENCES, std::back_inserter(partitions),
                         [](const Partition &partition) { return !partition.places.empty(); });
        }
        for (Partition &partition : partitions) {
            partition.finish(palette);
        }
    }

    void run() {
        for (uint32_t i = 0; i < job.repeats; i++) {
            for (const Partition &partition : partitions) {
                partition.job.Run();
            }
        }
    }

    void result(peer_vertex *vertices) const {
        for (const Partition &partition : partitions) {
            for (size_t i = 0; i < partition.places.size(); i++) {
                const float *p = &partition.skinned_positions[3 * i];
                const float *n = &partition.skinned_normals[3 * i];
                vertices[partition.places[i]] = {{p[0], p[1], p[2]}, {n[0], n[1], n[2]}};
            }
        }
    }
};

math::SimdFloat4 to_ozz(ulna_vec3 v) {
    return math::simd_float4::Load(v.x, v.y, v.z, 0);
}

// The IK jobs need no skeleton, so joints keep the rig's order.
struct Characters {
    const peer_ik_job &job;
    const size_t joint_count, group_count;
    Pose poses;
    Buffer<math::Float4x4> matrices;
    Buffer<math::SimdFloat4> targets;

    explicit Characters(const peer_ik_job &job)
        : job(job), joint_count(job.rig->joint_count), group_count((joint_count + 3) / 4),
          poses(job.character_count * group_count, math::SoaTransform::identity()) {
        for (size_t i = 0; i < job.character_count * joint_count; i++) {
            float components[10];
            std::memcpy(components, &job.poses[i], sizeof components);
            for (int component = 0; component < 10; component++) {
                lane(i / joint_count, i % joint_count)[4 * component] = components[component];
            }
            matrices.push_back(to_ozz(job.matrices[i]));
        }
        for (size_t i = 0; i < job.character_count; i++) {
            targets.push_back(to_ozz(job.targets[i]));
        }
    }

    float *lane(size_t character, size_t joint) {
        return reinterpret_cast<float *>(&poses[character * group_count + joint / 4]) + joint % 4;
    }

    // Touches the one lane, which is quicker than transposing its group.
    void correct(size_t character, size_t joint, const math::SimdQuaternion &correction) {
        float *rotation = lane(character, joint) + 4 * 3;
        const math::SimdQuaternion before = {
            math::simd_float4::Load(rotation[0], rotation[4], rotation[8], rotation[12])};
        alignas(16) float after[4];
        math::StorePtr((before * correction).xyzw, after);
        for (int i = 0; i < 4; i++) {
            rotation[4 * i] = after[i];
        }
    }

    void result(ulna_transform *locals) const {
        for (size_t i = 0; i < job.character_count * joint_count; i++) {
            locals[i] = joint_of(poses, int(i / joint_count * group_count * 4 + i % joint_count));
        }
    }
};

struct TwoBone : Characters {
    using Characters::Characters;

    void run() {
        math::SimdQuaternion root, middle;
        ozz::animation::IKTwoBoneJob solver;
        solver.pole_vector = to_ozz(job.pole);
        solver.mid_axis = -to_ozz(job.hinge); // ozz's axis opens the joint.
        solver.start_joint_correction = &root;
        solver.mid_joint_correction = &middle;
        for (size_t i = 0; i < job.character_count; i++) {
            const math::Float4x4 *model = &matrices[i * joint_count];
            solver.target = targets[i];
            solver.start_joint = &model[job.joints[0]];
            solver.mid_joint = &model[job.joints[1]];
            solver.end_joint = &model[job.joints[2]];
            solver.Run();
            correct(i, job.joints[0], root);
            correct(i, job.joints[1], middle);
        }
    }
};

// ozz aims one joint at a time, from the head down, and the caller carries the gaze along.
struct LookAt : Characters {
    using Characters::Characters;

    void run() {
        math::SimdQuaternion correction;
        ozz::animation::IKAimJob solver;
        solver.pole_vector = to_ozz(job.pole);
        solver.up = to_ozz(job.up);
        solver.joint_correction = &correction;
        for (size_t i = 0; i < job.character_count; i++) {
            solver.target = targets[i];
            solver.forward = to_ozz(job.forward);
            solver.offset = to_ozz(job.eye);
            for (size_t link = job.joint_count; link-- > 0;) {
                const math::Float4x4 &joint = matrices[i * joint_count + job.joints[link]];
                if (link + 1 < job.joint_count) {
                    carry_gaze(solver, math::Invert(joint) * *solver.joint, correction);
                }
                solver.joint = &joint;
                solver.weight = link ? job.share : 1;
                solver.Run();
                correct(i, job.joints[link], correction);
            }
        }
    }

    static void carry_gaze(ozz::animation::IKAimJob &solver, const math::Float4x4 &to_next,
                           const math::SimdQuaternion &correction) {
        solver.forward = TransformVector(to_next, TransformVector(correction, solver.forward));
        solver.offset = TransformPoint(to_next, TransformVector(correction, solver.offset));
    }
};

bool prepare(const char *name, const void *job, peer_side *side) {
    const std::string_view work = name;
    if (work == "sample" || work == "compress") {
        const auto &sampling = *static_cast<const peer_sample_job *>(job);
        return Rig::fits(*sampling.rig) && offer_clips<Sampling>(work, sampling, side);
    }
    if (work == "two-bone") {
        return offer<ulna_transform>(new TwoBone(*static_cast<const peer_ik_job *>(job)), side);
    }
    if (work == "look-at") {
        return offer<ulna_transform>(new LookAt(*static_cast<const peer_ik_job *>(job)), side);
    }
    if (work == "crowd") {
        const auto &crowd = *static_cast<const peer_crowd_job *>(job);
        return Rig::fits(*crowd.rig) && offer<ulna_matrix>(new Crowd(crowd), side);
    }
    return work == "skin" &&
           offer<peer_vertex>(new Skinning(*static_cast<const peer_skin_job *>(job)), side);
}

} // namespace

const peer_library ulna_bench_peer = {PEER_VERSION, "ozz", prepare};
