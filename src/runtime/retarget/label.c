#include "runtime/retarget/label.h"

#include "runtime/skeleton/names.h"

#include <string.h>

enum { MAX_LETTERS = 96 };

#define FINGER(index) (ULNA_WORD_THUMB << (index))

/* A space lies on each side of every spelling. */
static const struct {
    uint32_t word;
    const char *spellings;
} vocabulary[] = {
    {ULNA_WORD_HIPS, " hips hip pelvis "},
    {ULNA_WORD_SPINE, " spine chest torso abdomen back waist "},
    {ULNA_WORD_NECK, " neck "},
    {ULNA_WORD_HEAD, " head "},
    {ULNA_WORD_COLLAR, " clavicle collar collarbone "},
    {ULNA_WORD_SHOULDER, " shoulder shldr shldrbend "},
    {ULNA_WORD_UPPER_ARM, " upperarm uparm armupper humerus bicep "},
    {ULNA_WORD_ARM, " arm "},
    {ULNA_WORD_LOWER_ARM, " lowerarm lowarm armlower forearm forearmbend elbow radius "},
    {ULNA_WORD_WRIST, " wrist "},
    {ULNA_WORD_HAND, " hand fist "},
    {ULNA_WORD_PALM, " palm "},
    {ULNA_WORD_UPPER_LEG, " upperleg upleg legupper thigh thighbend femur "},
    {ULNA_WORD_LEG, " leg "},
    {ULNA_WORD_LOWER_LEG, " lowerleg lowleg leglower downleg shin calf knee tibia "},
    {ULNA_WORD_ANKLE, " ankle "},
    {ULNA_WORD_FOOT, " foot "},
    {ULNA_WORD_TOES, " toes toe toebase ball "},
    {FINGER(0), " thumb thumbmetacarpal "},
    {FINGER(1), " index indexfinger "},
    {FINGER(2), " middle mid middlefinger "},
    {FINGER(3), " ring ringfinger "},
    {FINGER(4), " little pinky littlefinger pinkyfinger "},
};

static const char helpers[] =
    " ik fk pole target ctrl control mch org vis tweak twist roll end nub "
    "tip socket slot in ";
static const char fillers[] = " joint jnt bone bn bind def proximal intermediate distal ";

/* A name's words in lower case, run together, without its side, numbers and fillers. */
typedef struct phrase {
    char letters[MAX_LETTERS];
    bool starts_word[MAX_LETTERS];
    size_t length;
    const char *digits; /* The last run of them, or NULL. */
    bool is_helper;
} phrase;

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool lists(const char *list, const char *word, size_t length) {
    for (const char *at = list; at[1]; at = strchr(at + 1, ' ')) {
        if (at[1] == word[0] && strncmp(at + 1, word, length) == 0 && at[length + 1] == ' ') {
            return true;
        }
    }
    return false;
}

/* "LThumb" is two words, and "HIPS" one. */
static size_t word_length(const char *word) {
    size_t length = 1;
    if (is_upper(word[0]) && is_upper(word[1])) {
        while (is_upper(word[length]) && !is_lower(word[length + 1])) {
            length++;
        }
        return length;
    }
    while (is_lower(word[length])) {
        length++;
    }
    return length;
}

/* The letters at the start of a word that name a side, as in "l", "left" or "lefthand". */
static size_t take_side(const char *word, size_t length, ulna_label *label) {
    static const struct {
        const char *name;
        uint32_t side;
    } sides[] = {{"left", ULNA_BONE_LEFT}, {"right", ULNA_BONE_RIGHT}};
    for (size_t i = 0; i < 2; i++) {
        const size_t spelt = length == 1 ? 1 : strlen(sides[i].name);
        if (length >= spelt && memcmp(word, sides[i].name, spelt) == 0) {
            label->side = sides[i].side;
            return spelt;
        }
    }
    return 0;
}

static void add_word(const char *text, size_t length, phrase *words, ulna_label *label) {
    if (length > MAX_LETTERS - words->length) {
        return;
    }
    char *word = words->letters + words->length;
    for (size_t i = 0; i < length; i++) {
        word[i] = (char)(text[i] | ('a' ^ 'A'));
    }
    words->is_helper |= lists(helpers, word, length);
    label->deforms |= lists(" def ", word, length);
    const size_t side = take_side(word, length, label);
    if (side < length && !lists(fillers, word, length)) {
        memmove(word, word + side, length - side);
        words->starts_word[words->length] = true;
        words->length += length - side;
    }
}

static uint32_t look_up(const char *word, size_t length) {
    for (size_t i = 0; i < sizeof vocabulary / sizeof *vocabulary; i++) {
        if (lists(vocabulary[i].spellings, word, length)) {
            return vocabulary[i].word;
        }
    }
    return 0;
}

/* The longest ending that has a meaning, since what comes first is often the rig's own name. */
static uint32_t meaning(const phrase *words, ulna_label *label) {
    for (size_t start = 0; start < words->length; start++) {
        const char *word = words->letters + start;
        const size_t length = words->length - start;
        if (!words->starts_word[start]) {
            continue;
        }
        uint32_t found = look_up(word, length);
        /* Biped numbers its fingers from the thumb, by their first digit. */
        if (lists(" finger ", word, length) && words->digits && *words->digits <= '4') {
            found = (uint32_t)FINGER(*words->digits - '0');
        }
        /* As in "lfemur". */
        if (!found && !label->side && length > 1 && (*word == 'l' || *word == 'r')) {
            found = look_up(word + 1, length - 1);
            take_side(word, found ? 1 : 0, label);
        }
        if (found) {
            return found;
        }
    }
    return ULNA_WORD_OTHER;
}

ulna_label ulna_label_read(const char *name) {
    ulna_label label = {0};
    phrase words = {0};
    for (const char *at = ulna_name_stem(name); *at;) {
        if (is_upper(*at) || is_lower(*at)) {
            const size_t length = word_length(at);
            add_word(at, length, &words, &label);
            at += length;
        } else if (is_digit(*at)) {
            words.digits = at;
            for (label.number = 0; is_digit(*at); at++) {
                label.number = label.number % 100000 * 10 + (uint32_t)(*at - '0');
            }
        } else {
            at++;
        }
    }
    label.word = words.is_helper ? 0 : meaning(&words, &label);
    return label;
}
