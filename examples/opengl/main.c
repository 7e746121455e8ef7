/*
 * A host with a renderer of its own: three characters in OpenGL 3.3, skinned by ulna's include.
 *
 *     opengl ASSET.ulna CLIP [FRAMES OUT.png]
 *
 * With FRAMES it takes so many steps of 1/60 s, saves the last picture and ends.
 */
#include "model.h"

#include "../hero.h"

#include <math.h>
#include <ulna/picture.h>

enum { CROWD = 3, SIDE = 320 };

/* All that the renderer needs of ulna: by handle, where each object's palette is in this frame. */
typedef struct renderer {
    ulna_offer offers[CROWD];
} renderer;

static void forget_offers(void *user) {
    *(renderer *)user = (renderer){0};
}

static bool take_offer(void *user, const ulna_offer *offer) {
    ((renderer *)user)->offers[offer->handle - 1] = *offer;
    return true;
}

static const char *read_text(const char *path) {
    size_t size;
    return load_file(path, &size);
}

static void add_shader(GLuint program, GLenum stage, const char *const *texts, GLsizei count) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, count, texts, NULL);
    glCompileShader(shader);
    char log[2048] = "";
    GLint compiled;
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    require(compiled, log);
    glAttachShader(program, shader);
}

/* OpenGL has no #include, so ulna's file goes in as one of the shader's strings. */
static GLuint make_program(void) {
    static const char version[] = "#version 330 core\n";
    const char *vertex[] = {version, "uniform samplerBuffer ring;\n",
                            "#define ULNA_PALETTE_ROW(index) texelFetch(ring, int(index))\n",
                            read_text(ULNA_SHADER_FOLDER "/ulna_skinning.h"),
                            read_text(SHADER_FOLDER "/skinned.vert")};
    const char *fragment[] = {version, read_text(SHADER_FOLDER "/lit.frag")};
    const GLuint program = glCreateProgram();
    add_shader(program, GL_VERTEX_SHADER, vertex, sizeof vertex / sizeof *vertex);
    add_shader(program, GL_FRAGMENT_SHADER, fragment, sizeof fragment / sizeof *fragment);
    glLinkProgram(program);
    glUseProgram(program);
    return program;
}

/* A square view from +Z, around the vertices at rest, and as wide as their diagonal. */
static void aim_camera(GLuint program, const ulna_asset *asset) {
    const ulna_skeleton *skeleton = ulna_asset_skeleton(asset);
    const ulna_skin skin = ulna_asset_skin(asset);
    ulna_matrix *model = take(ulna_skeleton_joint_count(skeleton) * sizeof *model);
    ulna_matrix *palette = take(skin.slot_count * sizeof *palette);
    ulna_pose_to_model(skeleton, ulna_skeleton_rest_pose(skeleton), model);
    ulna_palette_compute(&skin, model, palette);
    float low[] = {INFINITY, INFINITY, INFINITY}, high[] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < ulna_asset_mesh_count(asset); i++) {
        const ulna_mesh *mesh = ulna_asset_mesh(asset, i);
        const size_t floats = 3 * (size_t)ulna_mesh_describe(mesh).vertex_count;
        const ulna_skinning rest = {.palette = palette, .positions = take(floats * sizeof(float))};
        ulna_mesh_skin(mesh, &rest);
        for (size_t at = 0; at < floats; at++) {
            low[at % 3] = fminf(low[at % 3], rest.positions[at]);
            high[at % 3] = fmaxf(high[at % 3], rest.positions[at]);
        }
    }
    const float zoom = 2 / hypotf(hypotf(high[0] - low[0], high[1] - low[1]), high[2] - low[2]);
    const float scale[] = {zoom, zoom, -zoom / 100};
    float offset[3];
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = -scale[axis] * (low[axis] + high[axis]) / 2;
    }
    glUniform3fv(glGetUniformLocation(program, "view_scale"), 1, scale);
    glUniform3fv(glGetUniformLocation(program, "view_offset"), 1, offset);
}

/* Each character is a quarter of a second ahead of the one before. */
static ulna_update make_crowd(const ulna_asset *asset, const char *clip, ulna_frame_desc *desc) {
    static ulna_character crowd[CROWD];
    ulna_error error;
    const ulna_figure_desc look = {.asset = asset};
    const ulna_figure *figure;
    size_t size = ulna_figure_size(&look);
    require(!ulna_figure_create(&look, take(size), size, &figure, &error), error.message);
    const ulna_animator *animator = character_create((ulna_animator_desc){.asset = asset}).animator;
    for (uint32_t i = 0; i < CROWD; i++) {
        ulna_logic *logic = ulna_logic_create(animator, take(ulna_logic_size(animator)));
        require(!ulna_player_play(animator, logic, clip, NULL, &error), error.message);
        ulna_animator_advance(animator, logic, i * ULNA_SECOND / 4, NULL);
        crowd[i] = (ulna_character){
            .object = {.handle = i + 1, .figure = figure}, .animator = animator, .logic = logic};
    }
    desc->ring_size = ulna_frame_ring_size(CROWD * ulna_figure_upload_size(figure), 0);
    desc->ring = take(desc->ring_size);
    ulna_update update = {.characters = crowd, .character_count = CROWD};
    size = ulna_frame_size(desc);
    require(!ulna_frame_create(desc, take(size), size, &update.frame, &error), error.message);
    return update;
}

/* OpenGL 3.3 cannot keep a buffer mapped, so the part of the ring that changed is copied. */
static void animate(const ulna_update *update, const char *ring) {
    ulna_error error;
    ulna_frame_counters counters;
    ulna_frame_begin(update->frame);
    ulna_frame_run(update);
    require(!ulna_frame_end(update->frame, &counters, &error), error.message);
    glBufferSubData(GL_TEXTURE_BUFFER, (GLintptr)counters.offset, (GLsizeiptr)counters.size,
                    ring + counters.offset);
}

static void save_picture(int width, int height, const char *path) {
    const size_t row_size = 4 * (size_t)width;
    const ulna_picture picture = {take(row_size * (size_t)height), (uint32_t)width,
                                  (uint32_t)height};
    for (int row = 0; row < height; row++) {
        glReadPixels(0, height - 1 - row, width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     picture.pixels + (size_t)row * row_size);
    }
    ulna_error error;
    ulna_bytes png;
    require(!ulna_picture_encode_png(&picture, &png, &error), error.message);
    require(!ulna_file_write(path, png.data, png.size, &error), error.message);
    free(png.data);
}

static void report_glfw(int code, const char *message) {
    fprintf(stderr, "GLFW error %d: %s\n", code, message);
}

static GLFWwindow *open_window(void) {
    glfwSetErrorCallback(report_glfw);
    require(glfwInit(), "there is no display");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
    GLFWwindow *window = glfwCreateWindow(CROWD * SIDE, SIDE, "ulna in OpenGL", NULL, NULL);
    require(window, "cannot open a window with OpenGL 3.3");
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.2F, 0.4F, 0.6F, 1);
    return window;
}

int main(int argc, char **argv) {
    const long frames = argc == 5 ? strtol(argv[3], NULL, 10) : 0;
    require(argc == 3 || frames > 0, "usage: opengl ASSET.ulna CLIP [FRAMES OUT.png]");
    const ulna_asset *asset = load_asset(argv[1]);
    require(ulna_asset_mesh_count(asset) > 0, "the asset has no mesh");
    renderer scene;
    ulna_frame_desc desc = {.classic = {forget_offers, take_offer, &scene}};
    ulna_update update = make_crowd(asset, argv[2], &desc);

    GLFWwindow *window = open_window();
    const GLuint program = make_program();
    const gl_model model = model_upload(asset);
    buffer_texture(PALETTE_UNIT, GL_RGBA32F, desc.ring_size, NULL);
    aim_camera(program, asset);

    double last = glfwGetTime();
    for (long frame = 1; !glfwWindowShouldClose(window); frame++) {
        const double now = glfwGetTime();
        update.step = frames ? STEP : ulna_time_from_seconds(now - last);
        last = now;
        animate(&update, desc.ring);

        int width, height;
        glfwGetFramebufferSize(window, &width, &height);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        for (int i = 0; i < CROWD; i++) {
            glViewport(i * width / CROWD, 0, width / CROWD, height);
            if (scene.offers[i].handle) {
                model_draw(&model, program, &scene.offers[i]);
            }
        }
        require(glGetError() == GL_NO_ERROR, "OpenGL reported an error");
        if (frame == frames) {
            save_picture(width, height, argv[4]);
            break;
        }
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    glfwTerminate();
}
