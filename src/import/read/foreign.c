#include "import/read/foreign.h"

#include "import/model/media_type.h"
#include "ulna/asset.h"

#include <string.h>

#define SIGNATURE(text) text, sizeof(text) - 1
#define EXPORT_INSTEAD "; export the model as glTF or FBX"

static const char utf16[] = "this is UTF-16 text; save it as UTF-8";
static const char compressed[] = "this is a compressed file; unpack it, or if it is a .blend file, "
                                 "export the model as glTF or FBX";

static const struct {
    const char *signature;
    size_t size;
    const char *advice;
} kinds[] = {
    {SIGNATURE("\xFF\xFE"), utf16},
    {SIGNATURE("\xFE\xFF"), utf16},
    {SIGNATURE("{\0"), utf16},
    {SIGNATURE("PK\x03\x04"), "this is a zip archive; unpack it and name the model inside"},
    {SIGNATURE("\x1F\x8B"), compressed},
    {SIGNATURE("\x28\xB5\x2F\xFD"), compressed},
    {SIGNATURE("BLENDER"), "this is a Blender (.blend) file" EXPORT_INSTEAD},
    {SIGNATURE("//Maya ASCII"), "this is a Maya scene" EXPORT_INSTEAD},
    {SIGNATURE("PXR-USDC"), "this is a USD file" EXPORT_INSTEAD},
    {SIGNATURE("#usda"), "this is a USD file" EXPORT_INSTEAD},
    {SIGNATURE("<"), "this is XML or HTML (COLLADA, or a web page saved in place of the file); "
                     "ulna reads glTF, FBX, BVH and OBJ"},
};

static bool begins_with(const unsigned char *data, size_t size, const char *signature,
                        size_t signature_size) {
    return size >= signature_size && memcmp(data, signature, signature_size) == 0;
}

/* No model is so short, and no reader would know it by what is left. */
static bool ends_within_signature(const unsigned char *data, size_t size) {
    static const char *const signatures[] = {"Kaydara FBX Binary", "; FBX 7.0.0", "HIERARCHY"};
    enum { TELLING = 6 }; /* A version may follow so many bytes. */
    bool found = false;
    for (size_t i = 0; i < sizeof signatures / sizeof *signatures; i++) {
        found |= size < strlen(signatures[i]) &&
                 memcmp(data, signatures[i], size < TELLING ? size : TELLING) == 0;
    }
    return found;
}

const char *ulna_placeholder_advice(const unsigned char *data, size_t size) {
    if (begins_with(data, size, SIGNATURE("version https://git-lfs"))) {
        return "this is a Git LFS pointer, not the file itself; run `git lfs pull`";
    }
    return size == 0 ? "the file is empty" : NULL;
}

const char *ulna_foreign_file_advice(const unsigned char *data, size_t size) {
    const char *placeholder = ulna_placeholder_advice(data, size);
    if (placeholder) {
        return placeholder;
    }
    if (ends_within_signature(data, size)) {
        return "byte 0, line 1: the file is cut short within its signature";
    }
    if (ulna_asset_recognize(data, size)) {
        return "this is a .ulna asset, not a model; name the file that it was imported from";
    }
    for (size_t i = 0; i < sizeof kinds / sizeof kinds[0]; i++) {
        if (begins_with(data, size, kinds[i].signature, kinds[i].size)) {
            return kinds[i].advice;
        }
    }
    return ulna_image_media_type(data, size) ? "this is an image, not a glTF, FBX, BVH or OBJ file"
                                             : NULL;
}
