/* The slopes that automatic and TCB keys work out from their neighbours. */
#include "import/fbx/curve.h"
#include "import/fbx/space.h"

/* The segment on one side of a key. The first and last keys lack one, which is then all zeros. */
typedef struct side {
    double length; /* Seconds. */
    double chord;  /* Value per second. */
    double weight;
} side;

static side measure(const fbx_key *start, double weight) {
    const double length = ulna_time_to_seconds(start[1].time - start[0].time);
    return length > 0 ? (side){length, ((double)start[1].value - start[0].value) / length, weight}
                      : (side){0};
}

static double sign_of(double value) {
    return (value > 0) - (value < 0);
}

/* A bias past 500% adds slope outright. */
static double excess(double bias) {
    const double past = fabs(bias) > 5 ? fabs(bias) - 5 : 0;
    return 40 * past * past;
}

static double end_slope(uint32_t flags, double chord, double bias) {
    if (flags & FBX_KEY_NO_OVERSHOOT || (flags & FBX_KEY_FLAT_BESIDE_EQUAL && chord == 0)) {
        return 0;
    }
    return flags & FBX_KEY_TIME_INDEPENDENT ? chord : chord + sign_of(bias) * excess(bias);
}

static double auto_slope(uint32_t flags, const side *in, const side *out, double bias) {
    if (in->length == 0 || out->length == 0) {
        return end_slope(flags, in->chord + out->chord, bias);
    }
    if (flags & FBX_KEY_FLAT_BESIDE_EQUAL && (in->chord == 0 || out->chord == 0)) {
        return 0;
    }
    const double span = in->length + out->length;
    double slope = (in->length * in->chord + out->length * out->chord) / span;
    if (!(flags & FBX_KEY_TIME_INDEPENDENT)) {
        slope = (slope + (out->length * in->chord + in->length * out->chord) / span) / 2;
        const double gap = (bias > 0 ? out->chord : in->chord) - slope;
        slope += fabs(bias) * gap + sign_of(fabs(gap) > 1e-5 ? gap : bias) * excess(bias);
    }
    if (!(flags & FBX_KEY_NO_OVERSHOOT)) {
        return slope;
    }
    if (!(in->chord * slope > 0 && out->chord * slope > 0)) {
        return 0;
    }
    const double steepest =
        fbx_clamp(fabs(in->chord) / in->weight, 0, fabs(out->chord) / out->weight);
    return copysign(fbx_clamp(fabs(slope), 0, steepest), slope);
}

/* `facing` is 1 for the out slope and -1 for the in slope. */
static double tcb_slope(const float data[3], const side *in, const side *out, double facing) {
    const double continuity = facing * data[1], bias = data[2];
    const double tightness = (1.0 - data[0]) / (in->length > 0 && out->length > 0 ? 2 : 1);
    return tightness *
           ((1 + bias) * (1 + continuity) * in->chord + (1 - bias) * (1 - continuity) * out->chord);
}

static void compute_slopes(fbx_curve *curve, uint32_t index, const fbx_key_style *style) {
    fbx_key *key = &curve->keys[index];
    const side in = index > 0 ? measure(key - 1, key[-1].next_in_weight) : (side){0};
    const side out = index + 1 < curve->count ? measure(key, key->out_weight) : (side){0};
    const bool tcb = style->flags & FBX_KEY_TCB;
    const double out_bias = style->data[0] / 100.0;
    key->out_slope = (float)(tcb ? tcb_slope(style->data, &in, &out, 1)
                                 : auto_slope(style->flags, &in, &out, out_bias));
    if (index > 0) {
        /* The previous key holds this one's incoming bias where a slope would be. */
        const double bias = key[-1].next_in_slope / -100.0;
        key[-1].next_in_slope = tcb ? (float)tcb_slope(style->data, &in, &out, -1)
                                : bias == out_bias
                                    ? key->out_slope
                                    : (float)auto_slope(style->flags, &in, &out, bias);
    }
    key->next_in_slope = tcb ? 0 : key->next_in_slope;
}

void ulna_fbx_style_key(fbx_curve *curve, uint32_t index, const fbx_key_style *style) {
    fbx_key *key = &curve->keys[index];
    key->out_slope = style->data[0];
    key->next_in_slope = style->data[1];
    key->out_weight = style->out_weight;
    key->next_in_weight = style->next_in_weight;
    if (style->flags & FBX_KEY_CONSTANT) {
        key->segment = style->flags & FBX_KEY_NEXT ? FBX_HOLD_NEXT : FBX_HOLD;
    } else {
        key->segment = style->flags & FBX_KEY_CUBIC ? FBX_CUBIC : FBX_LINEAR;
    }
    if (key->segment == FBX_CUBIC &&
        (style->flags & FBX_KEY_TCB || !(style->flags & FBX_KEY_USER))) {
        compute_slopes(curve, index, style);
    }
}
