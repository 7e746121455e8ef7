// Skins one vertex a thread with the include that users' shaders take.
struct Job {
    float4 position, normal, tangent;
    uint4 slots, more_slots;
    float4 weights, more_weights;
    float4 position_delta, normal_delta, tangent_delta; // The first's w is the morph's weight.
};

[[vk::binding(0)]] StructuredBuffer<float4> palettes;
[[vk::binding(1)]] RWStructuredBuffer<Job> jobs;
[[vk::constant_id(1)]] const bool DUAL_QUATERNION = false;

#define ULNA_HLSL
#define ULNA_PALETTE_ROW(index) palettes[index]
#include "ulna_skinning.h"

[numthreads(1, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
    Job job = jobs[thread.x];
    UlnaVertex vertex = {job.position.xyz, job.normal.xyz, job.tangent};
    UlnaInfluences influences = {job.slots, job.weights, job.more_slots, job.more_weights};
    vertex = ulna_morph(vertex, job.position_delta.w, job.position_delta.xyz, job.normal_delta.xyz,
                        job.tangent_delta.xyz);
    vertex = ulna_skin(vertex, 1, influences, DUAL_QUATERNION);
    jobs[thread.x].position = float4(vertex.position, 0);
    jobs[thread.x].normal = float4(vertex.normal, 0);
    jobs[thread.x].tangent = vertex.tangent;
}
