/* Compressing one clip. */
#ifndef ULNA_COMPRESS_CLIP_H
#define ULNA_COMPRESS_CLIP_H

#include "import/compress/job.h"

/* The job needs the fields up to its context. The clip lies in its arena. NULL on failure. */
const ulna_clip *ulna_compress_clip(ulna_job *job, bool lossless);

#endif
