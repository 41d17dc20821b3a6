#include "tools/scene.h"
#include "tools/utf8.h"

#include <errno.h>
#include <stb_ds.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_LINE = 4096, NUMBERS = 6 };

static const char blanks[] = " \t";

typedef struct {
    const char *path;
    unsigned line;
} place;

/* Returns false, for its caller to return. */
__attribute__((format(printf, 2, 3))) static bool complain(place at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%u: ", at.path, at.line);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    return false;
}

static vec3s in_world(const scene *world, const double point[3])
{
    vec3s moved;
    for (int axis = 0; axis < 3; axis++)
        moved.raw[axis] = (float)(point[axis] - world->origin[axis]);
    return moved;
}

static bool add_line(scene *world, aabb extent, char *line, place at)
{
    if (!strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
        line += strlen(BYTE_ORDER_MARK);
    line[strcspn(line, "#")] = '\0';

    double v[NUMBERS];
    int count = 0;
    for (char *word = strtok(line, blanks); word; word = strtok(NULL, blanks)) {
        char *end = NULL;
        const double number = strtod(word, &end);
        if (*end || !isfinite(number))
            return complain(at,
                            "\"%.40s\" is not a finite number: write such as -1.5, with spaces "
                            "between and # before a comment, in UTF-8",
                            word);
        if (count < NUMBERS)
            v[count] = number;
        count++;
    }
    if (!count)
        return true;
    if (count != NUMBERS)
        return complain(at, "expected six numbers (the eye's x y z, then the target's), not %d",
                        count);

    const vec3s eye = in_world(world, v), target = in_world(world, v + 3);
    if (!isnormal(glms_vec3_distance2(eye, target)))
        return complain(
            at, "the eye and the target are too close or too far apart to give a direction");
    scene_add_view(world, extent, eye, target);
    return true;
}

/* A line ends with LF, CR LF, CR or the file. Returns false if it is too long or is not text. */
static bool read_line(FILE *file, char line[MAX_LINE])
{
    size_t length = 0;
    int byte = 0;
    while ((byte = getc(file)) != EOF && byte != '\n' && byte != '\r') {
        if (!byte || length + 2 == MAX_LINE)
            return false;
        line[length++] = (char)byte;
    }
    line[length] = '\0';
    if (byte == '\r' && (byte = getc(file)) != '\n')
        ungetc(byte, file);
    return true;
}

static bool add_lines(scene *world, aabb extent, FILE *file, const char *path)
{
    char line[MAX_LINE];
    for (place at = {path, 1}; !feof(file) && !ferror(file); at.line++) {
        if (!read_line(file, line))
            return complain(at, "expected UTF-8 text, in lines of under %d bytes", MAX_LINE - 1);
        if (!add_line(world, extent, line, at))
            return false;
    }
    if (ferror(file) || !world->view_count) {
        fprintf(stderr, "%s: %s\n", path,
                ferror(file) ? strerror(errno) : "the file has no cameras");
        return false;
    }
    return true;
}

bool scene_load_views(scene *world, const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file) {
        fprintf(stderr, "%s: %s\n", path, strerror(errno));
        return false;
    }
    scene loaded = {0};
    memcpy(loaded.origin, world->origin, sizeof loaded.origin);
    const bool read = add_lines(&loaded, scene_extent(world), file, path);
    fclose(file);
    if (!read) {
        arrfree(loaded.views);
        return false;
    }
    arrfree(world->views);
    world->views = loaded.views;
    world->view_count = loaded.view_count;
    return true;
}
