/* Which extensions stop an import: those that ulna lacks and that may change geometry or motion. */
#include "import/gltf/format.h"
#include "import/gltf/steps.h"

#include <string.h>

#define GPU_INSTANCING "EXT_mesh_gpu_instancing"

static bool lists(const json_t *names, const char *name) {
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *entry = json_string_value(json_array_get(names, i));
        if (entry && strcmp(entry, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_harmless_by_name(const char *name) {
    static const char *const parts[] = {/* Read. */
                                        "KHR_animation_pointer", "KHR_mesh_quantization",
                                        GLTF_EXT_MESHOPT, GLTF_KHR_MESHOPT, "KHR_node_visibility",
                                        /* Shading, sound and metadata, from any vendor. */
                                        "_material", "_texture", "_image", "_light", "_technique",
                                        "_shad", "KHR_blend", "_audio", "_xmp",
                                        "KHR_node_hoverability", "KHR_node_selectability"};
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
        if (strstr(name, parts[i])) {
            return true;
        }
    }
    return false;
}

/* Whatever its name, an extension on one of these objects is about shading. */
static void gather_shading_extensions(gltf_document *doc, json_t *names) {
    static const char *const tables[] = {"materials", "textures", "images", "samplers"};
    for (size_t table = 0; table < sizeof tables / sizeof tables[0]; table++) {
        const json_t *list = json_object_get(doc->root, tables[table]);
        for (size_t i = 0; i < json_array_size(list); i++) {
            json_t *extensions = json_object_get(json_array_get(list, i), "extensions");
            for (void *at = json_object_iter(extensions); at;
                 at = json_object_iter_next(extensions, at)) {
                ulna_gltf_map_put(doc, names, json_object_iter_key(at), 0);
            }
        }
    }
}

void ulna_gltf_refuse_extension(gltf_document *doc, const char *name) {
    const char *cure = "export the model again without it";
    if (strcmp(name, GLTF_DRACO) == 0) {
        cure = "export the model again without Draco compression, or unpack it with "
               "`gltf-transform copy in.glb out.glb`";
    }
    ulna_gltf_fail(doc, ULNA_ERROR_UNSUPPORTED,
                   "the file needs the extension %.100s, which ulna does not read; %s", name, cure);
}

void ulna_gltf_check_extensions(gltf_document *doc) {
    uint32_t count = 0;
    const json_t *required = ulna_gltf_list(doc, doc->root, "extensionsRequired", &count);
    json_t *shading = ulna_gltf_map_create(doc);
    gather_shading_extensions(doc, shading);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name && !is_harmless_by_name(name) && ulna_gltf_map_get(shading, name) == ULNA_NONE) {
            ulna_gltf_refuse_extension(doc, name);
        }
    }
    json_decref(shading);
    if (lists(json_object_get(doc->root, "extensionsUsed"), GPU_INSTANCING)) {
        ulna_gltf_warn(doc, GPU_INSTANCING " is not read: each such node holds its mesh once");
    }
}
