// The levels lie side by side from level 1, because OpenGL has too few image units for a mipmap.
layout(location = 3) uniform int atlas_width; // a power of two

ivec2 level_origin(int level)
{
    return ivec2(atlas_width - (atlas_width >> (level - 1)), 0);
}
