#include "orbit.h"

#include <math.h>

#define STEEPEST 1.55
#define NEAREST 7.0
#define FARTHEST (-4.0)

enum { RIGHT, UP, BACK, EYE };

static double within(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

void view_orbit_apply(view_orbit *orbit, ulna_vec3 center, ulna_viewpoint *camera) {
    float(*place)[4] = camera->place.m;
    const double pivot[] = {center.x, center.y, center.z};
    double offset[3] = {0}; /* Of the eye, along the camera's own axes. */
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < 3; i++) {
            offset[axis] += place[i][axis] * (place[i][EYE] - pivot[i]);
        }
    }
    const double start = asinf(place[1][BACK]);
    orbit->above = within(orbit->above, -STEEPEST - start, STEEPEST - start);
    orbit->nearer = within(orbit->nearer, FARTHEST, NEAREST);
    const double around = atan2f(place[0][BACK], place[2][BACK]) + orbit->around;
    const double above = start + orbit->above, scale = exp2(-orbit->nearer);
    const double axes[3][3] = {{cos(around), 0, -sin(around)},
                               {-sin(around) * sin(above), cos(above), -cos(around) * sin(above)},
                               {sin(around) * cos(above), sin(above), cos(around) * cos(above)}};

    const double height = 2 * tanf(camera->lens.yfov / 2) * scale;
    for (int i = 0; i < 3; i++) {
        orbit->shift[i] += height * (orbit->pan[1] * axes[UP][i] - orbit->pan[0] * axes[RIGHT][i]);
        double eye = pivot[i] + orbit->shift[i] * offset[BACK];
        for (int axis = 0; axis < 3; axis++) {
            place[i][axis] = (float)axes[axis][i];
            eye += axes[axis][i] * offset[axis] * scale;
        }
        place[i][EYE] = (float)eye;
    }
    orbit->pan[0] = orbit->pan[1] = 0;
    camera->lens.znear *= (float)scale;
}
