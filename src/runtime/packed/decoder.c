/* Filling a decoder's tables. */
#include "runtime/packed/decoder.h"

enum { CACHE_LINE = 64 };

ulna_decoder_layout ulna_decoder_lay_out(const ulna_packed_joints *joints, uint32_t joint_count,
                                         uint64_t *size) {
    const uint64_t lanes = joints ? joints->lanes.lane_count : 0;
    const uint64_t groups = lanes ? ulna_group_count(joint_count) : 0;
    const bool looks_up = lanes <= ULNA_LOOKUP_LANES;
    const uint64_t lane_groups = ulna_lane_groups((uint32_t)lanes);
    ulna_decoder_layout at;
    at.axes = ulna_blob_reserve(size, groups * ULNA_AXES_FLOATS, sizeof(float), CACHE_LINE);
    at.centres = ULNA_RESERVE(size, lane_groups * ULNA_LANES, float);
    at.group_links = ULNA_RESERVE(size, looks_up ? lane_groups : 0, ulna_group_links);
    at.lookups = ULNA_RESERVE(size, looks_up ? groups : 0, ulna_group_lookups);
    at.moves = ULNA_RESERVE(size, groups, uint8_t);
    at.places = ULNA_RESERVE(size, lanes * ULNA_PLACE_TABLES, uint32_t);
    return at;
}

static void spread_links(ulna_decoder *decoder, ulna_group_links *groups) {
    const ulna_links links = decoder->links;
    decoder->group_links = groups;
    for (uint32_t group = 0; group < ulna_lane_groups(decoder->lanes->lane_count); group++) {
        memset(groups[group].leaders, ULNA_NO_LOOKUP, sizeof groups->leaders);
    }
    for (const ulna_link *link = links.items; link < links.items + links.count; link++) {
        const uint32_t lane = ulna_link_lane(*link);
        groups[lane / ULNA_LANES].shares[lane % ULNA_LANES] = ulna_link_share(*link);
        groups[lane / ULNA_LANES].leaders[lane % ULNA_LANES] = (uint8_t)ulna_link_leader(*link);
        decoder->linked_groups |= 1U << lane / ULNA_LANES;
    }
}

ulna_decoder_draft ulna_decoder_begin(const ulna_packed_joints *joints, ulna_pose *base,
                                      const ulna_decoder_layout *at, void *tables,
                                      ulna_decoder *decoder) {
    ulna_decoder_draft draft = {.base = base, .lane_count = joints ? joints->lanes.lane_count : 0};
    *decoder = (ulna_decoder){.base = base};
    if (draft.lane_count == 0) {
        return draft;
    }
    decoder->lanes = &joints->lanes;
    decoder->links = ulna_packed_joints_links(joints);
    decoder->axes = draft.axes = ULNA_AT(float, tables, at->axes);
    decoder->centres = draft.centres = ULNA_AT(float, tables, at->centres);
    decoder->moves = draft.moves = ULNA_AT(uint8_t, tables, at->moves);
    decoder->places = draft.places = ULNA_AT(uint32_t, tables, at->places);
    for (size_t i = 0; i < draft.lane_count * ULNA_PLACE_TABLES; i++) {
        draft.places[i] = ULNA_NO_PLACE;
    }
    if (draft.lane_count <= ULNA_LOOKUP_LANES) {
        spread_links(decoder, ULNA_AT(ulna_group_links, tables, at->group_links));
        decoder->lookups = draft.lookups = ULNA_AT(ulna_group_lookups, tables, at->lookups);
        memset(draft.lookups, ULNA_NO_LOOKUP,
               ulna_group_count(base->joint_count) * sizeof *draft.lookups);
    }
    return draft;
}

/* Writes a value's components into one lane. */
static void spread(float *to, ulna_quat value, size_t count) {
    const float components[4] = {value.x, value.y, value.z, value.w};
    for (size_t i = 0; i < count; i++) {
        to[i * ULNA_LANES] = components[i];
    }
}

static void add_lane(const ulna_decoder_draft *draft, uint32_t lane, uint32_t joint,
                     uint32_t property, uint32_t component) {
    const uint32_t at = ulna_joint_lane(joint) + ulna_group_part(property) + component * ULNA_LANES;
    const uint32_t place = ULNA_FIRST_PLACE + at, group = joint / ULNA_LANES;
    const size_t count = draft->lane_count;
    uint32_t *places = &draft->places[lane];
    places[ULNA_PLACES_ALL * count] = place;
    if (property == ULNA_NODE_ROTATION) {
        places[ULNA_PLACES_FROM * count] = place - ULNA_GROUP_ROTATION + ULNA_GROUP_TRANSLATION;
        places[ULNA_PLACES_TO * count] = place - ULNA_GROUP_ROTATION + ULNA_GROUP_SCALE;
    } else {
        places[ULNA_PLACES_VECTORS * count] = place;
        draft->centres[lane] = draft->base->groups[at];
        draft->moves[group] |=
            property == ULNA_NODE_SCALE ? ULNA_MOVES_SCALE : ULNA_MOVES_TRANSLATION;
    }
    if (draft->lookups) {
        draft->lookups[group].lanes[property - 1][component][joint % ULNA_LANES] = (uint8_t)lane;
    }
}

bool ulna_decoder_add(const ulna_decoder_draft *draft, const ulna_packed_track *track,
                      const ulna_track_record *record, const ulna_track_frame *frame,
                      uint32_t joint) {
    const bool rotates = track->property == ULNA_NODE_ROTATION;
    const bool moves = track->storage == ULNA_STORED_PACKED && draft->lane_count > 0;
    float *value = &draft->base->groups[ulna_joint_lane(joint) + ulna_group_part(track->property)];
    spread(value, frame->left, rotates ? 4 : 3);
    if (rotates && moves) {
        const ulna_chart chart = ulna_chart_from(frame);
        const size_t group = joint / ULNA_LANES, lane = joint % ULNA_LANES;
        spread(value, chart.centre, 4);
        for (size_t i = 0; i < 3; i++) {
            spread(&draft->axes[group * ULNA_AXES_FLOATS + 4 * i * ULNA_LANES + lane],
                   chart.axes[i], 4);
        }
        draft->moves[group] |= (uint8_t)(1U << lane / 4);
    }
    for (uint32_t component = 0; component < 3; component++) {
        if (record->lanes[component] != ULNA_NONE) {
            add_lane(draft, record->lanes[component], joint, track->property, component);
        }
    }
    return moves;
}
