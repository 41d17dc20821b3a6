#include "tools/scene.h"

#include <errno.h>
#include <stb_ds.h>
#include <stdio.h>
#include <string.h>

enum { MAX_LINE = 4096, NUMBERS = 6 };

static const char byte_order_mark[] = "\xef\xbb\xbf";
static const char blanks[] = " \t\r\n";

/* Returns what is wrong with the line, or NULL. */
static const char *add_line(scene *world, aabb extent, char *line)
{
    if (!strncmp(line, byte_order_mark, strlen(byte_order_mark)))
        line += strlen(byte_order_mark);
    line[strcspn(line, "#")] = '\0';

    float v[NUMBERS];
    int count = 0;
    for (char *word = strtok(line, blanks); word; word = strtok(NULL, blanks)) {
        char *end = NULL;
        const float number = strtof(word, &end);
        if (*end || !isfinite(number))
            return "expected finite numbers such as -1.5, with spaces between them, in UTF-8";
        if (count < NUMBERS)
            v[count] = number;
        count++;
    }
    if (!count)
        return NULL;
    if (count != NUMBERS)
        return "expected six numbers: the eye's x y z, then the target's";

    const vec3s eye = {{v[0], v[1], v[2]}}, target = {{v[3], v[4], v[5]}};
    if (!isnormal(glms_vec3_distance2(eye, target)))
        return "the eye and the target give no direction: they coincide, or are too far apart";
    scene_add_view(world, extent, eye, target);
    return NULL;
}

static bool add_lines(scene *world, aabb extent, FILE *file, const char *path)
{
    char line[MAX_LINE];
    for (unsigned number = 1; fgets(line, sizeof line, file); number++) {
        const bool cut = strlen(line) == sizeof line - 1 && !strchr(line, '\n');
        const char *fault =
            cut ? "the line is longer than 4094 bytes" : add_line(world, extent, line);
        if (fault) {
            fprintf(stderr, "%s:%u: %s\n", path, number, fault);
            return false;
        }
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
