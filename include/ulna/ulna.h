/** The whole runtime. It never allocates, starts a thread or touches a file. */
#ifndef ULNA_H
#define ULNA_H

#include "ulna/asset.h"
#include "ulna/binding.h"
#include "ulna/detail.h"
#include "ulna/frame.h"
#include "ulna/ik.h"
#include "ulna/isa.h"
#include "ulna/meshlets.h"
#include "ulna/player.h"
#include "ulna/retarget.h"
#include "ulna/suggest.h"

#endif
