/*
 * Some libraries crash when they get no memory, and their allocator hooks belong to the host. So
 * before calling one, make sure that the most it can ask for is there.
 */
#ifndef ULNA_HEADROOM_H
#define ULNA_HEADROOM_H

#include "runtime/base/error.h"

/* meshoptimizer: bytes for each vertex or index that a call is given, whichever are more. */
enum { ULNA_ROOM_TO_REMAP = 10, ULNA_ROOM_TO_ORDER = 32, ULNA_ROOM_TO_SIMPLIFY = 136 };

/* False, with `error` filled, if that much cannot be allocated now. */
bool ulna_has_headroom(size_t count, size_t size, ulna_error *error);

#endif
