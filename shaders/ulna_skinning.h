/*
 * Morphing and skinning for any renderer, by the rules of ulna_mesh_skin. It is GLSL 3.30 or
 * later, for Vulkan or OpenGL; or HLSL, if ULNA_HLSL is defined. It declares no resource. Before
 * including it, say where the palettes lie:
 *
 *     #define ULNA_PALETTE_ROW(index) palettes[index]   // four floats; three to a ulna_matrix
 *
 * Offsets count matrices, as those of ulna/frame.h do. For motion vectors, skin again with the
 * previous frame's offset. What a pass does not use, such as a shadow's normals, costs nothing.
 */
#ifndef ULNA_SKINNING_INCLUDED
#define ULNA_SKINNING_INCLUDED

#ifdef ULNA_HLSL
#define ulna_float3 float3
#define ulna_float4 float4
#define ulna_uint4 uint4
#else
#define ulna_float3 vec3
#define ulna_float4 vec4
#define ulna_uint4 uvec4
#endif

#define ULNA_TINY 1e-30
#define ULNA_SKEW_TOLERANCE (1.0 / 1024.0)
#define ULNA_POLAR_STEPS 5

struct UlnaVertex {
    ulna_float3 position;
    ulna_float3 normal;
    ulna_float4 tangent;
};

/* Heaviest first, as ulna_mesh_read_vertices gives them. The first weight of 0 ends the list. */
struct UlnaInfluences {
    ulna_uint4 slots;
    ulna_float4 weights;
    ulna_uint4 more_slots;
    ulna_float4 more_weights;
};

/* A matrix's columns, so that no language's idea of row-major matters. */
struct UlnaBasis {
    ulna_float3 x;
    ulna_float3 y;
    ulna_float3 z;
};

UlnaInfluences ulna_four_influences(ulna_uint4 slots, ulna_float4 weights) {
    UlnaInfluences influences;
    influences.slots = slots;
    influences.weights = weights;
    influences.more_slots = ulna_uint4(0u, 0u, 0u, 0u);
    influences.more_weights = ulna_float4(0.0, 0.0, 0.0, 0.0);
    return influences;
}

/* Adds one target. Do so for each of them before skinning. */
UlnaVertex ulna_morph(UlnaVertex vertex, float weight, ulna_float3 position_delta,
                      ulna_float3 normal_delta, ulna_float3 tangent_delta) {
    vertex.position += weight * position_delta;
    vertex.normal += weight * normal_delta;
    vertex.tangent.xyz += weight * tangent_delta;
    return vertex;
}

UlnaBasis ulna_basis(ulna_float3 x, ulna_float3 y, ulna_float3 z) {
    UlnaBasis m;
    m.x = x;
    m.y = y;
    m.z = z;
    return m;
}

UlnaBasis ulna_basis_of_rows(ulna_float4 x, ulna_float4 y, ulna_float4 z) {
    return ulna_basis(ulna_float3(x.x, y.x, z.x), ulna_float3(x.y, y.y, z.y),
                      ulna_float3(x.z, y.z, z.z));
}

UlnaBasis ulna_basis_scale(UlnaBasis m, float factor) {
    return ulna_basis(m.x * factor, m.y * factor, m.z * factor);
}

ulna_float3 ulna_basis_apply(UlnaBasis m, ulna_float3 v) {
    return m.x * v.x + m.y * v.y + m.z * v.z;
}

float ulna_basis_size(UlnaBasis m) {
    return sqrt(max(dot(m.x, m.x) + dot(m.y, m.y) + dot(m.z, m.z), ULNA_TINY));
}

float ulna_handedness(UlnaBasis m) {
    return dot(cross(m.x, m.y), m.z) < 0.0 ? -1.0 : 1.0;
}

bool ulna_is_skewed(UlnaBasis m) {
    float xx = dot(m.x, m.x);
    float stretch = max(abs(xx - dot(m.y, m.y)), abs(xx - dot(m.z, m.z)));
    float shear = max(max(abs(dot(m.x, m.y)), abs(dot(m.x, m.z))), abs(dot(m.y, m.z)));
    return max(stretch, 2.0 * shear) > xx * ULNA_SKEW_TOLERANCE;
}

/* The inverse transpose, scaled to the size of the matrix. It is finite for a singular one. */
UlnaBasis ulna_normal_basis(UlnaBasis m, float handedness) {
    float size = ulna_basis_size(m);
    UlnaBasis unit = ulna_basis_scale(m, 1.0 / size);
    UlnaBasis cofactors =
        ulna_basis(cross(unit.y, unit.z), cross(unit.z, unit.x), cross(unit.x, unit.y));
    return ulna_basis_scale(cofactors, size * handedness / ulna_basis_size(cofactors));
}

/* The nearest rotation, as a quaternion; that of the matrix's negative, if it mirrors. */
ulna_float4 ulna_rotation(UlnaBasis m, float handedness) {
    int steps = ulna_is_skewed(m) ? ULNA_POLAR_STEPS : 0;
    for (int i = 0; i < steps; i++) {
        UlnaBasis n = ulna_normal_basis(m, handedness);
        m = ulna_basis(m.x + n.x, m.y + n.y, m.z + n.z);
    }
    m = ulna_basis_scale(m, handedness * sqrt(3.0) / ulna_basis_size(m));
    ulna_float3 sums = ulna_float3(m.y.z + m.z.y, m.x.z + m.z.x, m.x.y + m.y.x);
    ulna_float3 turns = ulna_float3(m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x);
    /* Each candidate is the rotation times one of its components; the largest is the safest. */
    if (m.z.z < 0.0) {
        return normalize(m.x.x < m.y.y
                             ? ulna_float4(sums.z, 1.0 - m.x.x + m.y.y - m.z.z, sums.x, turns.y)
                             : ulna_float4(1.0 + m.x.x - m.y.y - m.z.z, sums.z, sums.y, turns.x));
    }
    return normalize(m.x.x + m.y.y < 0.0
                         ? ulna_float4(sums.y, sums.x, 1.0 - m.x.x - m.y.y + m.z.z, turns.z)
                         : ulna_float4(turns, 1.0 + m.x.x + m.y.y + m.z.z));
}

/* The quaternion product of a vector and q. */
ulna_float4 ulna_times(ulna_float3 v, ulna_float4 q) {
    return ulna_float4(q.w * v + cross(v, q.xyz), -dot(v, q.xyz));
}

/* The vector part of a / b. */
ulna_float3 ulna_over(ulna_float4 a, ulna_float4 b) {
    return (b.w * a.xyz - a.w * b.xyz - cross(a.xyz, b.xyz)) / dot(b, b);
}

ulna_float3 ulna_normalize_or(ulna_float3 v, ulna_float3 fallback) {
    float squared = dot(v, v);
    return squared > ULNA_TINY ? v / sqrt(squared) : fallback;
}

/* Moves a vertex by the rows of one matrix. Directions come out at any length. */
UlnaVertex ulna_transform(UlnaVertex vertex, ulna_float4 x, ulna_float4 y, ulna_float4 z) {
    UlnaBasis m = ulna_basis_of_rows(x, y, z);
    float handedness = ulna_handedness(m);
    vertex.position = ulna_basis_apply(m, vertex.position) + ulna_float3(x.w, y.w, z.w);
    vertex.tangent =
        ulna_float4(ulna_basis_apply(m, vertex.tangent.xyz), vertex.tangent.w * handedness);
    if (ulna_is_skewed(m)) {
        m = ulna_normal_basis(m, handedness);
    }
    vertex.normal = ulna_basis_apply(m, vertex.normal);
    return vertex;
}

/*
 * Skins a vertex with the palette that starts at `offset`. Give `dual_quaternion` as a constant.
 *
 * If a joint of rotation q takes the vertex to y, the result is sum(w y q) / sum(w q). With every
 * q at 1 that is linear blending, to which the compiler reduces it.
 */
UlnaVertex ulna_skin(UlnaVertex vertex, uint offset, UlnaInfluences influences,
                     bool dual_quaternion) {
    ulna_float4 zero = ulna_float4(0.0, 0.0, 0.0, 0.0);
    ulna_float4 position = zero, normal = zero, tangent = zero, rotation = zero, pivot = zero;
    float tangent_sign = 0.0;
    for (int i = 0; i < 8; i++) {
        float weight = influences.weights.x;
        uint row = 3u * (offset + influences.slots.x);
        ulna_float4 x = ULNA_PALETTE_ROW(row);
        ulna_float4 y = ULNA_PALETTE_ROW(row + 1u);
        ulna_float4 z = ULNA_PALETTE_ROW(row + 2u);
        UlnaVertex moved = ulna_transform(vertex, x, y, z);
        tangent_sign += weight * moved.tangent.w;
        if (dual_quaternion) {
            UlnaBasis m = ulna_basis_of_rows(x, y, z);
            ulna_float4 q = ulna_rotation(m, ulna_handedness(m));
            pivot = i == 0 ? q : pivot;
            q *= dot(q, pivot) < 0.0 ? -weight : weight;
            rotation += q;
            position += ulna_times(moved.position, q);
            normal += ulna_times(moved.normal, q);
            tangent += ulna_times(moved.tangent.xyz, q);
        } else {
            position.xyz += weight * moved.position;
            normal.xyz += weight * moved.normal;
            tangent.xyz += weight * moved.tangent.xyz;
        }

        /* Shifting keeps the list in registers, where indexing it would not. */
        influences.slots = ulna_uint4(influences.slots.yzw, influences.more_slots.x);
        influences.weights = ulna_float4(influences.weights.yzw, influences.more_weights.x);
        influences.more_slots = influences.more_slots.yzwx;
        influences.more_weights = influences.more_weights.yzwx;
        if (influences.weights.x == 0.0) {
            break;
        }
    }
    if (dual_quaternion) {
        position.xyz = ulna_over(position, rotation);
        normal.xyz = ulna_over(normal, rotation);
        tangent.xyz = ulna_over(tangent, rotation);
    }
    vertex.position = position.xyz;
    vertex.normal = ulna_normalize_or(normal.xyz, vertex.normal);
    vertex.tangent = ulna_float4(ulna_normalize_or(tangent.xyz, vertex.tangent.xyz),
                                 tangent_sign < 0.0 ? -1.0 : 1.0);
    return vertex;
}

#endif
