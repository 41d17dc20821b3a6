// The #version line comes from snow.c, and so does hiz.glsl where CULL is defined.
layout(location = 0) uniform mat4 world_to_clip;
layout(location = 0) in vec4 sprite; // position, size in pixels

flat out int index;
invariant gl_Position;

void main()
{
    index = gl_VertexID;
    gl_PointSize = sprite.w;
    gl_Position = world_to_clip * vec4(sprite.xyz, 1.0);
#ifdef CULL
    if (!hiz_sprite_visible(sprite.xyz, sprite.w))
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0); // clipped before it is rasterised
#endif
}
