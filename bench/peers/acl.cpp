// The Animation Compression Library 2.1 as a peer: sampling and compression.
#include "../peer.h"
#include "side.h"

#include <acl/compression/compress.h>
#include <acl/compression/track_array.h>
#include <acl/compression/transform_error_metrics.h>
#include <acl/core/ansi_allocator.h>
#include <acl/decompression/decompress.h>

#include <cstdio>
#include <cstdlib>

namespace {

// Leaves out the code for older files, as a game would.
struct Settings : acl::default_transform_decompression_settings {
    static constexpr acl::compressed_tracks_version16 version_supported() {
        return acl::compressed_tracks_version16::latest;
    }
};

// Tracks that stay at rest are not stored, and come from the rest pose.
struct PoseWriter : acl::track_writer {
    using Mode = acl::default_sub_track_mode;
    const rtm::qvvf *rest;
    rtm::qvvf *pose;

    static constexpr Mode get_default_rotation_mode() {
        return Mode::variable;
    }
    static constexpr Mode get_default_translation_mode() {
        return Mode::variable;
    }
    static constexpr Mode get_default_scale_mode() {
        return Mode::variable;
    }
    rtm::quatf get_variable_default_rotation(uint32_t joint) const {
        return rest[joint].rotation;
    }
    rtm::vector4f get_variable_default_translation(uint32_t joint) const {
        return rest[joint].translation;
    }
    rtm::vector4f get_variable_default_scale(uint32_t joint) const {
        return rest[joint].scale;
    }
    void write_rotation(uint32_t joint, rtm::quatf_arg0 rotation) {
        pose[joint].rotation = rotation;
    }
    void write_translation(uint32_t joint, rtm::vector4f_arg0 translation) {
        pose[joint].translation = translation;
    }
    void write_scale(uint32_t joint, rtm::vector4f_arg0 scale) {
        pose[joint].scale = scale;
    }
};

rtm::qvvf to_acl(const ulna_transform &local) {
    const auto &[t, r, s] = local;
    return rtm::qvv_set(rtm::quat_normalize(rtm::quat_set(r.x, r.y, r.z, r.w)),
                        rtm::vector_set(t.x, t.y, t.z), rtm::vector_set(s.x, s.y, s.z));
}

struct Sampling {
    const peer_sample_job &job;
    const peer_rig &rig;
    acl::ansi_allocator allocator;
    Buffer<rtm::qvvf> rest, poses;
    std::vector<acl::track_array_qvvf> sources;
    std::vector<acl::compressed_tracks *> clips;
    std::vector<acl::decompression_context<Settings>> contexts;

    explicit Sampling(const peer_sample_job &job)
        : job(job), rig(*job.rig), poses(size_t(rig.clip_count) * rig.joint_count),
          contexts(rig.clip_count) {
        for (uint32_t i = 0; i < rig.joint_count; i++) {
            rest.push_back(to_acl(rig.rest[i]));
        }
        for (uint32_t i = 0; i < rig.clip_count; i++) {
            sources.push_back(tracks_of(rig.clips[i]));
        }
    }

    ~Sampling() {
        free_clips();
    }

    acl::track_array_qvvf tracks_of(const peer_clip &clip) {
        acl::track_array_qvvf tracks(allocator, rig.joint_count);
        const float rate = float(clip.frame_count - 1) / clip.duration;
        for (uint32_t joint = 0; joint < rig.joint_count; joint++) {
            acl::track_desc_transformf desc;
            desc.default_value = rest[joint];
            desc.output_index = joint;
            desc.parent_index = rig.parents[joint];
            desc.precision = rig.error;
            desc.shell_distance = rig.shells[joint];
            tracks[joint] = acl::track_qvvf::make_reserve(desc, allocator, clip.frame_count, rate);
            for (uint32_t frame = 0; frame < clip.frame_count; frame++) {
                tracks[joint][frame] = to_acl(clip.keys[size_t(frame) * rig.joint_count + joint]);
            }
        }
        return tracks;
    }

    void free_clips() {
        for (acl::compressed_tracks *clip : clips) {
            allocator.deallocate(clip, clip->get_size());
        }
        clips.clear();
    }

    void compress() {
        acl::qvvf_transform_error_metric metric;
        acl::compression_settings settings = acl::get_default_compression_settings();
        settings.level = acl::compression_level8::highest;
        settings.error_metric = &metric;
        free_clips();
        for (uint32_t i = 0; i < rig.clip_count; i++) {
            acl::compressed_tracks *clip = nullptr;
            acl::output_stats stats;
            const auto error =
                acl::compress_track_list(allocator, sources[i], settings, clip, stats);
            if (error.any()) {
                std::fprintf(stderr, "acl: %s\n", error.c_str());
                std::exit(1);
            }
            clips.push_back(clip);
            contexts[i].initialize(*clip);
        }
    }

    void run() {
        const float *time = job.times;
        PoseWriter writer{{}, rest.data(), poses.data()};
        for (auto &context : contexts) {
            for (uint32_t i = 0; i < job.sample_count; i++) {
                context.seek(*time++, acl::sample_rounding_policy::none);
                context.decompress_tracks(writer);
            }
            writer.pose += rig.joint_count;
        }
    }

    void result(ulna_transform *locals) const {
        for (const rtm::qvvf &joint : poses) {
            rtm::vector_store3(joint.translation, &locals->translation.x);
            rtm::quat_store(joint.rotation, &locals->rotation.x);
            rtm::vector_store3(joint.scale, &locals->scale.x);
            locals++;
        }
    }
};

bool prepare(const char *name, const void *job, peer_side *side) {
    const std::string_view work = name;
    return (work == "sample" || work == "compress") &&
           offer_clips<Sampling>(work, *static_cast<const peer_sample_job *>(job), side);
}

} // namespace

const peer_library ulna_bench_peer = {PEER_VERSION, "acl", prepare};
