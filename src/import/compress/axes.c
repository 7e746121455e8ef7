#include "import/compress/axes.h"

#include "runtime/base/algebra.h"

/* Mostly of the bends, which are what costs bits, and a little of the values to settle ties. */
static void gather_moments(const ulna_vec3 *params, uint32_t count, double moments[3][3]) {
    for (uint32_t frame = 0; frame < count; frame++) {
        const ulna_vec3 before = params[frame - (frame > 0)];
        const ulna_vec3 after = params[frame + (frame + 1 < count)];
        const ulna_vec3 bend = vec3_sub(vec3_add(before, after), vec3_scale(params[frame], 2));
        const double b[3] = {bend.x, bend.y, bend.z};
        const double v[3] = {params[frame].x, params[frame].y, params[frame].z};
        for (int i = 0; i < 9; i++) {
            moments[i / 3][i % 3] += b[i / 3] * b[i % 3] + 1e-4 * v[i / 3] * v[i % 3];
        }
    }
}

static void turn_pair(double *a, double *b, double cosine, double sine) {
    const double first = *a;
    *a = cosine * first - sine * *b;
    *b = sine * first + cosine * *b;
}

/* One of Jacobi's rotations: it clears the moment between axes p and q. */
static void decouple(double moments[3][3], double axes[3][3], int p, int q) {
    const double coupling = 2 * moments[p][q], gap = moments[q][q] - moments[p][p];
    const double divisor = fabs(gap) + sqrt(gap * gap + coupling * coupling);
    if (!(divisor > 0)) {
        return;
    }
    const double tangent = (gap < 0 ? -coupling : coupling) / divisor;
    const double cosine = 1 / sqrt(1 + tangent * tangent), sine = tangent * cosine;
    for (int i = 0; i < 3; i++) {
        turn_pair(&moments[i][p], &moments[i][q], cosine, sine);
        turn_pair(&axes[p][i], &axes[q][i], cosine, sine);
    }
    for (int i = 0; i < 3; i++) {
        turn_pair(&moments[p][i], &moments[q][i], cosine, sine);
    }
}

ulna_quat ulna_principal_axes(const ulna_vec3 *params, uint32_t count) {
    double moments[3][3] = {{0}}, axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    gather_moments(params, count, moments);
    for (int step = 0; step < 3 * 6; step++) {
        decouple(moments, axes, step % 3, (step + 1) % 3);
    }
    ulna_vec3 units[3];
    for (int i = 0; i < 3; i++) {
        units[i] = (ulna_vec3){(float)axes[i][0], (float)axes[i][1], (float)axes[i][2]};
    }
    return ulna_quat_from_axes(units[0], units[1], units[2]);
}
