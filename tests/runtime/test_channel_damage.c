/* A damaged clip or destination is refused, or else is safe to use: the sanitizers are the judge.
 */
#include "runtime/clip/evaluate.h"
#include "runtime/clip/stored.h"
#include "runtime/property/destination.h"
#include "support/channels.h"

typedef struct blobs {
    const ulna_clip *clip;
    const ulna_destination *destination;
} blobs;

static blobs sound_blobs(uint64_t seed) {
    random_channels scene = random_channels_make(&seed, 6, 6);
    scene.clip.events = (ulna_event[]){{5, "step", "left", 4}, {9, "stop", NULL, 0}};
    scene.clip.event_count = 2;
    scene.clip.markers = &(ulna_marker){7, "down"};
    scene.clip.marker_count = 1;
    return (blobs){clip_from(&scene.clip), destination_from(&scene.destination)};
}

static void read_clip(const ulna_clip *clip) {
    const size_t size = ulna_clip_stored_size(clip);
    assert_true(strlen(ulna_clip_name(clip)) < size);
    for (uint32_t i = 0; i < ulna_clip_event_count(clip); i++) {
        const ulna_event event = ulna_clip_event(clip, i);
        const size_t start =
            event.payload ? (size_t)((const char *)event.payload - (const char *)clip) : 0;
        assert_true(strlen(event.name) < size && start + event.payload_size <= size);
    }
    for (uint32_t i = 0; i < ulna_clip_marker_count(clip); i++) {
        assert_true(strlen(ulna_clip_marker(clip, i).name) < size);
    }
    void *value = malloc(size);
    for (uint32_t i = 0; i < ulna_clip_keyed_count(clip); i++) {
        const ulna_channel_info channel = ulna_clip_keyed_info(clip, i);
        assert_true(strlen(channel.target.name) < size);
        ulna_clip_evaluate(clip, i, ULNA_SECOND / 50, channel.type == ULNA_FLOAT4, value);
    }
    free(value);
}

static void blend_block(const ulna_destination *destination, void *block) {
    for (uint32_t i = 0; i < ulna_destination_field_count(destination); i++) {
        const ulna_field field = ulna_destination_field(destination, i);
        assert_true(strlen(field.target.name) + strlen(field.schema_name) +
                        strlen(field.property.name) <
                    3 * ulna_destination_stored_size(destination));
    }
    const float mask[1] = {0.5F};
    const ulna_property_layer layers[] = {{block, 1, mask}, {block, 2, NULL}};
    ulna_properties_reset(destination, block);
    ulna_properties_blend(destination, layers, 2, block);
    ulna_properties_override(destination, layers, block);
    ulna_properties_difference(destination, block, block, block);
    ulna_properties_add(destination, layers, block);
}

static void use(blobs both) {
    const size_t size = ulna_property_binding_size(both.clip, both.destination);
    void *memory = malloc(size), *block = calloc(1, ulna_destination_block_size(both.destination));
    const ulna_property_binding *binding;
    ulna_error error;
    read_clip(both.clip);
    blend_block(both.destination, block);
    if (ulna_property_binding_create(both.clip, both.destination, memory, size, &binding, NULL,
                                     &error) == ULNA_OK) {
        const ulna_time times[] = {INT64_MIN, 0, ULNA_SECOND / 50, ULNA_SECOND / 5, INT64_MAX};
        for (uint32_t i = 0; i < COUNT_OF(times); i++) {
            ulna_properties_sample(binding, times[i], block);
        }
    }
    free(block);
    free(memory);
}

/* Puts `bytes` in place of the clip or the destination. Returns whether they were accepted. */
static bool try_blob(blobs both, bool is_clip, const void *bytes, size_t size) {
    ulna_error error;
    const ulna_result result = is_clip ? ulna_clip_validate(bytes, size, NULL, &error)
                                       : ulna_destination_validate(bytes, size, 1, &error);
    if (result != ULNA_OK) {
        assert_int_equal(error.code, ULNA_ERROR_FORMAT);
        return false;
    }
    use(is_clip ? (blobs){bytes, both.destination} : (blobs){both.clip, bytes});
    return true;
}

static void damage_every_byte(blobs sound, bool is_clip) {
    const size_t size = is_clip ? ulna_clip_stored_size(sound.clip)
                                : ulna_destination_stored_size(sound.destination);
    const void *original = is_clip ? (const void *)sound.clip : sound.destination;
    uint8_t *bytes = memcpy(test_memory(size), original, size);
    assert_true(try_blob(sound, is_clip, bytes, size));
    for (size_t at = 0; at < size; at++) {
        const uint8_t was = bytes[at];
        const uint8_t changes[] = {0, 0xFF, 0x7F, was + 1, was - 1, was + 8, was ^ 0x10};
        for (uint32_t i = 0; i < COUNT_OF(changes); i++) {
            bytes[at] = changes[i];
            try_blob(sound, is_clip, bytes, size);
        }
        bytes[at] = was;
        void *cut = malloc(at + 1);
        assert_non_null(cut);
        assert_false(try_blob(sound, is_clip, memcpy(cut, bytes, at), at));
        free(cut);
    }
}

static void damaged_clips_are_refused_or_harmless(void **state) {
    damage_every_byte(sound_blobs(1), true);
    damage_every_byte(sound_blobs(2), true);
}

static void damaged_destinations_are_refused_or_harmless(void **state) {
    damage_every_byte(sound_blobs(1), false);
    damage_every_byte(sound_blobs(2), false);
}

static void a_destination_may_not_name_a_joint_past_the_skeleton(void **state) {
    const ulna_destination *destination = sound_blobs(1).destination;
    ulna_error error;
    assert_int_equal(ulna_destination_validate(
                         destination, ulna_destination_stored_size(destination), 0, &error),
                     ULNA_ERROR_FORMAT);
    assert_non_null(strstr(error.message, "joint 0"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_clips_are_refused_or_harmless),
        cmocka_unit_test(damaged_destinations_are_refused_or_harmless),
        cmocka_unit_test(a_destination_may_not_name_a_joint_past_the_skeleton),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
