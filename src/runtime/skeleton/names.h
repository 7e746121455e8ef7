/* How joints of different files are known to be the same. */
#ifndef ULNA_NAMES_H
#define ULNA_NAMES_H

/*
 * The end of `name` that is left without its rig's prefix: "Hips" for "mixamorig:Hips",
 * "mixamorig1_Hips", "mixamorigHips" or "Rig|Hips". Never empty unless the name is.
 */
const char *ulna_name_stem(const char *name);

#endif
