#include "runtime/base/sort.h"
#include "runtime/clip/program_format.h"
#include "runtime/clip/span.h"
#include "runtime/clip/stored.h"

#include <assert.h>

#define QUAD_SIZE 16U
#define ROW_SIZE (ULNA_LANES * 4U)
#define BUCKETS_PER_KEY 2

typedef struct program_plan {
    uint32_t passes, guides, order, in_row;
    uint64_t size;
} program_plan;

typedef struct program_builder {
    const ulna_clip *clip;
    const ulna_write *writes;
    uint32_t write_count;
    uint32_t *order;
    bool *in_row; /* For each write. */
    ulna_program *program;
    uint32_t op_count;
    uint32_t guides_end;
} program_builder;

static uint32_t array_bytes(const ulna_stored_sampler *sampler) {
    return ulna_value_size(sampler->type) * sampler->array_size;
}

static uint32_t op_count(const ulna_stored_sampler *sampler) {
    const bool whole = sampler->is_stream || sampler->type == ULNA_BOOL;
    return whole ? 1 : (array_bytes(sampler) - 1) / QUAD_SIZE + 1;
}

static program_plan plan_memory(const ulna_clip *clip) {
    const ulna_clip_directory *tables = ulna_clip_tables(clip);
    uint64_t ops = (uint64_t)tables->channels.count + tables->timelines.count, buckets = 0;
    const uint64_t passes = (tables->timelines.count / ULNA_SPAN_SLOTS + 1) * ULNA_PASS_COUNT;
    for (uint32_t i = 0; i < tables->samplers.count; i++) {
        const ulna_stored_sampler *sampler = ulna_clip_stored_sampler(clip, i);
        const uint32_t meanings = sampler->type == ULNA_FLOAT4 ? 2 : 1;
        ops += (op_count(sampler) - 1) * meanings;
    }
    for (uint32_t i = 0; i < tables->timelines.count; i++) {
        const ulna_timeline *timeline = ulna_clip_timeline(clip, i);
        buckets += timeline->step ? 0 : BUCKETS_PER_KEY * timeline->count;
    }
    program_plan plan = {.size = sizeof(ulna_program)};
    ULNA_RESERVE(&plan.size, ops, ulna_op);
    plan.passes = ULNA_RESERVE(&plan.size, passes < ops ? passes : ops, ulna_pass);
    plan.guides = ULNA_RESERVE(&plan.size, buckets, uint32_t);
    plan.order = ULNA_RESERVE(&plan.size, tables->channels.count, uint32_t);
    plan.in_row = ULNA_RESERVE(&plan.size, tables->channels.count, bool);
    plan.size = ulna_round_up(plan.size, ULNA_BLOB_ALIGNMENT);
    return plan;
}

uint64_t ulna_program_size(const ulna_clip *clip) {
    return plan_memory(clip).size;
}

static const ulna_stored_sampler *sampler_of(const ulna_clip *clip, const ulna_write *write) {
    const ulna_channel *channels = ULNA_CLIP_TABLE(ulna_channel, clip, channels);
    return ulna_clip_stored_sampler(clip, channels[write->channel].sampler);
}

static uint32_t batch_of(const ulna_stored_sampler *sampler) {
    return sampler->is_stream ? 0 : sampler->timeline / ULNA_SPAN_SLOTS;
}

static ulna_op_shape shape_of(const ulna_stored_sampler *sampler, const ulna_write *write) {
    const uint32_t words = array_bytes(sampler) / sizeof(float);
    assert(!write->planar || words == 3 || words == 4);
    if (write->quaternion) {
        return write->planar ? ULNA_SHAPE_PLANAR_ROTATION : ULNA_SHAPE_ROTATION;
    }
    if (write->planar) {
        return words == 3 ? ULNA_SHAPE_PLANAR_3 : ULNA_SHAPE_PLANAR_4;
    }
    return words < 4 ? (ulna_op_shape)(words - 1) : ULNA_SHAPE_4;
}

static uint32_t pass_of(const program_builder *builder, uint32_t index) {
    const ulna_write *write = &builder->writes[index];
    const ulna_stored_sampler *sampler = sampler_of(builder->clip, write);
    if (sampler->is_stream || sampler->type == ULNA_BOOL) {
        return sampler->is_stream ? ULNA_PASS_STREAMS : ULNA_PASS_BOOLEANS;
    }
    const uint32_t key_count = ulna_clip_timeline(builder->clip, sampler->timeline)->count;
    const ulna_op_shape row = write->quaternion ? ULNA_SHAPE_ROW_ROTATION : ULNA_SHAPE_ROW_3;
    return ULNA_PASS_KEYS(ulna_keys_curve(sampler->interpolation, key_count),
                          builder->in_row[index] ? row : shape_of(sampler, write));
}

/* Writes that compare equal make one row, or else get the same values. */
static int by_work(const void *context, uint32_t a, uint32_t b) {
    const program_builder *builder = context;
    const ulna_write *left = &builder->writes[a], *right = &builder->writes[b];
    const ulna_stored_sampler *first = sampler_of(builder->clip, left);
    const ulna_stored_sampler *second = sampler_of(builder->clip, right);
    int order = ULNA_COMPARE(batch_of(first), batch_of(second));
    order = order ? order : ULNA_COMPARE(pass_of(builder, a), pass_of(builder, b));
    if (order || !builder->in_row[a]) {
        return order ? order : ULNA_COMPARE(first, second);
    }
    order = ULNA_COMPARE(left->offset / ROW_SIZE, right->offset / ROW_SIZE);
    return order ? order : ULNA_COMPARE(first->timeline, second->timeline);
}

/* The rank after the last write that compares equal to that at `first`. */
static uint32_t group_end(const program_builder *builder, uint32_t first) {
    uint32_t end = first + 1;
    while (end < builder->write_count &&
           by_work(builder, builder->order[first], builder->order[end]) == 0) {
        end++;
    }
    return end;
}

/* Sorts the writes as if all that could were in rows, and again if some rows are too empty. */
static void sort_writes(const program_builder *builder) {
    for (uint32_t i = 0; i < builder->write_count; i++) {
        const ulna_write *write = &builder->writes[i];
        const ulna_stored_sampler *sampler = sampler_of(builder->clip, write);
        builder->in_row[i] = write->planar && sampler->interpolation != ULNA_CUBIC &&
                             (write->quaternion || sampler->type == ULNA_FLOAT3);
    }
    ulna_sort_indices(builder->order, builder->write_count, by_work, builder);
    bool changed = false;
    for (uint32_t rank = 0, end = 0; rank < builder->write_count; rank = end) {
        end = group_end(builder, rank);
        if (builder->in_row[builder->order[rank]] && end - rank < ULNA_ROW_OPS) {
            changed = true;
            while (rank < end) {
                builder->in_row[builder->order[rank++]] = false;
            }
        }
    }
    if (changed) {
        ulna_sort_indices(builder->order, builder->write_count, by_work, builder);
    }
}

static void emit(program_builder *builder, uint32_t kind, ulna_op op) {
    ulna_program *program = builder->program;
    ulna_pass *passes = ulna_at(program, program->passes);
    if (program->pass_count == 0 || passes[program->pass_count - 1].kind != kind) {
        passes[program->pass_count++] = (ulna_pass){kind, 0};
    }
    passes[program->pass_count - 1].count++;
    program->ops[builder->op_count++] = op;
}

static ulna_op write_guide(program_builder *builder, const ulna_timeline *timeline) {
    const ulna_time *times = ulna_const_at(builder->clip, timeline->times);
    const uint32_t intervals = timeline->count - 1;
    ulna_op op = {.find = {.times = timeline->times, .guide = builder->guides_end, .range = 1}};
    while (builder->clip->duration >> op.find.shift >= BUCKETS_PER_KEY * timeline->count) {
        op.find.shift++;
    }
    const uint32_t buckets = (uint32_t)(builder->clip->duration >> op.find.shift) + 1;
    uint32_t *guide = ulna_at(builder->program, op.find.guide);
    builder->guides_end += buckets * (uint32_t)sizeof *guide;

    for (uint32_t bucket = 0, key = 0; bucket < buckets; bucket++) {
        guide[bucket] = key;
        while (key + 1 < intervals && times[key + 1] >> op.find.shift <= bucket) {
            key++;
        }
        const uint32_t range = key - guide[bucket] + 1;
        op.find.range = range > op.find.range ? range : op.find.range;
    }
    const uint32_t last_start = intervals - op.find.range;
    for (uint32_t bucket = 0; bucket < buckets; bucket++) {
        guide[bucket] = guide[bucket] < last_start ? guide[bucket] : last_start;
    }
    return op;
}

static void emit_searches(program_builder *builder, uint32_t batch, const bool *used, bool even) {
    for (uint16_t slot = 0; slot < ULNA_SPAN_SLOTS; slot++) {
        const ulna_timeline *timeline =
            used[slot] ? ulna_clip_timeline(builder->clip, batch * ULNA_SPAN_SLOTS + slot) : NULL;
        if (timeline && (timeline->step != 0) == even) {
            const uint32_t offset =
                (uint32_t)((const char *)timeline - (const char *)builder->clip);
            ulna_op op = even ? (ulna_op){.find.times = offset} : write_guide(builder, timeline);
            op.find.slot = slot;
            emit(builder, even ? ULNA_PASS_FIND_EVEN : ULNA_PASS_FIND_LISTED, op);
        }
    }
}

static const ulna_write *write_at(const program_builder *builder, uint32_t rank) {
    return &builder->writes[builder->order[rank]];
}

static void emit_write(program_builder *builder, uint32_t rank) {
    const ulna_write *write = write_at(builder, rank);
    const ulna_stored_sampler *sampler = sampler_of(builder->clip, write);
    const uint32_t size = array_bytes(sampler), count = op_count(sampler);
    const uint32_t kind = pass_of(builder, builder->order[rank]);
    const bool has_tangents = !sampler->is_stream && sampler->interpolation == ULNA_CUBIC;
    const uint32_t from = sampler->values + (has_tangents ? size : 0);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t at = i > 0 && i + 1 == count ? size - QUAD_SIZE : i * QUAD_SIZE;
        emit(builder, kind,
             (ulna_op){{from + at, size, write->offset + at, sampler->timeline % ULNA_SPAN_SLOTS}});
    }
}

static void emit_row(program_builder *builder, uint32_t first, uint32_t end) {
    const ulna_stored_sampler *sampler = sampler_of(builder->clip, write_at(builder, first));
    ulna_row row = {.to = write_at(builder, first)->offset / ROW_SIZE * ROW_SIZE,
                    .slot = sampler->timeline % ULNA_SPAN_SLOTS};
    for (uint32_t lane = 0; lane < ULNA_LANES; lane++) {
        row.from[lane] = sampler->values;
    }
    for (uint32_t rank = first; rank < end; rank++) {
        const size_t lane = (write_at(builder, rank)->offset - row.to) / sizeof(float);
        row.from[lane] = sampler_of(builder->clip, write_at(builder, rank))->values;
        row.lanes |= 1U << lane;
    }
    void *place = &builder->program->ops[builder->op_count];
    for (uint32_t i = 0; i < ULNA_ROW_OPS; i++) {
        emit(builder, pass_of(builder, builder->order[first]), (ulna_op){0});
    }
    memcpy(place, &row, sizeof row);
}

/* Returns the rank of the next batch's first write. */
static uint32_t emit_batch(program_builder *builder, uint32_t first) {
    const uint32_t batch = batch_of(sampler_of(builder->clip, write_at(builder, first)));
    bool used[ULNA_SPAN_SLOTS] = {false};
    uint32_t end = first;
    for (; end < builder->write_count; end++) {
        const ulna_stored_sampler *sampler = sampler_of(builder->clip, write_at(builder, end));
        if (batch_of(sampler) != batch) {
            break;
        }
        used[sampler->timeline % ULNA_SPAN_SLOTS] |= !sampler->is_stream;
    }
    emit_searches(builder, batch, used, true);
    emit_searches(builder, batch, used, false);
    for (uint32_t rank = first; rank < end; rank = group_end(builder, rank)) {
        if (builder->in_row[builder->order[rank]]) {
            emit_row(builder, rank, group_end(builder, rank));
        } else {
            emit_write(builder, rank);
        }
    }
    return end;
}

static void emit_copies(program_builder *builder, bool planar) {
    for (uint32_t first = 0, end = 0; first < builder->write_count; first = end) {
        end = group_end(builder, first);
        const ulna_write *source = write_at(builder, first);
        if (source->planar != planar || builder->in_row[builder->order[first]]) {
            continue;
        }
        const uint32_t size = array_bytes(sampler_of(builder->clip, source));
        for (uint32_t rank = first + 1; rank < end; rank++) {
            emit(builder, planar ? ULNA_PASS_COPY_PLANAR : ULNA_PASS_COPY,
                 (ulna_op){{source->offset, size, write_at(builder, rank)->offset, 0}});
        }
    }
}

const ulna_program *ulna_program_create(const ulna_clip *clip, const ulna_write *writes,
                                        uint32_t write_count, void *memory) {
    const program_plan plan = plan_memory(clip);
    program_builder builder = {.clip = clip,
                               .writes = writes,
                               .write_count = write_count,
                               .order = ulna_at(memory, plan.order),
                               .in_row = ulna_at(memory, plan.in_row),
                               .program = memory,
                               .guides_end = plan.guides};
    *builder.program = (ulna_program){.clip = clip, .passes = plan.passes};
    sort_writes(&builder);
    for (uint32_t rank = 0; rank < write_count;) {
        rank = emit_batch(&builder, rank);
    }
    emit_copies(&builder, false);
    emit_copies(&builder, true);
    return builder.program;
}

void ulna_program_run(const ulna_program *program, ulna_time time, void *block) {
    if (program->pass_count > 0) {
        ULNA_KERNEL_CHOOSE(ulna_program_passes)(program, time, block);
    }
}
