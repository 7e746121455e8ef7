/* Every group of rows, in the order of the report. A file in rows/ joins by one line here. */
#ifndef ULNA_BENCH_ROWS_H
#define ULNA_BENCH_ROWS_H

#include "harness.h"

#ifdef ULNA_WITH_LUA
#define BENCH_LUA_GROUP(GROUP) GROUP(bench_lua_rows)
#else
#define BENCH_LUA_GROUP(GROUP)
#endif

#define BENCH_GROUPS(GROUP)                                                                        \
    GROUP(bench_sample_rows)                                                                       \
    GROUP(bench_crowd_rows)                                                                        \
    GROUP(bench_animator_rows)                                                                     \
    GROUP(bench_frame_rows)                                                                        \
    GROUP(bench_meshlet_rows)                                                                      \
    GROUP(bench_skin_rows)                                                                         \
    GROUP(bench_mesh_rows)                                                                         \
    GROUP(bench_render_rows)                                                                       \
    GROUP(bench_ik_rows)                                                                           \
    GROUP(bench_playback_rows)                                                                     \
    BENCH_LUA_GROUP(GROUP)                                                                         \
    GROUP(bench_retarget_rows)                                                                     \
    GROUP(bench_channel_rows)                                                                      \
    GROUP(bench_open_rows)                                                                         \
    GROUP(bench_read_rows)                                                                         \
    GROUP(bench_capture_rows)                                                                      \
    GROUP(bench_compress_rows)                                                                     \
    GROUP(bench_tool_rows)                                                                         \
    GROUP(bench_scale_rows)

#define BENCH_DECLARE_GROUP(name) void name(bench_session *bench);
BENCH_GROUPS(BENCH_DECLARE_GROUP)

#endif
